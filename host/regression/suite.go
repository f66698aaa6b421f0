package regression

import (
	"context"

	"vtlua/host/config/project"
	"vtlua/host/machine"
	"vtlua/host/run/evidence"
	"vtlua/host/run/report"
	"vtlua/host/session"
)

// CompareTests calls tests once for each arm, while booter boots that arm's
// sessions. The verdict is a step of the run. The comparison is nil when the
// arms were refused or cannot be compared, and that is a step too.
func (r *Regression) CompareTests(ctx context.Context, booter *project.Booter, expectFix []string, tests func(arm string) error) *report.Comparison {
	if r.prepare(ctx) != nil {
		return nil
	}
	c, verdict, err := r.compare(expectFix, func(b *build) (*evidence.Result, error) {
		booter.Spec = func(m *machine.Machine, name string) (session.Spec, error) { return r.source.spec(m, b, name) }
		return r.runArm(b, func() error {
			defer booter.Release()
			return tests(b.name)
		})
	})
	phase := evidence.Scenario
	if err != nil {
		phase, verdict = evidence.Preflight, err
	}
	_ = r.games.Run.Step(phase, compareStep, evidence.StepOptions{}, func() error { return verdict })
	return c
}
