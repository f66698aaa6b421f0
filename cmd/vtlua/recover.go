package main

import (
	"errors"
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
	for n := 1; m.Spares != nil && n <= m.Spares.Made(); n++ {
		spare, unmade := m.Spares.Get(n)
		if unmade != nil {
			return unmade
		}
		more, failed := stage.Recover(a.Work, spare, c.DryRun)
		found, err = append(found, more...), errors.Join(err, failed)
	}
	for _, recovery := range found {
		fmt.Println(report.Sanitize(recovery.String()))
	}
	if len(found) == 0 && err == nil {
		fmt.Println("nothing to recover")
	}
	return err
}
