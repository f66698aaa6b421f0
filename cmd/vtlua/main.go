// Command vtlua tests Valheim mods in the game, in Lua. This package turns
// flags into calls and outcomes into exit codes, with a file for each command.
// It is also the one place that knows of the simulator.
package main

import (
	"errors"
	"io"
	"os"

	"github.com/alecthomas/kong"
	"github.com/sirupsen/logrus"

	"vtlua/app"
	"vtlua/host/base/fault"
	"vtlua/host/machine"
	"vtlua/host/machine/process"
	"vtlua/host/run/evidence"
	"vtlua/host/run/report"
	"vtlua/host/sim"
	"vtlua/lua/simmod"
)

type commandLine struct {
	app.Flags
	Version versionFlag `help:"Print the version."`

	Test    testCommand    `cmd:"" help:"Run the project's *_spec.lua and *_test.lua files."`
	Merge   mergeCommand   `cmd:"" help:"Make one result of the shards of a test run."`
	Run     runCommand     `cmd:"" help:"Run one script."`
	Regress regressCommand `cmd:"" help:"Run the same tests on two builds, and say what changed."`
	Bisect  bisectCommand  `cmd:"" help:"Find the other mods with which the tests fail."`
	Smoke   smokeCommand   `cmd:"" help:"See whether a mod loads, patches and runs with clean logs."`
	Check   checkCommand   `cmd:"" help:"List every problem that shows without starting a game."`
	Compat  compatCommand  `cmd:"" help:"Say what a game update broke in mods, without starting the game."`
	Init    initCommand    `cmd:"" help:"Write a project, a first test and the editor's completion."`
	Bake    bakeCommand    `cmd:"" help:"Save a session's generated world as a fixture."`
	Repl    replCommand    `cmd:"" help:"Open a Lua prompt in a game."`
	Inspect inspectCommand `cmd:"" help:"Say what a DLL, a zip, a world, a log or an install holds."`
	Setup   setupCommand   `cmd:"" help:"Store ValheimCLI and the BepInEx pack for this machine."`
	Recover recoverCommand `cmd:"" help:"Undo what an interrupted run left."`
	Agent   agentCommand   `cmd:"" help:"Serve a run on another machine, which starts this through ssh."`
	SimGame simCommand     `cmd:"" name:"sim" help:"Start a simulated game to attach to."`
}

func main() {
	process.RunHelper()
	if sim.IsGame() {
		os.Exit(sim.Main(simmod.Load))
	}
	err := execute(os.Args[1:])
	var reported app.ExitCode
	if err == nil || errors.As(err, &reported) {
		os.Exit(int(reported))
	}
	report.PrintError(os.Stderr, err)
	os.Exit(evidence.ExitCodeOf(err))
}

func execute(args []string) error {
	var line commandLine
	parser := kong.Must(&line, kong.Name("vtlua"), kong.Description("Test Valheim mods in the game, in Lua."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	if len(args) == 0 {
		parser.Exit = func(int) { os.Exit(2) }
		args = []string{"--help"}
	}
	parsed, err := parser.Parse(args)
	if err != nil {
		return fault.New(fault.Usage, "%w", err).WithFix("vtlua --help lists the commands, and vtlua COMMAND --help their flags")
	}
	logrus.SetOutput(io.Discard)
	return parsed.Run(&app.App{Flags: line.Flags, Name: "vtlua " + parsed.Selected().Name, Version: buildVersion(),
		Simulated: simulated, RecoverSimulated: recoverSimulated, Interrupts: app.CatchInterrupts()})
}

func simulated(script string) (*machine.Machine, error) {
	home, err := machine.Home()
	if err != nil {
		return nil, err
	}
	return sim.Machine(home, sim.Options{Script: script})
}
