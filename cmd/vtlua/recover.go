package main

import (
	"fmt"

	"vtlua/app"
	"vtlua/host/run/report"
	"vtlua/host/stage"
)

type recoverCommand struct {
	DryRun bool `help:"List what would be undone, and change nothing."`
}

func (c recoverCommand) Run(a *app.App) error {
	m, err := a.Machine()
	if err != nil {
		return err
	}
	found, err := stage.Recover(a.Work, m, c.DryRun)
	for _, recovery := range found {
		fmt.Println(report.Sanitize(recovery.String()))
	}
	if len(found) == 0 && err == nil {
		fmt.Println("nothing to recover")
	}
	return err
}
