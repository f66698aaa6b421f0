package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"vtlua/bindings"
	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/config/project"
	"vtlua/host/regression"
	"vtlua/host/run/evidence"
	"vtlua/host/run/report"
)

type regressCommand struct {
	Selection
	Parent        string   `placeholder:"MOD" help:"The build before the change: a DLL, or a folder with its assets."`
	Candidate     string   `placeholder:"MOD" help:"The build with the change."`
	Inputs        string   `placeholder:"FILE" help:"A regression.json that pins both builds and all else, in place of --parent and --candidate."`
	Environment   string   `placeholder:"NAME" help:"With --inputs, the client environment of environments.json (default: the first)."`
	ExpectFix     []string `placeholder:"TEST" sep:"none" help:"A test, by its name or a part of it, that the parent must fail and the candidate pass."`
	Repeatability bool     `help:"Allow one build in both arms, which must then give one result."`
}

func (c regressCommand) checkFlags(j job) error {
	const fix = "pass --parent A.dll --candidate B.dll, or --inputs regression.json"
	switch {
	case c.Inputs != "" && (c.Parent != "" || c.Candidate != ""):
		return fault.New(fault.Usage, "--inputs names the builds itself").WithFix(fix)
	case c.Inputs != "":
		return nil
	case c.Parent == "" || c.Candidate == "":
		return fault.New(fault.Usage, "a regression needs two builds").WithFix(fix)
	case c.Environment != "":
		return fault.New(fault.Usage, "--environment goes with --inputs").WithFix("leave it out, or pass --game DIR")
	case j.projectFile == "":
		return project.Missing()
	}
	return nil
}

func (c regressCommand) Run(a *app) error {
	suite, j, err := c.find()
	if err == nil {
		err = c.checkFlags(j)
	}
	if err != nil {
		return err
	}
	view := new(report.ComparisonView)
	j.observe = func(r *evidence.Report) { view.Observe(a.terminal, r) }
	defer view.Close()
	return a.perform(j, func(e *bindings.Env) error {
		var arms *regression.Regression
		err := e.Run.Step(evidence.Preflight, "find the tests and the arms", evidence.StepOptions{}, func() (err error) {
			arms, err = c.arms(a, e, &suite, j.name)
			return err
		})
		if err != nil {
			return nil // the step holds it
		}
		e.Loaded = arms.Loaded
		view.Show(arms.CompareTests(a.work, e.Booter, c.ExpectFix, func(arm string) error {
			fmt.Fprintln(a.terminal, "running the tests on the arm", arm)
			_, err := e.RunTests(a.work, suite)
			return err
		}))
		return nil
	})
}

// arms reads the tests before any game boots, so that a mistake costs no boot.
func (c regressCommand) arms(a *app, e *bindings.Env, suite *bindings.Suite, name string) (*regression.Regression, error) {
	if err := c.check(*suite, e.Project); err != nil {
		return nil, fault.New(fault.Usage, "%s", err)
	}
	var inputs *regression.Inputs
	if c.Inputs != "" {
		var err error
		if inputs, err = c.readInputs(a, e, suite); err != nil {
			return nil, err
		}
	}
	tests, err := a.listTests(*suite)
	if fault.Is(err, fault.Syntax) {
		return nil, err
	}
	var names, sessions []string
	for _, test := range tests {
		if names = append(names, test.Name); test.Session != "" && !slices.Contains(sessions, test.Session) {
			sessions = append(sessions, test.Session)
		}
	}
	if err == nil { // else the list may lack tests, and each arm will have that error itself
		if _, err := regression.MatchFixes(names, c.ExpectFix); err != nil {
			return nil, fault.At("--expect-fix", err)
		}
	}
	if inputs != nil {
		return regression.New(e.Games, inputs, e.Project), nil
	}
	return regression.OfProject(e.Games, e.Project,
		regression.Builds{Name: name, Parent: c.Parent, Candidate: c.Candidate, Repeatability: c.Repeatability, Sessions: sessions})
}

// readInputs also narrows the suite to the session that the inputs stand in for.
func (c regressCommand) readInputs(a *app, e *bindings.Env, suite *bindings.Suite) (*regression.Inputs, error) {
	read := regression.Read
	if c.Repeatability {
		read = regression.ReadRepeatable
	}
	inputs, err := read(c.Inputs)
	if err != nil {
		return nil, err
	}
	if inputs.Environment = c.Environment; a.project == nil {
		if a.project, err = project.Read(filepath.Dir(c.Inputs), decode.Object{{Key: "mod", Value: false}}); err != nil {
			return nil, err
		}
		e.Project, e.Booter.Project = a.project, a.project
	}
	hosted, err := regression.HostedSession(a.project, c.Session)
	if len(a.project.Sessions) > 1 {
		suite.Options.Session = hosted
	}
	return inputs, err
}
