package main

import (
	"fmt"

	"vtlua/app"
	"vtlua/app/scaffold"
	"vtlua/host/run/report"
	"vtlua/lua/runner"
	"vtlua/stdlib"
)

type initCommand struct {
	Mod string `arg:"" optional:"" help:"The mod's DLL, or the folder that it is built in (default: found in this folder)."`
}

func (c initCommand) Run(a *app.App) error {
	tests, _ := runner.Discover(".") // a folder that cannot be read is vtlua test's to report
	err := scaffold.Write(a.Work, scaffold.Options{Dir: ".", Hint: c.Mod, HasTests: len(tests) > 0, Definitions: stdlib.Definitions(), Say: say})
	if err == nil {
		fmt.Print(`
next:  vtlua test --sim   runs the tests without the game
       vtlua check        says what a run in the game still needs
       vtlua test         runs them in the game
`)
	}
	return err
}

// say prints a line that may hold a person's or a DLL's text.
func say(line string) { fmt.Println(report.Sanitize(line)) }
