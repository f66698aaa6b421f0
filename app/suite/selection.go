package suite

import (
	"os"
	"path/filepath"

	"vtlua/app"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/config/project"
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

// Roots are the paths in which test files are looked for.
func (s Selection) Roots() []string {
	if len(s.Paths) == 0 {
		return []string{"."}
	}
	return s.Paths
}

// Find lists the test files, and their one project's file if they have one.
func (s Selection) Find() (suite Suite, j app.Job, err error) {
	paths := s.Roots()
	for _, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return suite, j, fault.At(path, fault.New(fault.Usage, "does not exist").WithFix("name a test file, or a folder of them"))
		}
	}
	suite.Options = runner.Options{Filters: s.Filter, Tags: s.Tags, ExcludeTags: s.ExcludeTags, Session: s.Session}
	if suite.Files, err = runner.Discover(paths...); err != nil {
		return suite, j, err
	}
	j.ProjectFile = project.Find(paths[0])
	projects := map[string]string{}
	for i, file := range suite.Files {
		dir := filepath.Dir(file)
		if _, seen := projects[dir]; !seen {
			projects[dir] = project.Find(dir)
		}
		if i == 0 {
			j.ProjectFile = projects[dir]
		} else if projects[dir] != j.ProjectFile {
			return suite, j, fault.New(fault.Usage, "%s and %s belong to different projects", suite.Files[0], file).WithFix("run vtlua once for each %s", project.FileName)
		}
	}
	dir := files.Abs(filepath.Dir(j.ProjectFile))
	j.Name = filepath.Base(dir)
	return suite, j, nil
}

// Check refuses a selection that cannot hold a test.
func (s Selection) Check(suite Suite, p *project.Project) error {
	if len(suite.Files) == 0 {
		return fault.New(fault.Failed, "no test file was found").WithFix("name test files *_spec.lua or *_test.lua; vtlua init writes a first one")
	}
	return s.CheckSession(p)
}

// CheckSession refuses a --session that the project lacks.
func (s Selection) CheckSession(p *project.Project) error {
	if s.Session == "" || p == nil {
		return nil
	}
	if _, err := p.SessionName(s.Session); err != nil {
		return fault.At("--session", fault.New(fault.Usage, "%s", err))
	}
	return nil
}
