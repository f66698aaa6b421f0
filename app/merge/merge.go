// Package merge makes one result of the shards of a run.
package merge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"vtlua/app"
	"vtlua/app/suite"
	"vtlua/bindings"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/config/project"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/lua/runner"
)

// Run merges the shards in dirs, each of which is a shard's output folder or holds some.
// Whatever is wrong with them is a failed step, so that there is a report to read.
func Run(a *app.App, dirs []string) error {
	found, problems := read(dirs)
	job := app.Job{Name: "merged shards"}
	for _, shard := range found {
		if job.Name = shard.Name; files.Inside(cmp.Or(a.Output, "."), shard.Dir) {
			return fault.At("--output", fault.New(fault.Usage, "lies inside the shard %s, which is copied into it", shard.Dir).WithFix("give a folder outside the shards"))
		}
	}
	shards, mismatches := fitting(found)
	return a.Perform(job, func(ctx context.Context, _ *bindings.Env) error {
		report := run.In(ctx).Report
		for _, shard := range shards {
			if err := cmp.Or(fault.Ended(ctx), include(report, shard)); err != nil {
				return err
			}
			if first := shards[0]; buildsDiffer(first, shard) { // as it has with every build that holds its time
				report.Warn(fault.New(fault.Invalid, "shard %d/%d has another build of the mod than shard %d/%[2]d, from the same sources", shard.Shard.Number, shard.Shard.Of, first.Shard.Number).
					WithFix("build once, and give each shard that build"))
			}
		}
		// Neither is recorded unless it fails: a step that passed would count as an executed one.
		if err := errors.Join(problems, mismatches); err != nil {
			_ = report.Begin(evidence.Scenario, "gather the shards", evidence.StepOptions{Title: "Gathering the shards"}).End(err)
		} else if err := runner.SelectsNothing(unmatchedByAll(shards)); err != nil {
			_ = report.Begin(evidence.Scenario, suite.SelectStep, evidence.StepOptions{}).End(err)
		}
		return nil
	})
}

func read(dirs []string) (shards []*evidence.Result, _ error) {
	var problems []error
	hasResult := func(dir string) bool { return files.Exists(filepath.Join(dir, evidence.ResultFile)) }
	for _, dir := range dirs {
		outputs := []string{dir}
		if !hasResult(dir) { // a CI unpacks each artifact into a folder of its own, and no shell of Windows expands a *
			entries, _ := os.ReadDir(dir) // then it holds none
			outputs = nil
			for _, entry := range entries {
				if inner := filepath.Join(dir, entry.Name()); hasResult(inner) {
					outputs = append(outputs, inner)
				}
			}
		}
		if len(outputs) == 0 {
			problems = append(problems, fault.At(dir, fault.New(fault.Failed, "holds no %s, nor does a folder in it", evidence.ResultFile).WithFix("name the --output folder of each shard")))
		}
		for _, output := range outputs {
			switch result, err := evidence.Read(output); {
			case err != nil:
				problems = append(problems, err)
			case result.Shard == nil || result.Shard.Number < 1 || result.Shard.Number > result.Shard.Of || result.Shard.Of > suite.MostShards:
				problems = append(problems, fault.At(output, fault.New(fault.Failed, "is not the output of a shard").WithFix("merge only what vtlua test --shard wrote")))
			default:
				shards = append(shards, result)
			}
		}
	}
	return shards, errors.Join(problems...)
}

// fitting keeps one of each shard of the first one's run, in their order.
func fitting(found []*evidence.Result) (shards []*evidence.Result, _ error) {
	if len(found) == 0 {
		return nil, nil
	}
	var problems []error
	first, seen := found[0], map[int]*evidence.Result{}
	for _, one := range found {
		fail := func(fix, format string, args ...any) {
			problems = append(problems, fault.At(one.Dir, fault.New(fault.Failed, format, args...).WithFix("%s", fix)))
		}
		name := fmt.Sprintf("shard %d/%d", one.Shard.Number, one.Shard.Of)
		if differs := difference(first, one); differs != "" {
			fail("run every shard with the same command line, on the same commit", "%s belongs to another run than %s: %s", name, first.Dir, differs)
			continue
		}
		if twin := seen[one.Shard.Number]; twin != nil {
			fail("name one of them", "%s is also in %s", name, twin.Dir)
			continue
		}
		seen[one.Shard.Number], shards = one, append(shards, one)
		if !one.Finished {
			fail("run that shard again", "%s did not finish", name)
		} else if !one.Passed && len(one.Failures()) == 0 {
			fail("run that shard again", "%s did not pass, and names no failed step", name)
		}
	}
	var missing []string
	for n := 1; n <= first.Shard.Of; n++ {
		if seen[n] == nil {
			missing = append(missing, strconv.Itoa(n))
		}
	}
	if len(missing) > 0 {
		problems = append(problems, fault.New(fault.Failed, "of %d shards, these are missing: %s", first.Shard.Of, strings.Join(missing, ", ")).
			WithFix("keep each shard's output also when its job fails, and name them all"))
	}
	slices.SortFunc(shards, func(a, b *evidence.Result) int { return a.Shard.Number - b.Shard.Number })
	return shards, errors.Join(problems...)
}

func difference(a, b *evidence.Result) string {
	switch {
	case a.Shard.Of != b.Shard.Of:
		return fmt.Sprintf("that one has %d shards", a.Shard.Of)
	case a.Shard.Selection != b.Shard.Selection:
		return fmt.Sprintf("it selects %s, and that one %s", cmp.Or(b.Shard.Selection, "every test"), cmp.Or(a.Shard.Selection, "every test"))
	case a.Shard.Files != b.Shard.Files:
		return "their test files differ, or their " + project.FileName
	case buildsDiffer(a, b) && (a.Shard.Sources != b.Shard.Sources || a.Shard.Sources == ""):
		return "their builds of the mod differ"
	case a.Machine != b.Machine:
		return "only one of them was simulated"
	}
	return ""
}

func buildsDiffer(a, b *evidence.Result) bool {
	return a.Shard.Mod != b.Shard.Mod && a.Shard.Mod != "" && b.Shard.Mod != ""
}

func unmatchedByAll(shards []*evidence.Result) []string {
	unmatched := slices.Clone(shards[0].Shard.Unmatched)
	for _, shard := range shards {
		unmatched = slices.DeleteFunc(unmatched, func(one string) bool { return !slices.Contains(shard.Shard.Unmatched, one) })
	}
	return unmatched
}

// include copies a shard's evidence, so that the merged folder can be moved by itself.
func include(report *evidence.Report, shard *evidence.Result) error {
	folder := report.Reserve(fmt.Sprint("shard-", shard.Shard.Number))
	if err := os.CopyFS(folder, os.DirFS(shard.Dir)); err != nil {
		return fault.At(shard.Dir, fault.New(fault.Failed, "cannot be copied: %w", err).WithFix("free some disk space, or give --output another folder"))
	}
	report.Include(shard, filepath.Base(folder))
	for _, warning := range shard.Warnings {
		report.Warn(&fault.Error{Where: warning.Where, Message: warning.Text, Fix: warning.Fix})
	}
	return nil
}
