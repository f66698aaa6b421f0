package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
	"vtlua/host/run/evidence"
)

// Scope describes a test, a hook, or a whole script.
type Scope struct {
	evidence.StepOptions
	Name    string
	Timeout time.Duration // 0: none
	// Quiet is recorded only if it fails: a hook is no executed test.
	Quiet bool
	// Skipped reports whether the body's error only says that it is pending.
	Skipped func(error) (reason string, ok bool)
}

type scope struct {
	Scope
	step *evidence.Step
}

// Within runs an author's code as one Scenario step. The verdict is more than
// the body's: a fatal error counts even if the body caught it, and afterwards
// every game must still run, with its pins, whether or not the body used it.
func (g *Games) Within(ctx context.Context, described Scope, body func(context.Context) error) error {
	s := &scope{Scope: described}
	report := g.Run.Report()
	if !s.Quiet {
		s.step = report.Begin(evidence.Scenario, s.Name, s.StepOptions)
	}
	outer := g.current
	g.current = s
	err := g.eachLive(func(_ *Member, b *Boot) (err error) {
		mark := b.Actor.Marked()
		if mark == nil {
			mark, err = b.Actor.Mark(ctx)
		}
		if err == nil {
			b.begin(s, mark)
		}
		return err
	})
	if err == nil {
		err = g.timed(ctx, s, body)
	}
	g.current = outer
	reason, skipped := "", false
	if s.Skipped != nil {
		if reason, skipped = s.Skipped(err); skipped {
			err = nil
		}
	}
	if err = g.conclude(ctx, s, err); err == nil {
		if skipped && s.step != nil {
			s.step.Skip(reason)
		}
	} else {
		if phase, ok := fault.From(err).Data[phaseKey].(string); ok {
			_ = report.Begin(evidence.Phase(phase), evidence.BeforeScenario+s.Name, evidence.StepOptions{Session: s.Session}).End(err)
		}
		if s.step == nil {
			s.step = report.Begin(evidence.Scenario, s.Name, s.StepOptions)
		}
	}
	if s.step != nil {
		_ = s.step.End(err)
	}
	return err
}

func (g *Games) timed(ctx context.Context, s *scope, body func(context.Context) error) error {
	if s.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, s.Timeout,
			fault.New(fault.Timeout, "the test did not finish within %v s", s.Timeout.Seconds()).WithFix("if it needs longer, raise timeout in vtlua.lua"))
		defer cancel()
	}
	defer g.Run.Watch(ctx)()
	return body(ctx)
}

// Measure is Within for code that may run inside a test or script, whose log
// lines and final checks then cover it.
func (g *Games) Measure(ctx context.Context, name string, body func(context.Context) error) error {
	if g.current == nil {
		return g.Within(ctx, Scope{Name: name}, body)
	}
	err := g.Run.Step(evidence.Scenario, name, evidence.StepOptions{}, func() error { return g.Run.Verdict(body(ctx)) })
	if err != nil {
		g.Witness(ctx, name)
	}
	return err
}

// conclude checks every game, closes the scope's chapters, and gives the verdict.
func (g *Games) conclude(ctx context.Context, s *scope, err error) error {
	if ctx.Err() == nil {
		// A freeze that has failed the test is not waited out and reported again.
		checking, frozen := ctx, console.Frozen(err)
		checked := g.eachLive(func(_ *Member, b *Boot) error {
			if frozen {
				var cancel context.CancelFunc
				checking, cancel = console.Within(ctx, time.Second, "it did not answer")
				defer cancel()
			}
			mark, err := b.Actor.Mark(checking)
			if err == nil {
				b.finish(s, mark)
			}
			return err
		})
		if checked != nil && !frozen {
			err = errors.Join(err, checked)
		}
	}
	if err = g.Run.Verdict(err); err == nil {
		return nil
	}
	g.Witness(ctx, s.Name)
	return g.causes(g.Run.Verdict(err)) // the screenshot too may have met a fatal error
}

// eachLive visits the games that have had no fatal error. One that fails the
// visit without such an error is marked as broken, and that error is returned;
// a fatal one is with the run already.
func (g *Games) eachLive(visit func(*Member, *Boot) error) error {
	var problems []error
	for _, m := range g.Members() {
		b, err := m.Boot()
		if err == nil && m.orphaned() {
			b.broken.Store(true)
		}
		if err != nil || b.lost() {
			continue
		}
		if err := visit(m, b); err != nil && !fault.Fatal(err) {
			b.broken.Store(true)
			problems = append(problems, fault.At("checking the "+m.Name(), err))
		}
	}
	return errors.Join(problems...)
}

// orphaned reports whether the client is pinned to the world of a game that has exited.
func (m *Member) orphaned() bool {
	if m.Joined == nil || !m.InWorld() {
		return false
	}
	server, err := m.Joined.Boot()
	return err == nil && fault.Is(server.Actor.Err(), fault.Exited)
}

// causes leaves out that a client has lost its world, where err says that its
// server has exited.
func (g *Games) causes(err error) error {
	all := fault.Split(err)
	if !slices.ContainsFunc(all, func(one error) bool { return fault.Is(one, fault.Exited) }) {
		return err
	}
	for _, m := range g.Members() {
		if b, closed := m.Boot(); closed == nil && m.orphaned() && fault.Is(b.Actor.Err(), fault.Pins) {
			all = slices.DeleteFunc(all, func(one error) bool { return fault.From(one).Message == fault.From(b.Actor.Err()).Message })
		}
	}
	if len(all) == 1 {
		return all[0]
	}
	return errors.Join(all...)
}
