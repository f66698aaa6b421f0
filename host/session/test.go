package session

import (
	"context"
	"slices"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
)

// Test is an author's code that runs as one Scenario step: a test, a hook, or a whole script.
type Test struct {
	Name string
	evidence.StepOptions
	Timeout time.Duration // 0: none
	// Hook is recorded only if it fails: a hook is no executed test.
	Hook bool
	// Skipped reports whether the body's error only says that it is pending.
	Skipped func(error) (reason string, ok bool)
}

// Run runs body in a scope of its own. The verdict is more than the body's: a
// fatal error counts even if the body caught it, and afterwards every game must
// still run, with its pins, whether or not the body used it.
func (t Test) Run(ctx context.Context, games *Games, body func(context.Context) error) error {
	ctx, scope := run.Enter(ctx)
	test := &run.Test{Name: t.Name, StepOptions: t.StepOptions}
	if scope.Test = test; !t.Hook {
		test.Step = scope.Report.Begin(evidence.Scenario, t.Name, t.StepOptions)
	}
	err := games.eachLive(func(_ *Game, b *boot) error {
		mark, err := b.console.RecentMark(ctx)
		if err == nil {
			b.logs.Begin(test, mark)
		}
		return err
	})
	if err == nil {
		err = t.timed(ctx, body)
	}
	reason, skipped := "", false
	if t.Skipped != nil {
		if reason, skipped = t.Skipped(err); skipped {
			err = nil
		}
	}
	if err = games.conclude(ctx, t.Name, fault.Join(err, games.checkAfter(ctx, test, err))); err == nil {
		if skipped && test.Step != nil {
			test.Step.Skip(reason)
		}
	} else {
		if phase, ok := fault.From(err).Data[phaseKey].(string); ok {
			_ = scope.Report.Begin(evidence.Phase(phase), "before the scenario of "+t.Name, evidence.StepOptions{Purpose: evidence.PhaseMark, Session: t.Session}).End(err)
		}
		if test.Step == nil {
			test.Step = scope.Report.Begin(evidence.Scenario, t.Name, t.StepOptions)
		}
	}
	if test.Step != nil {
		err = test.Step.End(err)
	}
	return err
}

// RunInside is Run for code that may be part of a test or script, whose log
// lines and final checks then cover it.
func (t Test) RunInside(ctx context.Context, games *Games, body func(context.Context) error) error {
	if run.In(ctx).Test == nil {
		return t.Run(ctx, games, body)
	}
	ctx, scope := run.Enter(ctx)
	return scope.Step(evidence.Scenario, t.Name, t.StepOptions, func() error { return games.conclude(ctx, t.Name, body(ctx)) })
}

func (t Test) timed(ctx context.Context, body func(context.Context) error) error {
	if t.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, t.Timeout,
			fault.New(fault.Timeout, "the test did not finish within %v s", t.Timeout.Seconds()).WithFix("if it needs longer, raise timeout in vtlua.lua"))
		defer cancel()
	}
	defer run.In(ctx).Run.Watch(ctx)()
	return body(ctx)
}

// checkAfter proves every game's pins, and marks the test's end in its log.
func (games *Games) checkAfter(ctx context.Context, test *run.Test, failure error) error {
	if ctx.Err() != nil {
		return nil
	}
	// A freeze that has failed the test is not waited out and reported again.
	frozen := failure != nil && slices.ContainsFunc(games.List(), func(g *Game) bool {
		c, closed := g.Console()
		return closed == nil && c.Frozen()
	})
	err := games.eachLive(func(_ *Game, b *boot) error {
		checking := ctx
		if frozen {
			var cancel context.CancelFunc
			checking, cancel = console.Within(ctx, time.Second, "it did not answer")
			defer cancel()
		}
		if err := b.bridge.RestoreAll(checking); err != nil {
			return err
		}
		b.bridge.EndTest(checking)
		if err := b.player.Reprotect(checking); err != nil {
			return err
		}
		mark, err := b.console.Mark(checking)
		if err == nil {
			b.logs.End(test, mark)
		}
		return err
	})
	if frozen {
		return nil
	}
	return err
}

// conclude gives the verdict on a step whose work returned err, and documents a failure.
func (games *Games) conclude(ctx context.Context, step string, err error) error {
	if games.Verdict(ctx, err) == nil {
		return nil
	}
	games.NoteFailure(ctx, step)
	all := fault.Split(games.Verdict(ctx, err)) // the screenshot too may have met a fatal error
	// That a client has lost its world is no news where its server has exited.
	if slices.ContainsFunc(all, func(one error) bool { return fault.Is(one, fault.Exited) }) {
		for _, g := range games.List() {
			if c, closed := g.Console(); closed == nil && g.lostItsServer() && fault.Is(c.Err(), fault.Pins) {
				all = slices.DeleteFunc(all, func(one error) bool { return fault.Includes(one, c.Err()) })
			}
		}
	}
	return fault.Join(all...)
}

// Verdict is that of ctx's scope, once it has been charged with what has struck the open games.
func (games *Games) Verdict(ctx context.Context, err error) error {
	scope := run.In(ctx)
	for _, g := range games.List() {
		if c, closed := g.Console(); closed == nil {
			scope.Charge(c.Err())
		}
	}
	return scope.Verdict(err)
}

// eachLive visits the games that have had no fatal error. One that fails the
// visit without such an error is marked as broken, and that error is returned;
// a fatal one stays with its game until a scope is charged with it.
func (games *Games) eachLive(visit func(*Game, *boot) error) error {
	var problems fault.Problems
	for _, g := range games.List() {
		b, closed := g.running()
		if closed == nil && g.lostItsServer() {
			b.broken.Store(true)
		}
		if closed != nil || b.lost() {
			continue
		}
		if err := visit(g, b); err != nil && !fault.Fatal(err) {
			b.broken.Store(true)
			problems.Add("checking the "+g.Title(), err)
		}
	}
	return problems.Err()
}

// lostItsServer reports whether the client is pinned to the world of a game that has exited.
func (g *Game) lostItsServer() bool {
	if g.Joined == nil || !g.InWorld() {
		return false
	}
	server, closed := g.Joined.Console()
	return closed == nil && fault.Is(server.Err(), fault.Exited)
}

// Irreplaceable reports whether the game is attached and has had a fatal error, which ends the run.
func (g *Game) Irreplaceable() bool {
	b, closed := g.running()
	return closed == nil && !g.Spec.Owned() && b.lost()
}
