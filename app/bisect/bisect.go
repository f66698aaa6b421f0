// Package bisect is `vtlua bisect`: it finds the other mods with which a project's
// tests, or the smoke test, fail. Package search chooses what each boot loads.
package bisect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"vtlua/app"
	"vtlua/app/bisect/search"
	"vtlua/app/smoke"
	"vtlua/app/suite"
	"vtlua/bindings"
	"vtlua/host/base/fault"
	"vtlua/host/config/project"
	"vtlua/host/config/spec"
	"vtlua/host/machine"
	"vtlua/host/machine/modmanager"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/host/run/report"
	"vtlua/host/session"
)

// Order is what the command line says.
type Order struct {
	suite.Selection
	With   []string
	Server bool
}

func (c Order) selectsTests() bool {
	return c.Session != "" || len(c.Paths)+len(c.Filter)+len(c.Tags)+len(c.ExcludeTags) > 0
}

// bisection is one search.
type bisection struct {
	app   *app.App
	env   *bindings.Env
	tests *suite.Suite // nil for the smoke test
	pack  *pack

	wanted failure
	boots  []boot
	reruns search.Reruns
}

// Run is the command.
func Run(a *app.App, c Order) error {
	b, j := &bisection{app: a}, app.Job{Name: "bisect", ProjectFile: project.Find(".")}
	switch {
	case a.Profile == "" && len(c.With) == 0:
		return fault.New(fault.Usage, "there are no other mods to search").WithFix("pass --profile NAME, or --with MOD for each of them")
	case c.selectsTests() && c.Server:
		return fault.New(fault.Usage, "--server goes with the smoke test, and tests name their own sessions").WithFix("leave it out")
	case c.selectsTests():
		tests, job, err := c.Find()
		if err != nil {
			return err
		} else if job.ProjectFile == "" {
			return project.Missing()
		}
		b.tests, j.ProjectFile = &tests, job.ProjectFile
	}
	view := &report.TriesView{Answer: answerFile}
	j.Observe = func(r *evidence.Report) { view.Observe(a.Terminal, r) }
	return a.Perform(j, func(ctx context.Context, e *bindings.Env) error {
		b.env = e
		options := evidence.StepOptions{Title: "Listing the mods"}
		if run.In(ctx).Step(evidence.Preflight, "list the mods", options, func() error { return b.prepare(ctx, c) }) != nil {
			return nil // the step holds it
		}
		return b.search(ctx)
	})
}

// prepare gives the project the other mods, and copies them all, so that an update cannot reach a later boot.
func (b *bisection) prepare(ctx context.Context, c Order) error {
	own := b.app.Project
	sessions, err := b.addOthers(ctx, c)
	if err != nil {
		return err
	}
	m, err := run.In(ctx).Run.Machine()
	if err != nil {
		return err
	}
	var all, listed []*spec.Game
	for _, name := range sessions {
		s, err := b.app.Project.Spec(m, name)
		if err != nil {
			return err
		}
		if b.app.InPlace || slices.ContainsFunc(s.Games, func(g *spec.Game) bool { return !g.Disposable() }) {
			return fault.New(fault.Usage, "the session %s is attached or runs in place, so vtlua cannot choose its mods", name).
				WithFix("leave out --in-place, or select the tests of another session with --session")
		}
		if problems, _ := session.Check(ctx, m, s, false); problems != nil {
			return problems
		}
		if err := b.env.Games.Inputs.Copy(ctx, s); err != nil {
			return err
		}
		all = append(all, s.Games...)
	}
	if own != nil {
		for _, name := range own.SessionNames() {
			s, _ := own.Spec(m, name) // what it lacks, the profile has supplied
			listed = append(listed, s.Games...)
		}
	}
	if b.pack = readPack(ctx, all, listed); len(b.pack.mods) == 0 {
		return fault.New(fault.Usage, "there are no other mods to search: your mod and the project need them all").WithFix("pass the player's --profile, or more of --with")
	}
	return fault.Ended(ctx)
}

// addOthers returns the sessions that will boot.
func (b *bisection) addOthers(ctx context.Context, c Order) (sessions []string, err error) {
	a, report := b.app, run.In(ctx).Report
	if b.tests == nil {
		return []string{project.SmokeSession}, smoke.Order{With: c.With, Server: c.Server}.Prepare(report, a, b.env)
	}
	if err := c.Check(*b.tests, a.Project); err != nil {
		return nil, fault.New(fault.Usage, "%s", err)
	}
	tests, err := b.tests.List(a)
	if err != nil {
		return nil, err
	}
	for _, test := range tests {
		if test.Session != "" && !slices.Contains(sessions, test.Session) {
			sessions = append(sessions, test.Session)
		}
	}
	if len(sessions) == 0 {
		return nil, fault.New(fault.Usage, "no selected test uses a game").WithFix("select a test that calls session.use")
	}
	var profile *modmanager.Profile
	if a.Profile != "" {
		m, err := a.Machine()
		if err == nil {
			profile, err = modmanager.Find(m, a.Profile)
		}
		if err != nil {
			return nil, err
		}
	}
	if a.Project, err = a.Project.WithOthers(ctx, c.With, profile, report.Warn); err == nil {
		b.env.SetProject(a.Project)
	}
	return sessions, err
}

func (b *bisection) search(ctx context.Context) error {
	all := b.pack.all()
	b.say("boot 1: all %s", fault.Count(len(all), "other mod"))
	first, err := b.boot(ctx, all)
	if err == nil {
		err = refusal(first)
	}
	switch {
	case err != nil:
		return b.conclude(ctx, search.Result{Verdict: search.Stopped, Progress: search.Progress{Failing: all, Suspects: all}}, err)
	case first.Passed:
		b.note(all, first, []search.Outcome{search.Passes})
		return b.conclude(ctx, search.Result{Verdict: passes}, nil)
	}
	b.wanted = chooseFailure(first, b.pack.ownGUIDs)
	b.judge(all, first)
	b.say("  looking for the cause of: %s\n  one mod takes at most %d boots, and two together %d",
		b.wanted.Text, search.MostTries(len(all), 1), search.MostTries(len(all), 2))
	if b.tests != nil { // the other sessions would each cost a boot
		b.tests.Options.Session = cmp.Or(b.wanted.session, b.tests.Options.Session)
	}
	result, err := search.Run(search.Pack{Needs: b.pack.needs, Suspicion: b.suspicion(first), Reruns: &b.reruns,
		Try: func(mods search.Set, so search.Progress) (search.Outcome, error) {
			b.announce(mods, so)
			result, err := b.boot(ctx, mods)
			if err != nil {
				return search.Unknown, err
			}
			return b.judge(mods, result), nil
		}})
	return b.conclude(ctx, result, err)
}

// judge gives the outcome of a boot, which is that of the test's first run in it.
func (b *bisection) judge(mods search.Set, result *evidence.Result) search.Outcome {
	var outcomes []search.Outcome
	for _, one := range splitRuns(result) {
		outcomes = append(outcomes, b.wanted.in(one))
	}
	b.reruns.Note(outcomes)
	b.note(mods, result, outcomes)
	return outcomes[0]
}

// boot runs the tests with these of the other mods, in a report of its own.
func (b *bisection) boot(ctx context.Context, mods search.Set) (*evidence.Result, error) {
	if err := fault.Ended(ctx); err != nil {
		return nil, err
	}
	name := fmt.Sprint("boot-", len(b.boots)+1)
	result, err := b.env.Games.Nest(ctx, name, "bisect "+name, func(ctx context.Context) error {
		e := *b.env
		e.Current = &session.Current{Games: e.Games, Describe: func(m *machine.Machine, name string) (*spec.Session, error) {
			s, err := e.Project.Spec(m, name)
			b.pack.keepOnly(mods, s)
			return s, err
		}}
		if b.tests == nil {
			return smoke.Try(ctx, &e)
		}
		defer e.Current.Release(ctx)
		b.tests.Options.Again = b.again(e.Current)
		_, err := b.tests.Run(ctx, &e)
		return err
	})
	if err = cmp.Or(err, fault.Ended(ctx)); err != nil {
		return nil, err
	}
	return result, stepErrors(result, func(s evidence.StepResult) bool {
		return s.Phase == evidence.Cleanup && s.Untrustworthy() && !s.Kind.Fatal()
	})
}

// refusal is what kept the mods from being tried. A start that a log line ended,
// and a plugin that did not load, are failures like any other.
func refusal(result *evidence.Result) error {
	if slices.ContainsFunc(result.Findings, func(f evidence.Finding) bool { return f.Failed }) {
		return nil
	}
	return stepErrors(result, func(s evidence.StepResult) bool { return s.Prevented() && s.Kind != fault.Pins })
}

func stepErrors(result *evidence.Result, counts func(evidence.StepResult) bool) (all error) {
	for _, failure := range result.Failures() {
		if step := failure[0]; counts(*step) {
			all = errors.Join(all, fault.At(step.Heading(), fault.New(step.Kind, "%s", step.Error)))
		}
	}
	return all
}
