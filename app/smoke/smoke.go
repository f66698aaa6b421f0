// Package smoke is `vtlua smoke`: it boots one game with a mod, and runs the ready-made load check.
package smoke

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"vtlua/app"
	"vtlua/app/scaffold"
	"vtlua/app/suite"
	"vtlua/bindings"
	"vtlua/host/config/project"
	"vtlua/host/formats/bepinex"
	"vtlua/host/machine/modmanager"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/scripts"
)

// Order is what the command line says.
type Order struct {
	Mod    string
	With   []string
	Server bool
}

// Run is the command.
func Run(a *app.App, c Order) error {
	return a.Perform(app.Job{Name: scripts.Smoke, ProjectFile: project.Find(".")}, func(ctx context.Context, e *bindings.Env) error {
		scope := run.In(ctx)
		report := scope.Report
		if err := scope.Step(evidence.Preflight, "find the mod", evidence.StepOptions{}, func() error { return c.Prepare(report, a, e) }); err != nil {
			return err
		}
		return Try(ctx, e)
	})
}

// Try boots the prepared project's one game, runs the load check, and stops the game.
func Try(ctx context.Context, e *bindings.Env) error {
	report := run.In(ctx).Report
	// Booted here, a refusal is the run's own and not that of a line of the script.
	_, err := e.Current.Prepare(ctx, project.SmokeSession)
	if err == nil {
		err = suite.Scenario(scripts.Smoke).Run(ctx, e)
	} else if errors.As(err, new(bepinex.Missing)) {
		report.Print("on the command line, --with PLUGIN adds to plugins\n")
	}
	e.Current.Release(ctx)
	report.Print(logSummary(report.Result()))
	return err
}

// Prepare puts the smoke test's project in the place of the folder's.
func (c Order) Prepare(report *evidence.Report, a *app.App, e *bindings.Env) error {
	smoke := project.Smoke{Mod: c.Mod, With: c.With, Server: c.Server, Warn: report.Warn}
	if a.Project != nil {
		a.Dir = a.Project.Dir // its environments.json holds for another mod too
	}
	if c.Mod == "" && a.Profile != "" {
		m, err := a.Machine()
		if err != nil {
			return err
		}
		if smoke.Profile, err = modmanager.Find(m, a.Profile); err != nil {
			return err
		}
		report.Print("loading all of the profile " + smoke.Profile.Dir + "\n")
	}
	if c.Mod == "" && a.Project == nil {
		switch found, err := scaffold.FindMod(a.Work, ".", ""); {
		case err == nil:
			if smoke.Mod, smoke.Optional, smoke.Needs = found.Path, found.Optional, found.Assets; len(c.With) == 0 {
				smoke.Needs = append(found.Plugins, found.Assets...)
			}
			report.Print("found " + found.Path + "\n")
		case smoke.Profile == nil:
			return err
		default:
			report.Print("no mod of your own: this folder has none, or several\n")
		}
	}
	p, err := smoke.Project(a.Work, a.Project)
	if err != nil {
		return err
	}
	if a.Sim && p.Sim == "" && p.Patches != nil {
		p.Patches = nil
		report.Print("patches: not required, since the simulator runs no DLL and the project has no sim script\n")
	}
	p.Profile = a.Profile
	a.Project = p
	e.SetProject(p)
	return nil
}

// logSummary says what the scans counted, since a warning fails nothing and so
// is not in the recap.
func logSummary(result *evidence.Result) string {
	var text strings.Builder
	for _, log := range result.Logs {
		var counts []string
		for _, count := range log.Counts {
			if count.Count > 0 {
				counts = append(counts, fmt.Sprintf("%s %d", count.Pattern, count.Count))
			}
		}
		switch {
		case !log.Present:
		case log.Failed:
			fmt.Fprintf(&text, "%s: fails: %s\n", log.Role, strings.Join(counts, ", "))
		case len(counts) > 0:
			fmt.Fprintf(&text, "%s: only warnings: %s\n", log.Role, strings.Join(counts, ", "))
		default:
			fmt.Fprintf(&text, "%s: clean\n", log.Role)
		}
	}
	return text.String()
}
