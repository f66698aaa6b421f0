package regression

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/config/plan"
	"vtlua/host/rounds"
	"vtlua/host/run/evidence"
	"vtlua/host/run/report"
	"vtlua/host/session"
)

// Staged is an arm whose profile is made, and whose game has not started.
type Staged struct {
	Plan     *plan.Client
	Manifest *Manifest
	Profile  string

	session *session.Session
}

// Verify refuses any file added, changed or deleted in the staged folders.
func (s *Staged) Verify() error {
	if s.session.Client.Process().Closed {
		return fault.New(fault.Refused, "the profile of the arm %s has been removed", s.Manifest.Arm).WithFix("stage it again")
	}
	return s.session.Client.Staged.Verify()
}

// Scenario is what a script does on each arm.
type Scenario struct {
	rounds.Options
	Capabilities []string // required of the game before the first round
}

func (s Scenario) check() error {
	return session.Refusal(errors.Join(fault.At("rounds", s.Check()), fault.At("capabilities", plan.CheckCapabilities(s.Capabilities))))
}

func (r *Regression) stage(ctx context.Context, b *build, capabilities []string, stageOnly bool) (session.Spec, *session.Session, error) {
	if err := r.prepare(ctx); err != nil {
		return session.Spec{}, nil, err
	}
	m, _ := r.games.Run.Machine() // prepare has found it
	spec, err := r.source.spec(m, b, "")
	if err != nil {
		return spec, nil, err
	}
	spec.Client.Capabilities, spec.StageOnly = capabilities, stageOnly
	s, err := r.games.Stage(ctx, spec)
	return spec, s, err
}

// Stage makes an arm's profile in place of any earlier one, and starts nothing.
func (r *Regression) Stage(ctx context.Context, arm string, capabilities []string) (*Staged, error) {
	b, err := r.build(arm)
	if err = cmp.Or(err, Scenario{Capabilities: capabilities}.check()); err == nil {
		err = r.Remove()
	}
	if err != nil {
		return nil, err
	}
	spec, s, err := r.stage(ctx, b, capabilities, true)
	if err != nil {
		return nil, err
	}
	client := s.Client
	r.staged = &Staged{Plan: client.Client.Clone(), Profile: client.Staged.Dir, session: s}
	manifest, err := r.manifest(b, spec, client)
	if err != nil {
		return nil, err
	}
	p := r.staged.Plan
	p.Pins, p.InstallPins, p.Capabilities = client.Pins(), &manifest.InstallPins, manifest.Capabilities
	if r.staged.Manifest = manifest; p.HostWorld.Create == nil {
		p.HostWorld.World, p.HostWorld.WorldUID = spec.World.Fixture, manifest.WorldUID
		p.HostWorld.World.SHA256, err = spec.World.Fixture.Verify(ctx)
	}
	return r.staged, err
}

// Preflight stages every arm in turn, and leaves none staged.
func (r *Regression) Preflight(ctx context.Context, capabilities []string) error {
	for _, arm := range r.Arms() {
		if _, err := r.Stage(ctx, arm, capabilities); err != nil {
			return err
		}
	}
	return r.Remove()
}

// Remove retires the profile that Stage made, if there is one. The run's end does too.
func (r *Regression) Remove() error {
	if r.staged == nil {
		return nil
	}
	s := r.staged.session
	r.staged = nil
	return s.Close()
}

func (r *Regression) play(ctx context.Context, b *build, scenario Scenario) (*evidence.Result, error) {
	if err := r.Remove(); err != nil {
		return nil, err
	}
	return r.runArm(b, func() error {
		_, s, err := r.stage(ctx, b, scenario.Capabilities, false)
		if err != nil {
			return err
		}
		if err := s.Start(ctx); err != nil {
			s.Abort()
			return err
		}
		return rounds.Play(ctx, r.games, nil, s.Client, scenario.Options)
	})
}

// Run plays the scenario on one arm. A failed arm fails the enclosing run,
// unless that was expected of it or it is not the candidate and the candidate
// then passes. The error is for an arm that was refused or had a fatal error.
func (r *Regression) Run(ctx context.Context, arm string, scenario Scenario, expectFailure bool) (*evidence.Result, error) {
	b, err := r.build(arm)
	if err = cmp.Or(err, scenario.check()); err != nil {
		return nil, err
	}
	result, err := r.play(ctx, b, scenario)
	if err == nil {
		err = cmp.Or(r.fatal(b, result), session.Refusal(obstacle(b, result)))
	}
	if err != nil {
		return nil, err
	}
	_, candidate := r.pair()
	verdict := failure(b, result)
	switch own := failedByItself(result); {
	case expectFailure && result.Passed:
		verdict = fault.New(fault.Assertion, "the arm %s passed, and was expected to fail", arm)
	case expectFailure && own:
		verdict = nil
	case b == candidate && result.Passed:
		r.owed, r.proven = nil, true
	case b != candidate && own:
		if !r.proven {
			r.owed = verdict
		}
		verdict = nil
	}
	_ = r.games.Run.Step(evidence.Scenario, "run the arm "+arm, evidence.StepOptions{}, func() error { return verdict })
	return result, nil
}

// settle fails a run in which an arm failed and nothing showed that to be the point.
func (r *Regression) settle() {
	if r.owed != nil {
		_, candidate := r.pair()
		_ = r.games.Run.Step(evidence.Scenario, "account for the failed arm of "+r.name, evidence.StepOptions{}, func() error {
			return fault.From(r.owed).WithFix("run the arm %s too, which must pass, or pass expect_failure = true", candidate.name)
		})
	}
}

// fatal hands an arm's fatal error on to the enclosing run, which no script can
// then save.
func (r *Regression) fatal(b *build, result *evidence.Result) error {
	for _, step := range result.Steps {
		if err := stepError(b, step); !step.Passed && fault.Fatal(err) {
			r.games.Run.Fatal(err)
			return err
		}
	}
	return nil
}

// Compare plays the scenario on the parent and the candidate, and writes and
// prints their comparison. One that did not pass fails the enclosing run.
func (r *Regression) Compare(ctx context.Context, scenario Scenario, expectFix []string) (*report.Comparison, error) {
	if err := scenario.check(); err != nil {
		return nil, err
	}
	var fatal []error
	c, verdict, err := r.compare(expectFix, func(b *build) (*evidence.Result, error) {
		result, err := r.play(ctx, b, scenario)
		if err == nil {
			fatal = append(fatal, r.fatal(b, result))
		}
		return result, err
	})
	if err != nil {
		return nil, cmp.Or(cmp.Or(fatal...), session.Refusal(err))
	}
	if verdict = session.Distinct(append(fatal, verdict)...); verdict != nil {
		c.Passed, c.Reason = false, verdict.Error()
	}
	folder := r.games.Run.Report()
	page := report.SaveComparison(folder.Folder, c)
	var table strings.Builder
	report.NewTerminal(&table, &table, false).PrintComparison(c, page)
	folder.Print(table.String())
	_ = r.games.Run.Step(evidence.Scenario, compareStep, evidence.StepOptions{}, func() error { return verdict })
	return c, cmp.Or(fatal...)
}
