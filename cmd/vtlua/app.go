package main

import (
	"cmp"
	"io"
	"os"
	"path/filepath"

	"github.com/sirupsen/logrus"

	"vtlua/app/scaffold"
	"vtlua/bindings"
	"vtlua/host/base/secret"
	"vtlua/host/config/project"
	"vtlua/host/machine"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/host/run/report"
	"vtlua/host/sim"
	"vtlua/stdlib"
)

// Common are the flags of every command.
type Common struct {
	Sim           bool   `help:"Use the simulated machine, which needs no game. It checks a script, never a mod."`
	Output        string `placeholder:"DIR" help:"Write the evidence here, a new or empty folder (default: .vtlua/runs/<run id>)."`
	Game          string `placeholder:"DIR" help:"The game's install (default: found through Steam)."`
	ServerInstall string `placeholder:"DIR" help:"The dedicated server's install (default: found through Steam)."`
	Profile       string `placeholder:"NAME|DIR" help:"The mod manager's profile that holds the packages named in plugins."`
	InPlace       bool   `help:"Run the game's install as it is, not a disposable profile."`
	Verbose       bool   `short:"v" help:"Show every step and command."`
}

// app is what the commands share.
type app struct {
	Common
	*interrupts
	name string // the command, as "vtlua test"

	project  *project.Project // nil until one is loaded
	dir      string           // whose environments.json applies; by default the project's
	terminal *report.Terminal
}

// machine is the real one or, under --sim, the simulated one.
func (a *app) machine() (m *machine.Machine, err error) {
	overrides, options := machine.Overrides{Game: a.Game, ServerInstall: a.ServerInstall, EnvironmentsDir: a.dir}, sim.Options{}
	if p := a.project; p != nil {
		overrides.EnvironmentsDir, options.Script = cmp.Or(a.dir, p.Dir), p.Sim.In(p.Dir)
	}
	if !a.Sim {
		m, err = machine.Local()
	} else if home, homeErr := machine.Home(); homeErr != nil {
		err = homeErr
	} else {
		m, err = sim.Machine(home, options)
	}
	if err != nil {
		return nil, err
	}
	m.Overrides = overrides
	return m, nil
}

// loadProject reads the project file, unless that is "".
func (a *app) loadProject(file string) (err error) {
	if file == "" {
		return nil
	}
	if a.project, err = bindings.LoadProject(a.work, file); err == nil {
		a.project.Profile = a.Profile
	}
	return err
}

// job describes a command that leaves evidence.
type job struct {
	name        string
	projectFile string    // "" when there is none
	ours        io.Writer // for all but what scripts print; by default standard output
	// observe, if set, shows each report in place of the terminal and the page.
	observe func(*evidence.Report)
}

// perform gives body a run, with the project loaded. Whatever becomes of body,
// the games are torn down and the evidence is written.
func (a *app) perform(j job, body func(*bindings.Env) error) error {
	r, err := a.startRun(j)
	if err != nil {
		return err
	}
	return exitCode(r.Finish(r.Supervise(a.work, func() error {
		if j.projectFile != "" {
			if err := r.Step(evidence.Preflight, "read "+project.FileName, evidence.StepOptions{}, func() error { return a.loadProject(j.projectFile) }); err != nil {
				return err
			}
		}
		return body(bindings.NewEnv(r, a.project))
	})).ExitCode)
}

func (a *app) startRun(j job) (*run.Run, error) {
	options := evidence.Options{Name: j.name, RunID: evidence.NewRunID(), Version: buildVersion(), Secrets: new(secret.Set)}
	options.Dir = cmp.Or(a.Output, filepath.Join(filepath.Dir(j.projectFile), ".vtlua", "runs", options.RunID))
	if j.projectFile != "" && a.Output == "" {
		if err := scaffold.RefreshDefinitions(filepath.Dir(j.projectFile), stdlib.Definitions()); err != nil {
			logrus.Debug(err) // the editor's completion is no reason to refuse a run
		}
	}
	if a.Sim {
		options.Machine, options.Notice = "simulated", "simulated run: it checks the script, never the mod"
	}
	a.terminal = report.NewTerminal(os.Stdout, cmp.Or[io.Writer](j.ours, os.Stdout), a.Verbose)
	if a.Verbose {
		logrus.SetLevel(logrus.DebugLevel)
		logrus.SetOutput(options.Secrets.Writer(a.terminal))
	}
	return run.Start(run.Options{Evidence: options, Command: a.name, Machine: a.machine, InPlace: a.InPlace, Cleanup: a.cleanup,
		Observe: func(r *evidence.Report) {
			if j.observe != nil {
				j.observe(r)
				return
			}
			r.Subscribe(a.terminal.Handle)
			r.Subscribe(report.Page(r.Folder))
		}})
}
