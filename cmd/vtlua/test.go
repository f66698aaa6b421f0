package main

import (
	"vtlua/app"
	"vtlua/app/suite"
	"vtlua/app/watch"
	"vtlua/host/base/fault"
)

type testCommand struct {
	suite.Selection
	List   bool   `xor:"mode" help:"List the selected tests, and run none."`
	Watch  bool   `xor:"mode" help:"Keep the game up, and rerun the tests that each save affects."`
	Hold   bool   `xor:"mode" help:"At the first failure, open a prompt in the game before any teardown."`
	Failed bool   `help:"Only the files that failed, or did not finish, when they last ran."`
	Build  bool   `help:"Run the project's build first; with --watch, also when a source file is saved."`
	Shard  string `placeholder:"N/M" help:"Only the Nth of M parts of the files, for a CI matrix. vtlua merge joins their results."`
	Bail   bool   `help:"Stop at the first failure."`
}

func (c testCommand) Run(a *app.App) error {
	tests, j, err := c.Find()
	if err != nil {
		return err
	}
	tests.Build = c.Build
	tests.Options.Bail, tests.Options.SomeFiles = c.Bail, c.Failed
	failed := suite.NewFailedFiles(j.ProjectFile, tests.Options)
	if c.Failed {
		if tests.Files, err = failed.Among(tests.Files); err != nil {
			return err
		}
	}
	if c.Shard != "" && (c.Watch || c.Failed) {
		return fault.New(fault.Usage, "--shard deals out the same files on every machine, and so goes with neither --watch nor --failed").WithFix("leave out one of them")
	} else if c.Shard != "" {
		if err := tests.KeepShard(c.Shard, j.ProjectFile); err != nil {
			return err
		}
	}
	switch {
	case c.Watch:
		return watch.Run(a, c.Selection, tests, j, failed)
	case c.Failed && len(tests.Files) == 0:
		return fault.New(fault.Failed, "nothing to rerun: none of these test files failed when it last ran").WithFix("run without --failed")
	case c.List:
		return c.Print(a, tests, j)
	}
	return c.Once(a, tests, j, failed, c.Hold)
}
