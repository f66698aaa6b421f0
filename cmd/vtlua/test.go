package main

import (
	"fmt"
	"os"
	"path/filepath"

	"vtlua/bindings"
	"vtlua/host/base/fault"
	"vtlua/host/base/secret"
	"vtlua/host/config/project"
	"vtlua/host/run"
	"vtlua/host/run/report"
	"vtlua/lua/runner"
)

// Selection says which tests run.
type Selection struct {
	Paths       []string `arg:"" optional:"" name:"path" help:"Test files, or folders of them (default: this folder)."`
	Session     string   `placeholder:"NAME" help:"Only the tests that use this session."`
	Filter      []string `placeholder:"PATTERN" sep:"none" help:"Only the tests whose full name holds this text or Lua pattern."`
	Tags        []string `placeholder:"TAG" help:"Only the tests with one of these #tags."`
	ExcludeTags []string `placeholder:"TAG" help:"No test with one of these #tags."`
}

func (s Selection) paths() []string {
	if len(s.Paths) == 0 {
		return []string{"."}
	}
	return s.Paths
}

// find lists the test files, and their one project's file if they have one.
func (s Selection) find() (suite bindings.Suite, j job, err error) {
	paths := s.paths()
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return suite, j, fault.At(path, fault.New(fault.Usage, "does not exist").WithFix("name a test file, or a folder of them"))
		}
	}
	suite.Options = runner.Options{Filters: s.Filter, Tags: s.Tags, ExcludeTags: s.ExcludeTags, Session: s.Session}
	if suite.Files, err = runner.Discover(paths...); err != nil {
		return suite, j, err
	}
	j.projectFile = project.Find(paths[0])
	projects := map[string]string{}
	for i, file := range suite.Files {
		dir := filepath.Dir(file)
		if _, seen := projects[dir]; !seen {
			projects[dir] = project.Find(dir)
		}
		if i == 0 {
			j.projectFile = projects[dir]
		} else if projects[dir] != j.projectFile {
			return suite, j, fault.New(fault.Usage, "%s and %s belong to different projects", suite.Files[0], file).WithFix("run vtlua once for each %s", project.FileName)
		}
	}
	dir, _ := filepath.Abs(filepath.Dir(j.projectFile)) // a name is all that it gives
	j.name = filepath.Base(dir)
	return suite, j, nil
}

// check refuses a selection that cannot hold a test.
func (s Selection) check(suite bindings.Suite, p *project.Project) error {
	if len(suite.Files) == 0 {
		return fault.New(fault.Failed, "no test file was found").WithFix("name test files *_spec.lua or *_test.lua; vtlua init writes a first one")
	}
	return s.checkSession(p)
}

func (s Selection) checkSession(p *project.Project) error {
	if s.Session == "" || p == nil {
		return nil
	}
	if _, err := p.SessionName(s.Session); err != nil {
		return fault.At("--session", fault.New(fault.Usage, "%s", err))
	}
	return nil
}

type testCommand struct {
	Selection
	List   bool `xor:"mode" help:"List the selected tests, and run none."`
	Watch  bool `xor:"mode" help:"Keep the game up, and rerun the tests that each save affects."`
	Hold   bool `xor:"mode" help:"At the first failure, open a prompt in the game before any teardown."`
	Failed bool `help:"Only the files that failed, or did not finish, when they last ran."`
	Bail   bool `help:"Stop at the first failure."`
}

func (c testCommand) Run(a *app) error {
	suite, j, err := c.find()
	if err != nil {
		return err
	}
	suite.Options.Bail, suite.Options.SomeFiles = c.Bail, c.Failed
	failed := newFailedFiles(j.projectFile, suite.Options)
	if c.Failed {
		if suite.Files, err = failed.among(suite.Files); err != nil {
			return err
		}
	}
	switch {
	case c.Watch:
		return c.watch(a, suite, j, failed)
	case c.Failed && len(suite.Files) == 0:
		return fault.New(fault.Failed, "nothing to rerun: none of these test files failed when it last ran").WithFix("run without --failed")
	case c.List:
		return c.list(a, suite, j)
	}
	return c.once(a, suite, j, failed)
}

func (c testCommand) once(a *app, suite bindings.Suite, j job, failed *failedFiles) error {
	// A script that is stuck never gives its outcomes, and its files stay unfinished.
	ran := make(chan func(), 1)
	outcome := a.perform(j, func(e *bindings.Env) error {
		if err := c.check(suite, e.Project); err != nil {
			return err
		}
		failed.record(runner.Unfinished(suite.Files))
		if c.Hold {
			suite.Options.Failed = a.hold(e)
		}
		files, err := e.RunTests(a.work, suite)
		ran <- func() {
			bindings.Blame(files, e.Run.Report().Result())
			failed.record(files)
		}
		return err
	})
	select {
	case record := <-ran:
		record()
	default:
	}
	return outcome
}

func (c testCommand) list(a *app, suite bindings.Suite, j job) error {
	if err := a.loadProject(j.projectFile); err != nil {
		return err
	}
	if err := c.check(suite, a.project); err != nil {
		return err
	}
	tests, err := a.listTests(suite)
	for _, test := range tests {
		fmt.Println(report.Sanitize(fmt.Sprintf("%s:%d: %s", test.File, test.Line, test.Name)))
	}
	return err
}

// listTests reads the files in a run whose evidence nobody keeps.
func (a *app) listTests(suite bindings.Suite) ([]runner.Info, error) {
	scratch, err := os.MkdirTemp("", "vtlua-list-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	options := run.Options{Command: a.name, Machine: a.machine, Cleanup: a.cleanup, Dry: true}
	options.Evidence.Dir, options.Evidence.Secrets = scratch, new(secret.Set)
	r, err := run.Start(options)
	if err != nil {
		return nil, err
	}
	defer r.Finish(nil)
	tests, err := bindings.NewEnv(r, a.project).ListTests(a.work, suite)
	for i, test := range tests {
		tests[i].Name = r.Secrets.Redact(test.Name)
	}
	return tests, err
}
