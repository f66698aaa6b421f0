package session

import (
	"context"
	"errors"
	"vtlua/host/base/fault"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
)

// phaseKey is the field of an error that says in which phase it struck.
const phaseKey = "phase"

// Refusal marks an error as one that came before the scenario. A script may
// catch it; if it does not, the run counts as refused.
func Refusal(err error) error { return inPhase(evidence.Preflight, err) }

func inPhase(phase evidence.Phase, err error) error {
	if err == nil {
		return nil
	}
	return fault.From(err).WithData(phaseKey, string(phase))
}

// errOtherGame ends a boot because one beside it has failed.
var errOtherGame = errors.New("the other game failed")

// Step records a part of a boot. While a script runs, a failure that is not
// fatal is the script's to catch, and is recorded only if it does not.
func Step(ctx context.Context, phase evidence.Phase, name string, options evidence.StepOptions, body func() error) error {
	scope := run.In(ctx)
	step := scope.Report.Begin(phase, name, options)
	err := scope.Run.RedactError(body())
	switch {
	case errors.Is(err, errOtherGame):
		step.Skip("the session's other game failed")
		return err
	case err != nil && scope.Test != nil && !fault.Fatal(err):
		step.Skip("it did not succeed")
		return inPhase(phase, err)
	}
	_ = charge(ctx, err) // the step fails with it either way
	return step.End(err)
}

// charge gives a fatal error to the running test. Between tests it returns the
// error for the step at hand to fail with, unless a scope has failed with it already.
func charge(ctx context.Context, err error) error {
	if test := run.In(ctx); test.Test != nil {
		test.Charge(err)
		return nil
	}
	_, step := run.Enter(ctx)
	step.Charge(err)
	return step.Verdict(nil)
}

// milestone writes the result as it stands, for a run that is killed later.
func milestone(ctx context.Context) {
	_ = run.In(ctx).Report.Write() // the report remembers a failed write
}
