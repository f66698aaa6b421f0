package suite

import (
	"context"
	"slices"

	"vtlua/app"
	"vtlua/host/build"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/lua/runner"
)

// Builder builds the mod for these tests.
func (s Suite) Builder(ctx context.Context, a *app.App) (build.Builder, error) {
	b, err := a.Builder(ctx)
	b.Deploys = err == nil && s.usesInstalledMod(a)
	return b, err
}

// usesInstalledMod reports whether a selected test has a game that is attached or runs in place.
func (s Suite) usesInstalledMod(a *app.App) bool {
	var sessions []string
	for name, session := range a.Project.Sessions {
		for _, g := range session.Games {
			if !g.Disposable() {
				sessions = append(sessions, name)
			}
		}
	}
	if a.InPlace || sessions == nil {
		return a.InPlace
	}
	tests, err := s.List(a)
	return err != nil || slices.ContainsFunc(tests, func(test runner.Info) bool { return slices.Contains(sessions, test.Session) })
}

// build builds the working tree, as a step of the run.
func (s Suite) build(ctx context.Context, a *app.App) error {
	return run.In(ctx).Step(evidence.Preflight, "build the mod", evidence.StepOptions{Title: "Building the mod", Boot: true}, func() error {
		b, err := s.Builder(ctx, a)
		if err != nil {
			return err
		}
		return b.WorkingTree(ctx)
	})
}
