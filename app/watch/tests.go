package watch

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"vtlua/app/watch/changes"
	"vtlua/host/base/files"
	"vtlua/host/config/project"
	"vtlua/host/run/evidence"
	"vtlua/lua/runner"
	"vtlua/lua/vm"
)

const (
	// saveQuiet outlasts the steps of one save, and is part of the time to each verdict.
	saveQuiet = 70 * time.Millisecond
	// The same text written again this soon is the same save, as by a formatter.
	sameSave = time.Second
)

// tests knows the test files, what each loads, and how each last ended.
type tests struct {
	paths       []string
	projectFile string
	files       *changes.Watcher
	known       []string // the test files, in the order in which they run
	outcomes    map[string]outcome
	deleted     []string // as reports name them
	leftOut     error    // why some tests are not among those known
}

type outcome struct {
	runner.File
	run      string // its label
	executed bool
	// outdatedBy says what changed after the file last ran, if anything did.
	outdatedBy string
}

func (o outcome) passed() bool { return o.Finished && !o.Failed }

func newTests(paths []string, projectFile, output string) *tests {
	t := &tests{paths: absolute(paths...), projectFile: projectFile, outcomes: map[string]outcome{}}
	roots := slices.Clone(t.paths)
	if projectFile != "" {
		roots = append(roots, filepath.Dir(projectFile))
	}
	slices.Sort(roots)
	roots = slices.Compact(roots)
	t.files = changes.Watch(saveQuiet, func() (found []string) {
		for _, root := range roots {
			found = append(found, changes.Below(root, func(dir string) bool { return dir == output || runner.IsSkipped(dir) })...)
		}
		return slices.DeleteFunc(found, func(path string) bool {
			return !strings.EqualFold(filepath.Ext(path), ".lua") && !slices.Contains(roots, path)
		})
	})
	t.discover()
	return t
}

func absolute(paths ...string) []string {
	full := make([]string, len(paths))
	for i, path := range paths {
		full[i] = files.Abs(path)
	}
	return full
}

// discover lists the test files anew, and forgets those that are gone.
func (t *tests) discover() {
	present := map[string]bool{}
	t.known = nil
	var found []string
	found, t.leftOut = runner.Discover(slices.DeleteFunc(slices.Clone(t.paths), func(path string) bool {
		return !files.Exists(path) // a path that is gone holds no test
	})...)
	for _, file := range found {
		if project.Find(filepath.Dir(file)) == t.projectFile {
			present[file], t.known = true, append(t.known, file)
		}
	}
	for path := range t.outcomes {
		if !present[path] {
			delete(t.outcomes, path)
			t.deleted = append(t.deleted, vm.ChunkName(path))
		}
	}
}

// take returns the Lua files that were saved since the last call, and the test
// files that they affect.
func (t *tests) take() (affected, saved []string) {
	before, now := t.files.Compare()
	changed, added, removed := map[string]bool{}, false, false
	for path, file := range now {
		old, existed := before[path]
		if added = added || !existed; file.Sum != old.Sum || file.Time.Sub(old.Time).Abs() > sameSave {
			changed[path] = true
		}
	}
	for path := range before {
		if _, exists := now[path]; !exists {
			changed[path], removed = true, true
		}
	}
	if t.files.Take(); len(changed) == 0 {
		return nil, nil
	}
	if added || removed {
		t.discover()
	}
	// A new file that is no test may be the module that a failing one lacked.
	module := false
	for path := range changed {
		_, existed := before[path]
		module = module || !existed && !runner.IsTestFile(path)
	}
	for _, path := range t.known {
		o, ran := t.outcomes[path]
		if changed[path] || module && ran && !o.passed() || slices.ContainsFunc(o.Requires, func(loaded string) bool { return changed[loaded] }) {
			affected = append(affected, path)
		}
	}
	return affected, slices.Sorted(maps.Keys(changed))
}

// takeAll returns every test file, which answers all saves so far.
func (t *tests) takeAll() []string {
	t.files.Refresh()
	t.files.Take()
	t.discover()
	return t.known
}

func (t *tests) takeDeleted() (names []string) {
	names, t.deleted = t.deleted, nil
	return names
}

func (t *tests) failing() []string {
	return slices.DeleteFunc(slices.Clone(t.known), func(path string) bool {
		o, ran := t.outcomes[path]
		return !ran || o.passed()
	})
}

// note records how a run's files stand, and returns those of which it is the
// latest run. result is nil before the tests.
func (t *tests) note(r *rerun, result *evidence.Result) (latest []runner.File) {
	executed := map[string]bool{}
	if result != nil {
		for _, step := range result.Steps {
			executed[step.File] = executed[step.File] || !step.Skipped
		}
	}
	for _, file := range r.files {
		old := t.outcomes[file.Path]
		if result != nil && old.run != r.label {
			continue
		}
		o := outcome{File: file, run: r.label, executed: executed[vm.ChunkName(file.Path)]}
		if !o.passed() { // it may have stopped before it loaded all that it needs
			o.Requires = slices.Compact(slices.Sorted(slices.Values(slices.Concat(o.Requires, old.Requires))))
		}
		t.outcomes[file.Path], latest = o, append(latest, file)
	}
	return latest
}

// adopt follows what the files loaded, wherever it lies.
func (t *tests) adopt(files []runner.File, since time.Time) {
	for _, file := range files {
		t.files.Adopt(file.Requires, since)
	}
}
