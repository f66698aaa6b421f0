package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"vtlua/host/base/decode"
	"vtlua/host/machine"
	"vtlua/host/run/evidence"
)

// TestScript runs each testdata/script/<topic>/<behaviour>.txtar in a sandbox.
// Besides testscript's own commands there are:
//
//	exits CODE ARG...  run vtlua, and require that exit code and no stack dump
//	steps DIR          print the steps of DIR/result.json as "Phase outcome name: error"
//	machine            make the simulated machine, remember the user's files, and set
//	                   $CLIENT, $SERVER, $USERDATA and $DATA
//	untouched          require that those files are as remembered, and no game runs
//	nowhere TEXT DIR   require that no file under DIR holds TEXT
//	spelled NAME       set $NAME to what the last output spells after "spelled:", without its spaces
//	resave ENC FILE... save the files again with CRLF and a byte order mark, as utf-8 or utf-16
//	marker             put the marker example's DLL and sim.lua here
//	probe              put a project here whose mod has commands for testing, with support.lua
//	operator NAME ARG  start `vtlua sim ARG...` until the script ends, and set $NAME to its
//	                   JSON line, $NAME_PORT and $NAME_PID
func TestScript(t *testing.T) {
	topics, err := os.ReadDir(inRepo("testdata/script"))
	if err != nil {
		t.Fatal(err)
	}
	for _, topic := range topics {
		t.Run(topic.Name(), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{Dir: inRepo("testdata/script/" + topic.Name()), Cmds: scriptCommands, RequireExplicitExec: true, Setup: setUpScript})
		})
	}
}

func setUpScript(env *testscript.Env) error {
	s := sandboxIn(env.WorkDir, env.Defer)
	env.Vars, env.Values["sandbox"], env.Values["test"] = append(env.Vars, s.Env...), s, env.T()
	return nil
}

func sandboxOf(ts *testscript.TestScript) *sandbox { return ts.Value("sandbox").(*sandbox) }

var scriptCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"exits": func(ts *testscript.TestScript, _ bool, args []string) {
		code, err := 0, ts.Exec("vtlua", args[1:]...)
		var exited *exec.ExitError
		if errors.As(err, &exited) {
			code, err = exited.ExitCode(), nil
		}
		ts.Check(err)
		if strconv.Itoa(code) != args[0] || dumped(ts.ReadFile("stdout")+ts.ReadFile("stderr")) {
			ts.Fatalf("vtlua exited with %d; want %s and no stack dump", code, args[0])
		}
	},
	"steps": func(ts *testscript.TestScript, _ bool, args []string) {
		result, err := evidence.Read(ts.MkAbs(args[0]))
		ts.Check(err)
		for _, step := range result.Steps {
			outcome := map[bool]string{true: "passed", false: "failed"}[step.Passed]
			if step.Skipped {
				outcome = "skipped"
			}
			fmt.Fprintln(ts.Stdout(), strings.TrimSuffix(fmt.Sprintf("%s %s %s: %s", step.Phase, outcome, step.Name, strings.Join(strings.Fields(step.Error), " ")), ": "))
		}
	},
	"machine": func(ts *testscript.TestScript, _ bool, _ []string) {
		m, err := sandboxOf(ts).machine()
		ts.Check(errors.Join(err, sandboxOf(ts).remember()))
		for name, role := range map[string]machine.Role{"CLIENT": machine.Client, "SERVER": machine.Server} {
			env, err := m.Environment(context.Background(), role)
			ts.Check(err)
			ts.Setenv(name, env.Install)
		}
		ts.Setenv("USERDATA", m.UserData)
		ts.Setenv("DATA", m.Data)
	},
	"untouched": func(ts *testscript.TestScript, _ bool, _ []string) { ts.Check(sandboxOf(ts).untouched()) },
	"nowhere": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(filepath.WalkDir(ts.MkAbs(args[1]), func(path string, entry os.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && strings.Contains(ts.ReadFile(path), args[0]) {
				return fmt.Errorf("%s holds %s", path, args[0])
			}
			return err
		}))
	},
	"spelled": func(ts *testscript.TestScript, _ bool, args []string) {
		_, rest, found := strings.Cut(ts.ReadFile("stdout"), "spelled:")
		letters, _, _ := strings.Cut(rest, "\n")
		if ts.Setenv(args[0], strings.Join(strings.Fields(letters), "")); !found || ts.Getenv(args[0]) == "" {
			ts.Fatalf("nothing was spelled")
		}
	},
	"resave": func(ts *testscript.TestScript, _ bool, args []string) {
		as := map[string]encoding.Encoding{"utf-8": unicode.UTF8BOM, "utf-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)}[args[0]]
		for _, name := range args[1:] {
			text, err := decode.TextFile(ts.MkAbs(name))
			ts.Check(err)
			saved, err := as.NewEncoder().String(strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(string(text)))
			ts.Check(errors.Join(err, os.WriteFile(ts.MkAbs(name), []byte(saved), 0o666)))
		}
	},
	"marker": func(ts *testscript.TestScript, _ bool, _ []string) {
		for _, name := range []string{"builds/candidate/Marker.dll", "sim.lua"} {
			ts.Check(os.WriteFile(ts.MkAbs(filepath.Base(name)), []byte(ts.ReadFile(inRepo("examples/marker/"+name))), 0o666))
		}
	},
	"probe": func(ts *testscript.TestScript, _ bool, _ []string) {
		const shared = "testdata/script/commands/"
		for name, source := range map[string]string{"Marker.dll": "examples/marker/builds/candidate/Marker.dll",
			"vtlua.lua": shared + "project.lua", "mod.lua": shared + "mod.lua", "support.lua": shared + "support.lua"} {
			ts.Check(os.WriteFile(ts.MkAbs(name), []byte(ts.ReadFile(inRepo(source))), 0o666))
		}
	},
	"operator": func(ts *testscript.TestScript, _ bool, args []string) {
		cmd := sandboxOf(ts).command(context.Background(), append([]string{"sim"}, args[1:]...)...)
		cmd.Dir = ts.MkAbs(".")
		for _, name := range []string{"VTLUA_SIM_FAULTS", "VTLUA_SIM_TIMING"} {
			cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
		}
		game, stop, err := startOperator(cmd)
		ts.Check(err)
		ts.Defer(stop)
		ts.Setenv(args[0], game.Line)
		ts.Setenv(args[0]+"_PORT", strconv.Itoa(game.Port))
		ts.Setenv(args[0]+"_PID", strconv.Itoa(game.PID))
	},
}

// operatorsGame is what `vtlua sim` says of the game that it started.
type operatorsGame struct {
	PID, Port int
	Line      string `json:"-"`
}

// startOperator starts a `vtlua sim` command, and waits until its game is ready.
func startOperator(cmd *exec.Cmd) (game operatorsGame, stop func(), err error) {
	var complaints strings.Builder
	cmd.Stderr = &complaints
	output, err := cmd.StdoutPipe()
	if err = errors.Join(err, cmd.Start()); err != nil {
		return game, nil, err
	}
	if game.Line, err = bufio.NewReader(output).ReadString('\n'); err != nil {
		return game, nil, fmt.Errorf("vtlua sim: %w\n%s", cmd.Wait(), &complaints)
	}
	game.Line = strings.TrimSpace(game.Line)
	err = json.Unmarshal([]byte(game.Line), &game)
	running, gone := os.FindProcess(game.PID) // a handle, which no later process inherits
	return game, func() {
		if gone == nil {
			_ = running.Kill()
		}
		_ = cmd.Wait() // it ends with its game
	}, err
}
