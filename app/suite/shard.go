package suite

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"vtlua/app"
	"vtlua/host/base/decode"
	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/build"
	"vtlua/host/config/project"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/lua/runner"
)

// MostShards is above what a CI matrix can have.
const MostShards = 1000

// shard is one part of a suite's files.
type shard struct {
	evidence.Shard
	all []string // the files of every part
}

// KeepShard narrows the suite to one part of its files, such as "2/4". The files are
// dealt out in the order of their paths within the project, which is the same on every machine.
func (s *Suite) KeepShard(part, projectFile string) error {
	number, of, _ := strings.Cut(part, "/")
	mine := &shard{all: s.Files}
	mine.Number, _ = strconv.Atoi(number)
	mine.Of, _ = strconv.Atoi(of)
	if mine.Number < 1 || mine.Number > mine.Of || mine.Of > MostShards {
		return fault.At("--shard", fault.New(fault.Usage, "%q is not one of up to %d parts, counted from 1", part, MostShards).WithFix("write 2/4 for the second of four"))
	}
	byName := map[string]string{}
	for _, file := range s.Files {
		byName[nameIn(files.Abs(filepath.Dir(projectFile)), file)] = file
	}
	sum := sha256.New()
	addText(sum, project.FileName, projectFile)
	s.Files = nil
	for i, name := range slices.Sorted(maps.Keys(byName)) {
		addText(sum, name, byName[name])
		if i%mine.Of == mine.Number-1 {
			s.Files = append(s.Files, byName[name])
		}
	}
	mine.Selection, mine.Files = selectionOf(s.Options), fmt.Sprintf("%x", sum.Sum(nil))
	s.shard, s.Options.SomeFiles = mine, true
	return nil
}

// addText hashes a file so that each system's checkout gives the same.
func addText(sum io.Writer, name, file string) {
	text, _ := decode.TextFile(file) // whatever needs the file reports it
	fmt.Fprintf(sum, "%q %q\n", name, strings.ReplaceAll(string(text), "\r\n", "\n"))
}

// noteMod records which mod the shard is about to test.
func (s *shard) noteMod(p *project.Project) {
	if p == nil || *p.Mod == "" {
		return
	}
	mod, sum := decode.Path(*p.Mod).In(p.Dir), sha256.New()
	parts, _ := files.List(mod, ".") // a boot reports what cannot be read
	for _, part := range parts {
		hash, _ := digest.SHA256(filepath.Join(mod, part))
		fmt.Fprintf(sum, "%q %s\n", part, hash)
		s.Mod = fmt.Sprintf("%x", sum.Sum(nil))
	}
	sum.Reset()
	sources := map[string]string{}
	for _, file := range build.ReadSources(p).Code() {
		sources[nameIn(files.Abs(p.Dir), file)] = file
	}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		addText(sum, name, sources[name])
		s.Sources = fmt.Sprintf("%x", sum.Sum(nil))
	}
}

// whole is the suite with the files of every shard.
func (s Suite) whole() Suite {
	if s.shard != nil {
		s.Files, s.shard = s.shard.all, nil
	}
	return s
}

// concludeShard records what this shard's files left unmatched. Where that may be
// a mistake, it looks at the other shards' files, so that a matrix fails even without a merge.
func (s Suite) concludeShard(ctx context.Context, a *app.App, ran []runner.File) {
	var names []string
	for _, file := range ran {
		if !file.Declared {
			return // its tests are unknown, and the run has failed
		}
		names = append(names, file.Tests...)
	}
	record, report := s.shard.Shard, run.In(ctx).Report
	record.Unmatched = s.Options.Unmatched(ctx, names)
	report.SetShard(record)
	if len(names) > 0 && len(record.Unmatched) == 0 {
		return
	}
	step := report.Begin(evidence.Scenario, SelectStep, evidence.StepOptions{})
	tests, unlisted := s.whole().List(a)
	var everywhere []string
	for _, test := range tests {
		everywhere = append(everywhere, test.Name)
	}
	switch unmatched := s.Options.Unmatched(ctx, everywhere); {
	case unlisted != nil:
		step.Skip("the other shards' tests cannot be listed, so vtlua merge judges the selection")
	case len(unmatched) > 0:
		_ = step.End(runner.SelectsNothing(unmatched))
	case len(tests) == 0:
		_ = step.End(fault.New(fault.Failed, "no shard has a test to run, and that is no pass").WithFix("check the paths and filters"))
	case len(names) == 0:
		step.Skip("the selected tests are all in other shards")
	default:
		step.Skip("some tags or filters select only tests of other shards")
	}
}
