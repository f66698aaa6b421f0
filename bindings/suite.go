package bindings

import (
	"context"
	"errors"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/config/project"
	"vtlua/host/run/evidence"
	"vtlua/host/session"
	"vtlua/lua/runner"
	"vtlua/lua/vm"
)

// Suite is one pass over test files, in an interpreter of its own.
type Suite struct {
	Files   []string
	Options runner.Options
	// KeepUp leaves a session booted when its tests are done.
	KeepUp bool
}

// RunTests records each test in the run's report. Its error is only that of a
// file which cannot be read, parsed or written.
func (e *Env) RunTests(ctx context.Context, s Suite) ([]runner.File, error) {
	v := e.NewVM()
	e.runner = runner.New(v, suiteHost{e, s}, s.Options)
	defer func() { e.runner = nil }()
	files, err := e.runner.Run(ctx, s.Files)
	if unmatched := s.Options.CheckSelection(ctx, files); unmatched != nil {
		_ = e.Run.Report().Begin(evidence.Scenario, "select the tests", evidence.StepOptions{}).End(unmatched)
	}
	return files, errors.Join(err, v.Close())
}

// Blame marks as failed the files that the run's result fails beyond their own
// tests: those during which a failing log line was written, or all of them when
// a line or a cleanup belongs to none.
func Blame(files []runner.File, result *evidence.Result) {
	fileOf := map[string][]string{}
	all := false
	for _, step := range result.Steps {
		if step.File != "" {
			fileOf[step.Name] = append(fileOf[step.Name], step.File)
		}
		all = all || !step.Passed && step.Phase == evidence.Cleanup && step.Name != session.ScanStep
	}
	blamed := map[string]bool{}
	for _, finding := range result.Findings {
		if finding.Failed {
			all = all || fileOf[finding.Test] == nil
			for _, file := range fileOf[finding.Test] {
				blamed[file] = true
			}
		}
	}
	for _, log := range result.Logs {
		all = all || log.Problem != nil
	}
	for i, file := range files {
		files[i].Failed = file.Failed || all || blamed[vm.ChunkName(file.Path)]
	}
}

// ListTests finds the selected tests, and runs none.
func (e *Env) ListTests(ctx context.Context, s Suite) ([]runner.Info, error) {
	v := e.NewVM()
	defer v.Close()
	e.runner = runner.New(v, nil, s.Options)
	defer func() { e.runner = nil }()
	return e.runner.List(ctx, s.Files)
}

// RunScript runs the chunk that load gives as the one step `script`.
func (e *Env) RunScript(ctx context.Context, load func(*vm.VM) (*lua.LFunction, error)) error {
	v := e.NewVM()
	chunk, err := load(v)
	if err == nil {
		args, arg := make([]lua.LValue, len(e.Args)), v.L.NewTable()
		for i, text := range e.Args {
			args[i] = lua.LString(text)
			arg.Append(args[i])
		}
		v.L.SetGlobal("arg", arg)
		_ = e.Games.Within(ctx, session.Scope{Name: "script"}, func(ctx context.Context) error { // the step holds the error
			_, err := v.CallTest(ctx, chunk, args...)
			return err
		})
	}
	return errors.Join(err, v.Close())
}

// suiteHost is the run, as the runner needs it.
type suiteHost struct {
	*Env
	suite Suite
}

func (h suiteHost) Prepare(ctx context.Context, name string) error {
	_, err := h.Booter.Prepare(ctx, name)
	return err
}

func (h suiteHost) Release(name string) {
	if !h.suite.KeepUp && h.Booter.Up(name) != nil {
		h.Booter.Release()
	}
}

func (h suiteHost) Step(ctx context.Context, info runner.Info, body func(context.Context) error) error {
	scope := session.Scope{StepOptions: stepOptions(info), Name: info.Name, Timeout: project.DefaultTimeout, Quiet: info.IsHook, Skipped: runner.Pending}
	if h.Project != nil {
		scope.Timeout = h.Project.Timeout
	}
	return h.Games.Within(ctx, scope, body)
}

func (h suiteHost) Skip(info runner.Info, reason string) {
	h.Run.Report().Begin(evidence.Scenario, info.Name, stepOptions(info)).Skip(reason)
}

func (h suiteHost) Stopped() bool { return h.Games.AttachedGameLost() }

func stepOptions(info runner.Info) evidence.StepOptions {
	return evidence.StepOptions{Test: !info.IsHook, File: info.File, Line: info.Line, Tags: info.Tags, Session: info.Session}
}
