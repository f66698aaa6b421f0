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
	err = cmp.Or(fault.Ended(a.Work), fault.Distinct(err))
	report.PrintWarning(os.Stderr, checked.Warnings)
	problems, warnings := len(fault.Split(err)), len(fault.Split(checked.Warnings))
	summary := "no problem"
	if problems > 0 {
		summary = fault.Count(problems, "problem")
	}
	if warnings > 0 {
		summary = fault.Count(warnings, "warning") + " and " + summary
	}
	if err == nil {
		say(summary + " in " + checked.What + map[bool]string{true: ", on the simulated machine"}[a.Sim])
	} else if problems+warnings > 1 {
		report.PrintError(os.Stderr, err)
		fmt.Fprintln(os.Stderr, summary)
		return app.ExitCode(evidence.ExitCodeOf(err))
	}
	return err
}
