package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"vtlua/host/formats/logs"
)

// byhand starts the player of $SERVER as its owner would, until the script ends, and sets $PORT to ValheimCLI's.
func init() {
	scriptCommands["byhand"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		server, port := ts.Getenv("SERVER"), strconv.Itoa(reservePorts(ts)+1)
		ts.Setenv("PORT", port)
		ts.Check(os.WriteFile(filepath.Join(server, "BepInEx/config/valheimCLI.valheimCLI.cfg"), fmt.Appendf(nil, "[Server]\nPort = %s\n", port), 0o666))
		preloader, log := filepath.Join(server, "BepInEx/core/BepInEx.Preloader.dll"), ts.MkAbs("by-hand.log")
		cmd := exec.Command("./valheim_server.x86_64", "-savedir", ts.MkAbs("saves"), "-world", "ByHand", "-logFile", log)
		cmd.Dir, cmd.Env = server, []string{"HOME=" + ts.Getenv("HOME"), "LD_PRELOAD=libdoorstop_x64.so", "LD_LIBRARY_PATH=doorstop_libs",
			"DOORSTOP_ENABLE=TRUE", "DOORSTOP_INVOKE_DLL_PATH=" + preloader, "DOORSTOP_ENABLED=1", "DOORSTOP_TARGET_ASSEMBLY=" + preloader}
		ts.Check(cmd.Start())
		ts.Defer(func() {
			_ = cmd.Process.Kill() // it may have crashed
			_ = cmd.Wait()
		})
		follower := logs.Follow(log)
		defer follower.Close()
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		_, err := follower.Wait(ctx, follower.Start(), func(line logs.Line) bool { return strings.Contains(line.Text, "Game server connected") })
		ts.Check(err)
	}
}
