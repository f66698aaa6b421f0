package regress

import (
	"cmp"
	"context"
	"fmt"

	"vtlua/app"
	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/compare"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
)

// builds makes the builds that the command line does not name: the parent from
// its revision and then the candidate from the working tree.
func (c Order) builds(ctx context.Context, a *app.App) (compare.Builds, error) {
	builds := compare.Builds{Parent: c.Parent, Candidate: cmp.Or(c.Candidate, decode.Path(*a.Project.Mod).In(a.Project.Dir)), Repeatability: c.Repeatability}
	if c.Candidate == "" && *a.Project.Mod == "" {
		return builds, fault.New(fault.Usage, "the project's mod is false, so there is no candidate").WithFix("pass --candidate MOD")
	}
	if c.ParentRev == "" {
		return builds, nil
	}
	err := run.In(ctx).Step(evidence.Preflight, "build the arms", evidence.StepOptions{Title: "Building the mod"}, func() error { return c.build(ctx, a, &builds) })
	return builds, err
}

func (c Order) build(ctx context.Context, a *app.App, builds *compare.Builds) error {
	builder, err := a.Builder(ctx)
	if err != nil {
		return err
	}
	report := run.In(ctx).Report
	revision, err := builder.FindRevision(ctx, c.ParentRev)
	if err == nil {
		report.Print(fmt.Sprintf("building %s (%.10s) as the parent\n", c.ParentRev, revision.Commit))
		builds.ParentCommit = revision.Commit
		builds.Parent, err = builder.Revision(ctx, revision)
	}
	if err != nil || c.Candidate != "" {
		return fault.At("--parent-rev", err)
	}
	report.Print("building the working tree as the candidate\n")
	return builder.WorkingTree(ctx)
}
