package main

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"vtlua/internal/fixture"
	"vtlua/internal/player"
)

// Scripts that run on the player have these commands too:
//
//	player [doorstop3]  lay out the player in $SERVER, and name it in environments.json.
//	                    $PLAYER is its sources, and $LOADER the real loader or empty
//	mcs OUT ARG...      compile a mod against the player
//	realloader [PATH]   skip the script on the stub loader, and on a real one that lacks PATH
func init() {
	scriptCommands["player"] = layOutPlayer
	scriptCommands["mcs"] = func(ts *testscript.TestScript, _ bool, args []string) {
		player.Need(testOf(ts))
		ts.Check(player.Compile(ts.MkAbs("."), args[0], args[1:]...))
	}
	scriptCommands["realloader"] = func(ts *testscript.TestScript, _ bool, args []string) {
		if ts.Getenv("LOADER") == "" {
			testOf(ts).Skip("TestOnRealLoader runs this script, if " + fixture.LoaderVariable + " is set")
		}
		if _, err := os.Stat(filepath.Join(ts.Getenv("LOADER"), filepath.Join(args...))); err != nil {
			testOf(ts).Skip(err)
		}
	}
}

func testOf(ts *testscript.TestScript) testscript.T { return ts.Value("test").(testscript.T) }

func layOutPlayer(ts *testscript.TestScript, _ bool, args []string) {
	player.Need(testOf(ts))
	server, stub := ts.MkAbs("server"), player.Stub
	if slices.Contains(args, "doorstop3") {
		stub = player.StubDoorstop3
	}
	ts.Check(player.Install(server, cmp.Or(ts.Getenv("LOADER"), stub)))
	ts.Setenv("SERVER", server)
	ts.Setenv("PLAYER", player.Sources())
	ts.Setenv("HOME", ts.MkAbs(".user"))
	port := reservePorts(ts)
	ts.Check(os.WriteFile(ts.MkAbs("environments.json"), fmt.Appendf(nil,
		`{"environments": [{"name": "player", "roles": ["server"], "install": %q, "cliPort": %d, "gamePort": %d}]}`, server, port+1, port+5), 0o666))
}

// TestOnRealLoader runs every script that uses the player again, on a real Doorstop, BepInEx and HarmonyX.
func TestOnRealLoader(t *testing.T) {
	loader := fixture.RealLoader(t)
	scripts, err := filepath.Glob(inRepo("testdata/script/*/*.txtar"))
	fixture.Must(t, err)
	usesPlayer := regexp.MustCompile(`(?m)^player( doorstop3)?$`)
	scripts = slices.DeleteFunc(scripts, func(path string) bool {
		text, err := os.ReadFile(path)
		fixture.Must(t, err)
		return !usesPlayer.Match(text)
	})
	testscript.Run(t, testscript.Params{Files: scripts, Cmds: scriptCommands, RequireExplicitExec: true, Setup: func(env *testscript.Env) error {
		env.Setenv("LOADER", loader)
		return setUpScript(env)
	}})
}

// reservePorts takes ten ports until the script ends. Listening on the first keeps other scripts and test processes off them.
func reservePorts(ts *testscript.TestScript) int {
	for port := 12000; port < 14000; port += 10 {
		if taken, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			ts.Defer(func() { _ = taken.Close() })
			return port
		}
	}
	ts.Fatalf("no free port")
	return 0
}
