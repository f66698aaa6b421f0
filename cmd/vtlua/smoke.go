package main

import (
	"fmt"
	"strings"

	"vtlua/app/scaffold"
	"vtlua/bindings"
	"vtlua/host/config/project"
	"vtlua/host/machine/modmanager"
	"vtlua/host/run/evidence"
	"vtlua/scripts"
)

type smokeCommand struct {
	Mod    string   `arg:"" optional:"" help:"A DLL, or a folder with its assets (default: the project's mod, or the one built in this folder, with all of --profile)."`
	With   []string `placeholder:"PLUGIN" sep:"none" help:"Also load this DLL, folder or package."`
	Server bool     `help:"In a dedicated server, not a hosting client."`
}

func (c smokeCommand) Run(a *app) error {
	return a.perform(job{name: scripts.Smoke, projectFile: project.Find(".")}, func(e *bindings.Env) error {
		if err := e.Run.Step(evidence.Preflight, "find the mod", evidence.StepOptions{}, func() error { return c.prepare(a, e) }); err != nil {
			return err
		}
		// Booted here, a refusal is the run's own and not that of a line of the script.
		_, err := e.Booter.Prepare(a.work, project.SmokeSession)
		if err == nil {
			err = e.RunScript(a.work, scenario(scripts.Smoke))
		} else if strings.Contains(err.Error(), " to plugins") {
			e.Run.Report().Print("on the command line, --with PLUGIN adds to plugins\n")
		}
		e.Booter.Release()
		e.Run.Report().Print(logSummary(e.Run.Report().Result()))
		return err
	})
}

// prepare puts the smoke test's project in the place of the folder's.
func (c smokeCommand) prepare(a *app, e *bindings.Env) error {
	smoke := project.Smoke{Mod: c.Mod, With: c.With, Server: c.Server, Warn: e.Run.Report().Warn}
	if a.project != nil {
		a.dir = a.project.Dir // its environments.json holds for another mod too
	}
	if c.Mod == "" && a.Profile != "" {
		m, err := a.machine()
		if err != nil {
			return err
		}
		if smoke.Profile, err = modmanager.Find(m, a.Profile); err != nil {
			return err
		}
		e.Run.Report().Print("loading all of the profile " + smoke.Profile.Dir + "\n")
	}
	if c.Mod == "" && a.project == nil {
		switch found, err := scaffold.FindMod(a.work, ".", ""); {
		case err == nil:
			if smoke.Mod, smoke.Optional, smoke.Needs = found.Path, found.Optional, found.Assets; len(c.With) == 0 {
				smoke.Needs = append(found.Plugins, found.Assets...)
			}
			e.Run.Report().Print("found " + found.Path + "\n")
		case smoke.Profile == nil:
			return err
		default:
			e.Run.Report().Print("no mod of your own: this folder has none, or several\n")
		}
	}
	p, err := smoke.Project(a.work, a.project)
	if err != nil {
		return err
	}
	if a.Sim && p.Sim == "" && p.Patches != nil {
		p.Patches = nil
		e.Run.Report().Print("patches: not required, since the simulator runs no DLL and the project has no sim script\n")
	}
	p.Profile = a.Profile
	a.project, e.Project, e.Booter.Project = p, p, p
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
