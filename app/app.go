// Package app is what vtlua's commands share: the common flags, the machine, the
// project, and the run that each leaves evidence of. A command that is more than
// a call has a package below.
package app

import (
	"cmp"
	"context"
	"fmt"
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
	"vtlua/lua/projectfile"
	"vtlua/stdlib"
)

// Flags are the flags of every command.
type Flags struct {
	Sim           bool   `help:"Use the simulated machine, which needs no game. It checks a script, never a mod."`
	Output        string `placeholder:"DIR" help:"Write the evidence here, a new or empty folder (default: .vtlua/runs/<run id>)."`
	Game          string `placeholder:"DIR" help:"The game's install (default: found through Steam)."`
	ServerInstall string `placeholder:"DIR" help:"The dedicated server's install (default: found through Steam)."`
	Profile       string `placeholder:"NAME|DIR" help:"The mod manager's profile that holds the packages named in plugins."`
	InPlace       bool   `help:"Run the game's install as it is, not a disposable profile."`
	Verbose       bool   `short:"v" help:"Show every step and command."`
}

// App is one invocation of vtlua.
type App struct {
	Flags
	*Interrupts
	Name, Version string // the command, as "vtlua test", and the build
	// Simulated makes the machine of --sim, with the project's sim script or "".
	Simulated func(script string) (*machine.Machine, error)
	// RecoverSimulated undoes what killed runs under --sim have left on the real machine.
	RecoverSimulated run.Recover

	Project  *project.Project // nil until one is loaded
	Dir      string           // whose environments.json applies; by default the project's
	Terminal *report.Terminal
}

// ExitCode ends a command whose outcome has been reported already.
type ExitCode int

func (c ExitCode) Error() string { return fmt.Sprint("exit code ", int(c)) }

// Machine is the real one or, under --sim, the simulated one.
func (a *App) Machine() (m *machine.Machine, err error) {
	overrides, script := machine.Overrides{Game: a.Game, ServerInstall: a.ServerInstall, EnvironmentsDir: a.Dir}, ""
	if p := a.Project; p != nil {
		overrides.EnvironmentsDir, script = cmp.Or(a.Dir, p.Dir), p.Sim.In(p.Dir)
	}
	if a.Sim {
		m, err = a.Simulated(script)
	} else {
		m, err = machine.Local()
	}
	if err != nil {
		return nil, err
	}
	overrides.Caller = machine.Caller{Command: a.Name, Version: a.Version, Simulated: a.Sim, SimScript: script}
	m.Overrides = overrides
	return m, nil
}

// LoadProject reads the project file, unless that is "".
func (a *App) LoadProject(file string) (err error) {
	if file == "" {
		return nil
	}
	if a.Project, err = projectfile.Load(a.Work, file); err == nil {
		a.Project.Profile = a.Profile
	}
	return err
}

// Job describes a command that leaves evidence.
type Job struct {
	Name        string
	ProjectFile string          // "" when there is none
	Ours        io.Writer       // for all but what scripts print; by default standard output
	Shard       *evidence.Shard // nil for a whole run
	// Observe, if set, shows each report in place of the terminal and the page.
	Observe func(*evidence.Report)
}

// Perform gives body a run, with the project loaded. Whatever becomes of body,
// the games are torn down and the evidence is written.
func (a *App) Perform(j Job, body func(context.Context, *bindings.Env) error) error {
	ctx, r, err := a.StartRun(j)
	if err != nil {
		return err
	}
	return ExitCode(r.Finish(r.Supervise(ctx, func() error {
		if j.ProjectFile != "" {
			if err := run.In(ctx).Step(evidence.Preflight, "read "+project.FileName, evidence.StepOptions{Title: "Reading " + project.FileName}, func() error { return a.LoadProject(j.ProjectFile) }); err != nil {
				return err
			}
		}
		return body(ctx, bindings.NewEnv(r, a.Project))
	})).ExitCode)
}

// StartRun opens the evidence. The context is the run's, and ends with Ctrl-C.
func (a *App) StartRun(j Job) (context.Context, *run.Run, error) {
	options := evidence.Options{Name: j.Name, RunID: evidence.NewRunID(), Version: a.Version, Secrets: new(secret.Set), Shard: j.Shard}
	options.Dir = cmp.Or(a.Output, filepath.Join(filepath.Dir(j.ProjectFile), ".vtlua", "runs", options.RunID))
	if j.ProjectFile != "" && a.Output == "" {
		if err := scaffold.RefreshDefinitions(filepath.Dir(j.ProjectFile), stdlib.Definitions()); err != nil {
			logrus.Debug(err) // the editor's completion is no reason to refuse a run
		}
	}
	if a.Sim {
		options.Machine, options.Notice = "simulated", "simulated run: it checks the script, never the mod"
	}
	a.Terminal = report.NewTerminal(os.Stdout, cmp.Or[io.Writer](j.Ours, os.Stdout), a.Verbose)
	if a.Verbose {
		logrus.SetLevel(logrus.DebugLevel)
		logrus.SetOutput(options.Secrets.Writer(a.Terminal))
	}
	var recoverOthers run.Recover
	if !a.Sim {
		recoverOthers = a.RecoverSimulated
	}
	return run.Start(a.Work, run.Options{RecoverOthers: recoverOthers, Evidence: options, Command: a.Name, Machine: a.Machine, InPlace: a.InPlace, Cleanup: a.Cleanup,
		Observe: func(r *evidence.Report) {
			if j.Observe != nil {
				j.Observe(r)
				return
			}
			r.Subscribe(a.Terminal.Handle)
			r.Subscribe(report.Page(r.Folder))
		}})
}
