package compare

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/host/run/report"
	"vtlua/host/session"
	"vtlua/host/session/rounds"
)

// This file is ValheimTesting's way to compare: a script drives each arm of
// regression inputs through rounds.

// Staged is an arm whose profile is made, and whose game has not started.
type Staged struct {
	Plan     *spec.Game
	Manifest *Manifest
	Profile  string

	session *session.Session
}

// Verify refuses any file added, changed or deleted in the staged folders.
func (s *Staged) Verify() error {
	if s.session.Games[0].Process().Closed {
		return fault.New(fault.Refused, "the profile of the arm %s has been removed", s.Manifest.Arm).WithFix("stage it again")
	}
	return s.session.Games[0].Verify()
}

// Scenario is what a script does on each arm.
type Scenario struct {
	rounds.Options
	Capabilities []string // required of the game before the first round
}

func (s Scenario) check() error {
	return session.Refusal(errors.Join(fault.At("rounds", s.Check()), fault.At("capabilities", spec.CheckCapabilities(s.Capabilities))))
}

// describe is the session of an arm, whose client waits at its menu.
func (a *Arms) describe(ctx context.Context, b *build, capabilities []string) (*spec.Session, error) {
	if err := a.prepare(ctx); err != nil {
		return nil, err
	}
	s, err := a.source.session(nil, b, "")
	if err == nil {
		s.Games[0].Enter, s.Games[0].Capabilities = false, capabilities
	}
	return s, err
}

// Stage makes an arm's profile in place of any earlier one, and starts nothing.
func (a *Arms) Stage(ctx context.Context, arm string, capabilities []string) (*Staged, error) {
	b, err := a.build(arm)
	if err = cmp.Or(err, Scenario{Capabilities: capabilities}.check()); err == nil {
		err = a.Remove(ctx)
	}
	if err != nil {
		return nil, err
	}
	described, err := a.describe(ctx, b, capabilities)
	if err != nil {
		return nil, err
	}
	described.StageOnly = true
	s, err := a.games.Stage(ctx, described)
	if err != nil {
		return nil, err
	}
	client := s.Games[0]
	a.staged = &Staged{Plan: client.Spec.Copy(), Profile: client.Facts.Profile, session: s}
	manifest, err := a.manifest(b, session.Given{Session: described, Game: client.Spec, Facts: client.Facts})
	if err != nil {
		return nil, err
	}
	p := a.staged.Plan
	p.Mods, p.Rules, p.Profile, p.CharacterStore = nil, nil, "", ""
	p.Pins, p.InstallPins, p.Capabilities = client.Facts.Pins.Plugins(), &manifest.InstallPins, manifest.Capabilities
	if a.staged.Manifest = manifest; p.HostWorld.Create == nil {
		p.HostWorld.World, p.HostWorld.WorldUID = described.World.Fixture, manifest.WorldUID
		p.HostWorld.World.SHA256, err = described.World.Fixture.Verify(ctx)
	}
	return a.staged, err
}

// Preflight stages every arm in turn, and leaves none staged.
func (a *Arms) Preflight(ctx context.Context, capabilities []string) error {
	for _, arm := range a.Names() {
		if _, err := a.Stage(ctx, arm, capabilities); err != nil {
			return err
		}
	}
	return a.Remove(ctx)
}

// Remove removes the profile that Stage made, if there is one. The run's end does too.
func (a *Arms) Remove(ctx context.Context) error {
	if a.staged == nil {
		return nil
	}
	s := a.staged.session
	a.staged = nil
	return s.Close(ctx)
}

// play runs the scenario on one arm. fatal is an error of the arm that also
// fails the enclosing script, whatever that makes of it.
func (a *Arms) play(ctx context.Context, b *build, scenario Scenario) (o outcome, fatal, err error) {
	if err := a.Remove(ctx); err != nil {
		return o, nil, err
	}
	o, err = a.run(ctx, b, func(ctx context.Context, _ string, _ session.Describe) (map[string]string, error) {
		described, err := a.describe(ctx, b, scenario.Capabilities)
		if err != nil {
			return nil, err
		}
		s, err := a.games.Open(ctx, described)
		if err != nil {
			return nil, err
		}
		return nil, rounds.Play(ctx, a.games, nil, s.Games[0], scenario.Options)
	})
	if err != nil {
		return o, nil, err
	}
	if all := fault.Split(o.failures(func(s evidence.StepResult) bool { return s.Kind.Fatal() })); len(all) > 0 {
		fatal = all[0]
		run.In(ctx).Charge(fatal)
	}
	return o, fatal, nil
}

// Run plays the scenario on one arm. A failed arm fails the enclosing run,
// unless that was expected of it or it is not the candidate and the candidate
// then passes. The error is for an arm that was refused or had a fatal error.
func (a *Arms) Run(ctx context.Context, arm string, scenario Scenario, expectFailure bool) (*evidence.Result, error) {
	b, err := a.build(arm)
	if err = cmp.Or(err, scenario.check()); err != nil {
		return nil, err
	}
	o, fatal, err := a.play(ctx, b, scenario)
	if err == nil {
		err = cmp.Or(fatal, session.Refusal(o.failures(evidence.StepResult.Prevented)))
	}
	if err != nil {
		return nil, err
	}
	_, candidate := a.pair()
	verdict := o.failures(anyStep)
	switch own := o.FailedByItsChecks(); {
	case expectFailure && o.Passed:
		verdict = fault.New(fault.Assertion, "the arm %s passed, and was expected to fail", arm)
	case expectFailure && own:
		verdict = nil
	case b == candidate && o.Passed:
		a.owed, a.proven = nil, true
	case b != candidate && own:
		if !a.proven {
			a.owed = verdict
		}
		verdict = nil
	}
	_ = run.In(ctx).Step(evidence.Scenario, "run the arm "+arm, evidence.StepOptions{}, func() error { return verdict })
	return o.Result, nil
}

// settle fails a run in which an arm failed and nothing showed that to be the point.
func (a *Arms) settle(ctx context.Context) {
	if a.owed != nil {
		_, candidate := a.pair()
		_ = run.In(ctx).Step(evidence.Scenario, "account for the failed arm of "+a.name, evidence.StepOptions{}, func() error {
			return fault.From(a.owed).WithFix("run the arm %s too, which must pass, or pass expect_failure = true", candidate.Arm)
		})
	}
}

// Compare plays the scenario on the parent and the candidate, and writes and
// prints their comparison. One that did not pass fails the enclosing run.
func (a *Arms) Compare(ctx context.Context, scenario Scenario, expectFix []string) (*report.Comparison, error) {
	if err := scenario.check(); err != nil {
		return nil, err
	}
	var fatals []error
	parent, candidate, err := a.runBoth(func(b *build) (outcome, error) {
		o, fatal, err := a.play(ctx, b, scenario)
		fatals = append(fatals, fatal)
		return o, err
	})
	if err != nil {
		return nil, cmp.Or(cmp.Or(fatals...), session.Refusal(err))
	}
	c, verdict := compare(a.name, parent, candidate, expectFix, func(s evidence.StepResult) bool { return s.Phase == evidence.Scenario })
	if verdict = fault.Distinct(append(fatals, verdict)...); verdict != nil {
		c.Passed, c.Reason = false, verdict.Error()
	}
	scope := run.In(ctx)
	page := report.SaveComparison(scope.Report.Folder, c)
	var table strings.Builder
	report.NewTerminal(&table, &table, false).PrintComparison(c, page)
	scope.Report.Print(table.String())
	_ = scope.Step(evidence.Scenario, compareStep, evidence.StepOptions{}, func() error { return verdict })
	return c, cmp.Or(fatals...)
}
