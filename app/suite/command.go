package suite

import (
	"context"
	"fmt"
	"os"

	"vtlua/app"
	"vtlua/bindings"
	"vtlua/host/base/secret"
	"vtlua/host/run"
	"vtlua/host/run/report"
	"vtlua/lua/runner"
)

// Once runs the tests, and remembers which files failed. With hold, the first failure opens a prompt.
func (s Selection) Once(a *app.App, suite Suite, j app.Job, failed *FailedFiles, hold bool) error {
	// A script that is stuck never gives its outcomes, and its files stay unfinished.
	ran := make(chan func(), 1)
	if suite.shard != nil {
		j.Shard = &suite.shard.Shard
	}
	outcome := a.Perform(j, func(ctx context.Context, e *bindings.Env) error {
		if err := s.Check(suite.whole(), e.Project); err != nil {
			return err
		}
		if suite.Build {
			if err := suite.build(ctx, a); err != nil {
				return err
			}
		}
		if suite.shard != nil {
			suite.shard.noteMod(e.Project)
		}
		failed.Record(runner.Unfinished(suite.Files))
		if hold {
			suite.Options.Failed = holdAtFailure(a, e)
		}
		files, err := suite.Run(ctx, e)
		if suite.shard != nil && err == nil {
			suite.concludeShard(ctx, a, files)
		}
		ran <- func() {
			Blame(files, run.In(ctx).Report.Result())
			failed.Record(files)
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

// Print lists the tests, and runs none.
func (s Selection) Print(a *app.App, suite Suite, j app.Job) error {
	if err := a.LoadProject(j.ProjectFile); err != nil {
		return err
	}
	if err := s.Check(suite.whole(), a.Project); err != nil {
		return err
	}
	tests, err := suite.List(a)
	for _, test := range tests {
		fmt.Println(report.Sanitize(fmt.Sprintf("%s:%d: %s", test.File, test.Line, test.Name)))
	}
	return err
}

// List finds the selected tests. The files' bodies run, in a run whose evidence nobody keeps.
func (s Suite) List(a *app.App) ([]runner.Info, error) {
	scratch, err := os.MkdirTemp("", "vtlua-list-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	options := run.Options{Command: a.Name, Machine: a.Machine, Cleanup: a.Cleanup, Dry: true}
	options.Evidence.Dir, options.Evidence.Secrets = scratch, new(secret.Set)
	ctx, r, err := run.Start(a.Work, options)
	if err != nil {
		return nil, err
	}
	defer r.Finish(nil)
	v, lister := s.open(*bindings.NewEnv(r, a.Project), nil)
	defer v.Close()
	tests, err := lister.List(ctx, s.Files)
	for i, test := range tests {
		tests[i].Name = r.Secrets.Redact(test.Name)
	}
	return tests, err
}
