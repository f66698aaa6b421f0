package regress

import (
	"cmp"
	"context"
	"fmt"

	"vtlua/app"
	"vtlua/bindings"
	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/compare"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
)

// projectArms finds or makes the two builds, as a step.
func (c Order) projectArms(ctx context.Context, a *app.App, e *bindings.Env, builds compare.Builds) (arms *compare.Arms, _ error) {
	options := evidence.StepOptions{Title: map[bool]string{true: "Finding the builds", false: "Building the mod"}[c.ParentRev == ""]}
	err := run.In(ctx).Step(evidence.Preflight, "get the builds", options, func() (err error) {
		if err = c.fill(ctx, a, &builds); err == nil {
			arms, err = compare.OfProject(e.Games, e.Project, builds)
		}
		return err
	})
	return arms, err
}

// fill makes the builds that the command line does not name: the parent from
// its revision and then the candidate from the working tree.
func (c Order) fill(ctx context.Context, a *app.App, builds *compare.Builds) error {
	builds.Parent, builds.Candidate, builds.Repeatability = c.Parent, cmp.Or(c.Candidate, decode.Path(*a.Project.Mod).In(a.Project.Dir)), c.Repeatability
	if c.Candidate == "" && *a.Project.Mod == "" {
		return fault.New(fault.Usage, "the project's mod is false, so there is no candidate").WithFix("pass --candidate MOD")
	}
	if c.ParentRev == "" {
		return nil
	}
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
