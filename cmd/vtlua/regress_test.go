package main

import (
	"bufio"
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"vtlua/host/base/digest"
	"vtlua/host/formats/saves"
)

// The commands of testdata/script/regress:
//
//	arms                       put parent.dll, candidate.dll, mod.lua, a project and the world
//	                           fixture/Meadow with the UID 77 here
//	pin FILE...                replace each sha(PATH) in the files with that file's SHA256, and expand $NAME
//	meanwhile CODE FROM TO ARG run vtlua as exits does. When it prints "waiting", replace TO with FROM
//	                           and create the file go. @profile in TO is the rest of that line
func init() {
	maps.Copy(scriptCommands, map[string]func(*testscript.TestScript, bool, []string){"arms": putArms, "pin": pinFiles, "meanwhile": meanwhile})
}

func putArms(ts *testscript.TestScript, _ bool, _ []string) {
	for name, source := range map[string]string{
		"parent.dll": "examples/marker/builds/parent/Marker.dll", "candidate.dll": "examples/marker/builds/candidate/Marker.dll",
		"mod.lua": "testdata/script/regress/mod.lua", "vtlua.lua": "testdata/script/regress/project.lua", "regression.json": "testdata/script/regress/regression.json",
	} {
		if _, err := os.Stat(ts.MkAbs(name)); err != nil {
			ts.Check(os.WriteFile(ts.MkAbs(name), []byte(ts.ReadFile(inRepo(source))), 0o666))
		}
	}
	_, err := saves.WriteSeeded(ts.MkAbs("fixture"), "Meadow", "Meadows1", 77)
	ts.Check(err)
}

func pinFiles(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		text := os.Expand(ts.ReadFile(file), func(name string) string { return filepath.ToSlash(ts.Getenv(name)) })
		text = regexp.MustCompile(`sha\([^)]*\)`).ReplaceAllStringFunc(text, func(call string) string {
			sum, err := digest.SHA256(ts.MkAbs(call[len("sha(") : len(call)-1]))
			ts.Check(err)
			return sum
		})
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o666))
	}
}

func meanwhile(ts *testscript.TestScript, _ bool, args []string) {
	_ = os.Remove(ts.MkAbs("go")) // an earlier call's
	cmd := sandboxOf(ts).command(context.Background(), args[3:]...)
	output, err := cmd.StdoutPipe()
	ts.Check(err)
	cmd.Stderr = cmd.Stdout
	ts.Check(cmd.Start())
	lines := bufio.NewReader(io.TeeReader(output, ts.Stdout()))
	line := ""
	for !strings.HasPrefix(line, "waiting") && err == nil {
		line, err = lines.ReadString('\n')
	}
	// By a rename, as builds and Steam do it: the old file may be hard-linked into a profile.
	target := ts.MkAbs(strings.Replace(args[2], "@profile", strings.TrimSpace(strings.TrimPrefix(line, "waiting")), 1))
	ts.Check(os.WriteFile(ts.MkAbs("next"), []byte(ts.ReadFile(args[1])), 0o666))
	replaced := os.Rename(ts.MkAbs("next"), target)
	ts.Check(os.WriteFile(ts.MkAbs("go"), nil, 0o666))
	_, _ = io.Copy(io.Discard, lines)
	waited := cmd.Wait()
	if ts.Check(replaced); err != nil || strconv.Itoa(cmd.ProcessState.ExitCode()) != args[0] {
		ts.Fatalf("want exit code %s after a line that starts with waiting; got %v, %v", args[0], waited, err)
	}
}
