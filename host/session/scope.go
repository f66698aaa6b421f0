package session

import (
	"context"
	"errors"
	"strings"
	"time"

	"vtlua/host/actor"
	"vtlua/host/evidence"
	"vtlua/host/fault"
	"vtlua/host/world"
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
			_ = report.Begin(evidence.Phase(phase), "before the scenario of "+s.Name, evidence.StepOptions{Session: s.Session}).End(err)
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

// conclude checks every game, closes the scope's chapters, and gives the verdict.
func (g *Games) conclude(ctx context.Context, s *scope, err error) error {
	if ctx.Err() == nil {
		checked := g.eachLive(func(m *Member, b *Boot) error {
			mark, err := b.Actor.Mark(ctx)
			if n := len(b.chapters); err == nil && n > 0 && b.chapters[n-1].scope == s {
				b.chapters[n-1].to = mark
			}
			return err
		})
		if checked != nil {
			err = errors.Join(err, checked)
		}
	}
	if err = g.Run.Verdict(err); err != nil {
		g.Witness(ctx, s.Name)
	}
	return err
}

// Witness notes that a step failed on the open games, so that each gets a
// diagnosis before it stops.
func (g *Games) Witness(ctx context.Context, step string) {
	for _, m := range g.Members() {
		if b, closed := m.Boot(); closed == nil {
			b.failed = true
			m.photograph(ctx, b, step)
		}
	}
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

// eachLive visits the games that have had no fatal error. One that fails the
// visit without such an error is marked as broken, and that error is returned;
// a fatal one is with the run already.
func (g *Games) eachLive(visit func(*Member, *Boot) error) error {
	var problems []error
	for _, m := range g.Members() {
		b, err := m.Boot()
		if err != nil || b.broken || b.Actor.Err() != nil {
			continue
		}
		if err := visit(m, b); err != nil && !fault.Fatal(err) {
			b.broken = true
			problems = append(problems, fault.At("checking the "+m.Name(), err))
		}
	}
	return errors.Join(problems...)
}

// photograph shows what an owned client saw when a test failed, for the first few.
func (m *Member) photograph(ctx context.Context, b *Boot, test string) {
	const most = 5
	if m.Client == nil || !m.owned() || b.broken || b.Actor.Err() != nil || b.Actor.World() == "" || b.screenshots >= most {
		return
	}
	b.screenshots++
	_, _ = m.Screenshot(ctx, test+" failure") // the test has its error already
}

// Screenshot saves the client's screen into the evidence, and returns its path.
func (m *Member) Screenshot(ctx context.Context, name string) (string, error) {
	c, err := m.Transit()
	if err != nil {
		return "", err
	}
	ctx, cancel := actor.Within(ctx, 30*time.Second, "the client wrote no screenshot")
	defer cancel()
	report := m.report()
	path := report.Reserve(evidence.Name(name) + ".png")
	if err := world.Screenshot(ctx, c.Actor, path); err != nil {
		return "", err
	}
	return path, report.Attach(evidence.Attachment{Kind: evidence.Screenshot, Site: name, WorldUID: c.Actor.World(), File: path})
}

// WriteEvidence writes a value as JSON, under the name of the running round, or
// with ofTest, failing that, of the running test.
func (g *Games) WriteEvidence(name string, ofTest bool, value any) (string, error) {
	report := g.Run.Report()
	if g.Round != "" {
		name = g.Round + "-" + name
	} else if ofTest && g.current != nil {
		const longest = 60 // so that the name keeps its end
		test := []rune(g.current.Name)
		name = string(test[:min(len(test), longest)]) + "-" + name
	}
	path, err := report.WriteJSON(evidence.Name(strings.TrimSuffix(name, ".json")+".json"), value)
	if err != nil {
		return "", err
	}
	return path, report.Attach(evidence.Attachment{Kind: "json", Site: name, File: path})
}

// Pause waits, unless ctx or one of the games ends first.
func (g *Games) Pause(ctx context.Context, d time.Duration) error {
	for _, m := range g.Members() {
		if b, err := m.Boot(); err == nil && b.Actor.Err() == nil {
			var release func()
			ctx, release = b.Actor.Bind(ctx)
			defer release()
		}
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return fault.Ended(ctx)
	}
}
