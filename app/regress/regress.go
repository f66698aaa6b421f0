// Package regress is `vtlua regress`: a project's tests on two builds of its mod.
package regress

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"

	"vtlua/app"
	"vtlua/app/suite"
	"vtlua/bindings"
	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/compare"
	"vtlua/host/config/project"
	"vtlua/host/config/valheimtesting"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/host/run/report"
	"vtlua/host/session"
)

// Order is what the command line says.
type Order struct {
	suite.Selection
	Parent, ParentRev, Candidate string
	Inputs, Environment          string
	ExpectFix                    []string
	Repeatability                bool
}

func (c Order) checkFlags(j app.Job) error {
	const fix = "pass --parent-rev REV, --parent A.dll, or --inputs regression.json"
	switch {
	case c.Inputs != "" && c.Parent+c.ParentRev+c.Candidate != "":
		return fault.New(fault.Usage, "--inputs names the builds itself").WithFix(fix)
	case c.Inputs != "":
		return nil
	case c.Parent != "" && c.ParentRev != "":
		return fault.New(fault.Usage, "--parent and --parent-rev both name the parent").WithFix(fix)
	case c.Parent == "" && c.ParentRev == "":
		return fault.New(fault.Usage, "a regression needs two builds").WithFix(fix)
	case c.Environment != "":
		return fault.New(fault.Usage, "--environment goes with --inputs").WithFix("leave it out, or pass --game DIR")
	case j.ProjectFile == "":
		return project.Missing()
	}
	return nil
}

// Run is the command.
func Run(a *app.App, c Order) error {
	tests, j, err := c.Find()
	if err == nil {
		err = c.checkFlags(j)
	}
	if err != nil {
		return err
	}
	view := new(report.ComparisonView)
	j.Observe = func(r *evidence.Report) { view.Observe(a.Terminal, r) }
	defer view.Close()
	return a.Perform(j, func(ctx context.Context, e *bindings.Env) error {
		var arms *compare.Arms
		var sessions []string
		err := run.In(ctx).Step(evidence.Preflight, "find the tests and the arms", evidence.StepOptions{}, func() (err error) {
			arms, sessions, err = c.read(ctx, a, e, &tests)
			return err
		})
		if err == nil && arms == nil {
			arms, err = c.projectArms(ctx, a, e, compare.Builds{Name: j.Name, Sessions: sessions})
		}
		if err != nil {
			return nil // the step holds it
		}
		view.Show(arms.CompareTests(ctx, c.ExpectFix, func(ctx context.Context, arm string, describe session.Describe) (map[string]string, error) {
			fmt.Fprintln(a.Terminal, "running the tests on the arm", arm)
			own, sources := *e, map[string]string{}
			own.Current = &session.Current{Games: e.Games, Describe: describe}
			own.Loaded = func(name string, text []byte) { sources[name] = fmt.Sprintf("%x", sha256.Sum256(text)) }
			_, err := tests.Run(ctx, &own)
			own.Current.Release(ctx)
			return sources, err
		}))
		return nil
	})
}

// read reads the tests before any build or boot, so that a mistake costs neither. It gives
// the arms of pinned inputs, or else the sessions that the tests use.
func (c Order) read(ctx context.Context, a *app.App, e *bindings.Env, selected *suite.Suite) (*compare.Arms, []string, error) {
	if err := c.Check(*selected, e.Project); err != nil {
		return nil, nil, fault.New(fault.Usage, "%s", err)
	}
	var inputs *valheimtesting.Regression
	if c.Inputs != "" {
		var err error
		if inputs, err = c.readInputs(a, e, selected); err != nil {
			return nil, nil, err
		}
	}
	tests, err := selected.List(a)
	if fault.Is(err, fault.Syntax) {
		return nil, nil, err
	}
	var names, sessions []string
	for _, test := range tests {
		if names = append(names, test.Name); test.Session != "" && !slices.Contains(sessions, test.Session) {
			sessions = append(sessions, test.Session)
		}
	}
	if err == nil { // else the list may lack tests, and each arm will have that error itself
		if _, err := compare.MatchFixes(names, c.ExpectFix); err != nil {
			return nil, nil, fault.At("--expect-fix", err)
		}
	}
	if inputs != nil {
		return compare.OfInputs(ctx, e.Games, inputs, e.Project), nil, nil
	}
	return nil, sessions, nil
}

// readInputs also narrows the suite to the session that the inputs stand in for.
func (c Order) readInputs(a *app.App, e *bindings.Env, selected *suite.Suite) (*valheimtesting.Regression, error) {
	inputs, err := valheimtesting.ReadRegression(c.Inputs, c.Repeatability)
	if err != nil {
		return nil, err
	}
	if inputs.Environment = c.Environment; a.Project == nil {
		if a.Project, err = project.Read(filepath.Dir(c.Inputs), decode.Object{{Key: "mod", Value: false}}); err != nil {
			return nil, err
		}
		e.SetProject(a.Project)
	}
	hosted, err := compare.HostedSession(a.Project, c.Session)
	if len(a.Project.Sessions) > 1 {
		selected.Options.Session = hosted
	}
	return inputs, err
}
