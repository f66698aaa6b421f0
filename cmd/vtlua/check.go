package main

import (
	"cmp"
	"fmt"
	"os"

	"vtlua/app"
	"vtlua/app/check"
	"vtlua/host/base/fault"
	"vtlua/host/run/evidence"
	"vtlua/host/run/report"
)

type checkCommand struct {
	File string `arg:"" optional:"" help:"A project, a Lua file, or the JSON of a plan or of regression inputs (default: this folder's project)."`
}

func (c checkCommand) Run(a *app.App) error {
	checked, err := check.Path(a, cmp.Or(c.File, "."))
	if err = cmp.Or(fault.Ended(a.Work), fault.Distinct(err)); err == nil {
		say("no problem in " + checked + map[bool]string{true: ", on the simulated machine"}[a.Sim])
		return nil
	}
	if n := len(fault.Split(err)); n > 1 {
		report.PrintError(os.Stderr, err)
		fmt.Fprintln(os.Stderr, n, "problems")
		return app.ExitCode(evidence.ExitCodeOf(err))
	}
	return err
}
