package main

import (
	"errors"
	"os"

	"vtlua/app"
	"vtlua/app/check"
	"vtlua/host/compat"
	"vtlua/host/run/report"
)

type compatCommand struct {
	Mods    []string `arg:"" optional:"" name:"mod" help:"A DLL, a folder or a zip (default: the project's mod and plugins, or all of --profile)."`
	Against []string `placeholder:"DIR" sep:"none" help:"An install or a folder of assemblies; repeatable (default: this machine's game and loader)."`
	Since   string   `placeholder:"DIR" help:"The game before the update: warn of transpilers whose target has changed."`
	JSON    bool     `help:"Print one JSON object."`
}

func (c compatCommand) Run(a *app.App) error {
	found, err := check.Compat(a, compat.Input{Mods: c.Mods, Against: c.Against, Since: c.Since})
	if err != nil {
		return err
	}
	if c.JSON {
		err = printJSON(found)
	} else {
		report.PrintLines(os.Stdout, found.Lines())
	}
	if err = errors.Join(err, found.Problems); err != nil || !found.Broken() {
		return err
	}
	return app.ExitCode(1)
}
