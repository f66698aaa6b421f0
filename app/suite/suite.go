// Package suite runs test files and scripts, and records each test as a step of the run.
package suite

import (
	"context"
	"errors"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"vtlua/bindings"
	"vtlua/host/config/project"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/host/session"
	"vtlua/lua/runner"
	"vtlua/lua/vm"
	"vtlua/scripts"
)

// SelectStep is the name of the step that fails for a tag or a filter that selects no test.
const SelectStep = "select the tests"

// Suite is one pass over test files, in an interpreter of its own.
type Suite struct {
	Files   []string
	Options runner.Options
	// KeepUp leaves a session booted when its tests are done.
	KeepUp bool
	// Build asks the command to build the mod before it runs the suite.
	Build bool

	shard *shard // nil when it has all its files
}

// open gives the suite an interpreter, whose session.use asks the runner.
func (s Suite) open(e bindings.Env, host runner.Host) (*vm.VM, *runner.Runner) {
	var r *runner.Runner
	e.Collecting = func(session string) (bool, error) { return r.Use(session) }
	e.Declaring = func() bool { return r.Declaring() }
	v := e.NewVM()
	r = runner.New(v, host, s.Options)
	return v, r
}

// Run records each test in ctx's report. Its error is only that of a file which
// cannot be read, parsed or written.
func (s Suite) Run(ctx context.Context, e *bindings.Env) ([]runner.File, error) {
	report := run.In(ctx).Report
	v, tests := s.open(*e, host{e, report, s.KeepUp})
	files, err := tests.Run(ctx, s.Files)
	report.Warn(tests.UnknownExclusions(files))
	if unmatched := s.Options.CheckSelection(ctx, files); unmatched != nil {
		_ = report.Begin(evidence.Scenario, SelectStep, evidence.StepOptions{}).End(unmatched)
	}
	return files, errors.Join(err, v.Close())
}

// Blame marks as failed the files that the run's result fails beyond their own tests.
func Blame(files []runner.File, result *evidence.Result) {
	fails := result.FailsFile()
	for i, file := range files {
		files[i].Failed = file.Failed || fails(vm.ChunkName(file.Path))
	}
}

// Script loads the chunk of a script.
type Script func(*vm.VM) (*lua.LFunction, error)

// Scenario is the ready-made script of this name, or nil if there is none.
func Scenario(name string) Script {
	source, ok := scripts.Source(name)
	if !ok {
		return nil
	}
	return func(v *vm.VM) (*lua.LFunction, error) { return v.LoadString(name+".lua", source) }
}

// Run runs the script as the one step `script`.
func (load Script) Run(ctx context.Context, e *bindings.Env) error {
	v := e.NewVM()
	chunk, err := load(v)
	if err == nil {
		args, arg := make([]lua.LValue, len(e.Args)), v.L.NewTable()
		for i, text := range e.Args {
			args[i] = lua.LString(text)
			arg.Append(args[i])
		}
		v.L.SetGlobal("arg", arg)
		_ = session.Test{Name: "script"}.Run(ctx, e.Games, func(ctx context.Context) error { // the step holds the error
			_, err := v.CallTest(ctx, chunk, args...)
			return err
		})
	}
	return errors.Join(err, v.Close())
}

// host is the run, as the runner needs it.
type host struct {
	*bindings.Env
	report *evidence.Report
	keepUp bool
}

func (h host) Prepare(ctx context.Context, name string) error {
	_, err := h.Current.Prepare(ctx, name)
	return err
}

func (h host) Release(ctx context.Context, name string) {
	if _, up := h.Current.Up(); !h.keepUp && up == name {
		h.Current.Release(ctx)
	}
}

func (h host) Step(ctx context.Context, info runner.Info, body func(context.Context) error) error {
	test := session.Test{StepOptions: stepOptions(info), Name: info.Name, Timeout: project.DefaultTimeout, Hook: info.IsHook, Skipped: runner.Pending}
	if h.Project != nil {
		test.Timeout = h.Project.Timeout
	}
	return test.Run(ctx, h.Games, body)
}

func (h host) Skip(info runner.Info, reason string) {
	h.report.Begin(evidence.Scenario, info.Name, stepOptions(info)).Skip(reason)
}

func (h host) Stopped() bool {
	return slices.ContainsFunc(h.Games.List(), (*session.Game).Irreplaceable)
}

func stepOptions(info runner.Info) evidence.StepOptions {
	options := evidence.StepOptions{Test: !info.IsHook, File: info.File, Line: info.Line, Tags: info.Tags, Session: info.Session, Rerun: info.Rerun}
	if info.Rerun > 0 {
		options.Title = fmt.Sprintf("%s (run %d)", info.Name, info.Rerun+1)
	}
	return options
}
