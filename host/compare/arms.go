// Package compare runs the same tests on several builds of a mod, its arms, with
// everything else held equal, and says what changed between two of them. Each
// arm is an ordinary run with a report of its own; the comparison comes afterwards.
package compare

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/machine"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/host/run/report"
	"vtlua/host/session"
)

// The arms that are compared when they have these names, whatever their order.
const (
	parentArm    = "parent"
	candidateArm = "candidate"
)

// Arms are the builds of one comparison.
type Arms struct {
	games         *session.Games
	name          string
	builds        []*build
	repeatability bool
	source        source

	prepared bool
	first    map[string]facts // what was first seen under each key

	staged *Staged // by a script, and not yet removed
	owed   error   // an earlier arm's failure, until the candidate passes
	proven bool    // the candidate has passed
}

// source makes the sessions of each arm.
type source interface {
	// session is the named one with a build in it.
	session(m *machine.Machine, b *build, name string) (*spec.Session, error)
	// check finds the static problems of all builds, and identifies them.
	check(ctx context.Context, m *machine.Machine, builds []*build) error
	// needed names the sessions that are known to be needed.
	needed() []string
}

// Names lists the arms in the order in which they run.
func (a *Arms) Names() (names []string) {
	for _, b := range a.builds {
		names = append(names, b.Arm)
	}
	return names
}

func (a *Arms) build(arm string) (*build, error) {
	names := a.Names()
	if i := slices.Index(names, arm); i >= 0 {
		return a.builds[i], nil
	}
	return nil, session.Refusal(fault.New(fault.Invalid, "the regression %s has no arm %q", a.name, arm).WithFix("it has %s", strings.Join(names, ", ")))
}

// pair finds the arms called parent and candidate, in any case, or else the first
// and the last. Those two change places if their names say that the new build comes first.
func (a *Arms) pair() (parent, candidate *build) {
	rank := map[string]int{parentArm: -1, candidateArm: 1}
	ordered := slices.SortedStableFunc(slices.Values(a.builds), func(x, y *build) int {
		return rank[strings.ToLower(x.Arm)] - rank[strings.ToLower(y.Arm)]
	})
	first, last := ordered[0], ordered[len(ordered)-1]
	if slices.Contains([]string{"after", "new", "fix", "fixed"}, strings.ToLower(first.Arm)) &&
		slices.Contains([]string{"before", "old", "base", "baseline"}, strings.ToLower(last.Arm)) {
		return last, first
	}
	return first, last
}

// prepare checks every arm before the first boots, and copies all inputs, so
// that a rebuild during one arm cannot reach the next.
func (a *Arms) prepare(ctx context.Context) error {
	if a.prepared {
		return nil
	}
	options := evidence.StepOptions{Title: "Checking the builds"}
	err := session.Step(ctx, evidence.Preflight, "check every arm's inputs, before anything is started", options, func() error {
		r := run.In(ctx).Run
		if r.InPlace {
			return fault.At("--in-place", fault.New(fault.Usage, "an install holds one build, and each arm needs a profile of its own").WithFix("leave it out"))
		}
		m, err := r.Machine()
		if err = errors.Join(r.MayOpen(), err); err == nil {
			err = a.source.check(ctx, m, a.builds)
		}
		for _, b := range a.builds {
			if err == nil {
				err = a.copyInputs(ctx, m, b)
			}
		}
		return err
	})
	a.prepared = err == nil
	return err
}

func (a *Arms) copyInputs(ctx context.Context, m *machine.Machine, b *build) error {
	// The build is copied even if the session that loads it is not known yet.
	if b.Path != "" {
		if err := a.games.Inputs.Copy(ctx, spec.Of(&spec.Game{Mods: &spec.Mods{Plugins: []spec.Input{b.Input}}})); err != nil {
			return err
		}
	}
	for _, name := range a.source.needed() {
		s, err := a.source.session(m, b, name)
		if err == nil {
			err = errors.Join(a.games.Inputs.Copy(ctx, s), a.holdFolders(s))
		}
		if err != nil {
			return err
		}
	}
	return b.unchanged()
}

// Tests runs tests whose sessions are made by describe. It returns the hash of each Lua file that they read.
type Tests func(ctx context.Context, arm string, describe session.Describe) (sources map[string]string, err error)

// outcome is the run of one arm.
type outcome struct {
	*build
	*evidence.Result
	loaded bool // some game was given the build
}

// run gives the tests a report of their own, in a folder named after the arm.
func (a *Arms) run(ctx context.Context, b *build, tests Tests) (o outcome, err error) {
	o.build = b
	o.Result, err = a.games.Nest(ctx, b.Arm, a.name+" "+b.Arm, func(ctx context.Context) error {
		scope := run.In(ctx)
		scope.Report.Provenance("regression", a.name)
		scope.Report.Provenance("arm", b.Arm)
		scope.Report.Provenance("disposableInstall", "no owned runtime left after this arm")
		if b.Commit != nil {
			scope.Report.Provenance("modCommit", *b.Commit)
		}
		sources, err := tests(ctx, b.Arm, func(m *machine.Machine, name string) (*spec.Session, error) { return a.source.session(m, b, name) })
		_ = scope.Step(evidence.Setup, "record what was staged", evidence.StepOptions{}, func() (err error) { // the step holds the error
			o.loaded, err = a.record(scope.Report, b)
			for _, name := range slices.Sorted(maps.Keys(sources)) {
				err = cmp.Or(err, a.holdEqual(name, facts{name: sources[name]}))
			}
			return err
		})
		return err
	})
	return o, err
}

// record writes down what each game of an arm was given, and holds that to what the other arms got.
func (a *Arms) record(report *evidence.Report, b *build) (loaded bool, _ error) {
	var found fault.Problems
	written := map[string]bool{}
	for _, given := range a.games.Given() {
		if given.Game.FromPlan() { // a test opened it itself
			continue
		}
		manifest, err := a.manifest(b, given)
		if err != nil {
			return loaded, err
		}
		key := given.Session.Name + "/" + given.Game.Name
		if !written[key] {
			_, _ = report.WriteJSON(manifestName, manifest) // the report remembers a failed write
		}
		if written[key] = true; manifest.holdsMod() || manifest.NoMod {
			loaded = true
			report.Provenance("modPlugin", b.guids)
			report.Provenance("modSha256", b.hashes.SHA256)
			report.Provenance("allowlist", manifest.allowlist())
		}
		report.Provenance(given.Game.Name+"Environment", given.Game.Environment.Name)
		found = append(found, a.holdEqual(key, factsOf(given, manifest)), a.holdFolders(given.Session))
	}
	return loaded, fault.Distinct(found...)
}

// CompareTests runs the tests on the parent and on the candidate. The verdict is
// a step of the run. The comparison is nil when the arms were refused or cannot
// be compared, and that is a step too.
func (a *Arms) CompareTests(ctx context.Context, expectFix []string, tests Tests) *report.Comparison {
	if a.prepare(ctx) != nil {
		return nil
	}
	var c *report.Comparison
	parent, candidate, err := a.runBoth(func(b *build) (outcome, error) { return a.run(ctx, b, tests) })
	phase := evidence.Preflight
	if err == nil {
		phase = evidence.Scenario
		c, err = compare(a.name, parent, candidate, expectFix, func(s evidence.StepResult) bool { return s.Test })
	}
	_ = run.In(ctx).Step(phase, compareStep, evidence.StepOptions{}, func() error { return err })
	return c
}

// runBoth runs the parent and the candidate. Its error says why they cannot be compared.
func (a *Arms) runBoth(run func(*build) (outcome, error)) (parent, candidate outcome, err error) {
	if parent.build, candidate.build = a.pair(); parent.build == candidate.build {
		return parent, candidate, fault.At("mod.arms", fault.New(fault.Refused, "a comparison needs two arms, and there is only %s", parent.Arm).
			WithFix("add an arm, or run this one from a script with vt.regression"))
	}
	for _, b := range a.builds {
		for _, o := range []*outcome{&parent, &candidate} {
			if o.build == b && err == nil {
				if *o, err = run(b); err == nil {
					err = o.failures(evidence.StepResult.Prevented)
				}
			}
		}
	}
	if err == nil && candidate.Passed && !candidate.loaded {
		err = fault.New(fault.Refused, "no test ran on a game that holds the build, so there is nothing to compare").
			WithFix("select a test that calls session.use for a session with the project's mod")
	}
	return parent, candidate, err
}
