package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"vtlua/app"
	"vtlua/host/config/project"
	"vtlua/host/machine"
	"vtlua/host/run/report"
	"vtlua/host/session/remote"
	"vtlua/host/sim"
	"vtlua/host/stage"
	"vtlua/host/stage/journal"
)

type recoverCommand struct {
	DryRun bool `help:"List what would be undone, and change nothing."`
}

func (c recoverCommand) Run(a *app.App) error {
	a.Dir = filepath.Dir(cmp.Or(project.Find("."), project.FileName)) // for its environments.json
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
	if !a.Sim {
		more, failed := recoverSimulated(a.Work, m, c.DryRun)
		found, err = append(found, more...), errors.Join(err, failed)
	}
	for _, recovery := range found {
		fmt.Println(report.Sanitize(recovery.String()))
	}
	elsewhere, failed := remote.Recover(a.Work, m, c.DryRun)
	for _, line := range elsewhere {
		fmt.Println(report.Sanitize(line))
	}
	if err = errors.Join(err, failed); len(found)+len(elsewhere) == 0 && err == nil {
		fmt.Println("nothing to recover")
	}
	return err
}

// recoverSimulated recovers the runs of --sim, whose builds are real and may have replaced the user's installed mod.
func recoverSimulated(ctx context.Context, local *machine.Machine, dryRun bool) ([]stage.Recovery, error) {
	if !sim.HasJournal(local.Data) {
		return nil, nil
	}
	m, err := simulated("")
	if err != nil || len(journal.Live(m.UserData)) > 0 { // that run has recovered the earlier ones
		return nil, err
	}
	return stage.Recover(ctx, m, dryRun)
}
