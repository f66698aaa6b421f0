package run

import (
	"context"
	"errors"
	"slices"
	"strings"
	"vtlua/host/base/fault"
	"vtlua/host/run/evidence"
)

// Scope is a part of a run with a verdict of its own: the run, a regression's
// arm, a rerun, a test, a hook, a boot, an input at the prompt. It travels in the
// context, also through Lua, so whatever is called knows where to record.
type Scope struct {
	Run    *Run
	Report *evidence.Report
	Test   *Test  // the test, hook or script that is running; nil between them
	Round  string // the running round, after which evidence is named

	fatal []error // guarded by the run's mutex
}

// Test describes an author's code that runs as one step: a test, a hook, or a whole script.
type Test struct {
	Name string
	evidence.StepOptions
	Step *evidence.Step // nil for a hook, which is recorded only if it fails
}

type scopeKey struct{}

// In is the scope that ctx runs in.
func In(ctx context.Context) *Scope { return ctx.Value(scopeKey{}).(*Scope) }

// Context is ctx in this scope.
func (s *Scope) Context(ctx context.Context) context.Context {
	return context.WithValue(ctx, scopeKey{}, s)
}

// Cleanup is the scope's context for what must be undone even though the run was interrupted.
func (s *Scope) Cleanup() context.Context { return s.Context(s.Run.opts.Cleanup) }

// Enter opens a scope inside that of ctx.
func Enter(ctx context.Context) (context.Context, *Scope) {
	outer := In(ctx)
	s := &Scope{Run: outer.Run, Report: outer.Report, Test: outer.Test, Round: outer.Round}
	return s.Context(ctx), s
}

// Nest opens a scope with a report of its own, in a sub-folder. The caller must Finish it.
func Nest(ctx context.Context, folder, name string) (context.Context, *Scope, error) {
	outer := In(ctx)
	r, options := outer.Run, outer.Run.opts.Evidence
	options.Dir, options.Name, options.RunID = outer.Report.Reserve(folder), name, outer.Report.RunID()
	report, err := r.open(options)
	if err != nil {
		return ctx, nil, err
	}
	s := &Scope{Run: r, Report: report}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.nested[s] = true
	return s.Context(ctx), s, nil
}

// Finish writes the scope's report. err is a failure outside any step.
func (s *Scope) Finish(err error) *evidence.Result {
	s.Run.mu.Lock()
	delete(s.Run.nested, s)
	s.Run.mu.Unlock()
	return s.Report.Finish(s.Verdict(err))
}

// Charge fails the scope with each fatal error that no other scope has, whatever a script makes of it.
func (s *Scope) Charge(errs ...error) {
	s.Run.mu.Lock()
	defer s.Run.mu.Unlock()
	for _, err := range fault.Split(fault.Identified(errors.Join(errs...))) {
		if origin := fault.Origins(err)[0]; fault.Fatal(err) && !s.Run.charged[origin] {
			s.Run.charged[origin], s.fatal = true, append(s.fatal, err)
		}
	}
}

// Verdict is the outcome of a scope whose work returned err: its fatal errors, and then the rest of err.
func (s *Scope) Verdict(err error) error {
	s.Run.mu.Lock()
	all := slices.Clone(s.fatal)
	s.Run.mu.Unlock()
	if len(all) == 0 {
		return err
	}
	for _, own := range fault.Split(err) {
		// The script's copy of a fatal error knows the line at which it struck.
		if same := slices.IndexFunc(all, func(fatal error) bool { return fault.Fatal(own) && fault.Includes(own, fatal) }); same >= 0 {
			all[same] = own
		} else {
			all = append(all, own)
		}
	}
	return fault.Join(all...)
}

// Step records body as one step.
func (s *Scope) Step(phase evidence.Phase, name string, options evidence.StepOptions, body func() error) error {
	return s.Report.Begin(phase, name, options).End(body())
}

// WriteJSON keeps a value as evidence, under the name of the running round, or
// with ofTest, failing that, of the running test.
func (s *Scope) WriteJSON(name string, ofTest bool, value any) (string, error) {
	if s.Round != "" {
		name = s.Round + "-" + name
	} else if ofTest && s.Test != nil {
		const longest = 60 // bytes, so that the name keeps its end
		name = strings.ToValidUTF8(s.Test.Name[:min(len(s.Test.Name), longest)], "") + "-" + name
	}
	path, err := s.Report.WriteJSON(evidence.Name(strings.TrimSuffix(name, ".json")+".json"), value)
	if err != nil {
		return "", err
	}
	return path, s.Report.Attach(evidence.Attachment{Kind: "json", Site: name, File: path})
}
