package watch

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"vtlua/app/watch/changes"
	"vtlua/bindings"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/machine"
	"vtlua/host/machine/modmanager"
	"vtlua/lua/vm"
)

// buildQuiet outlasts the gaps between the files that one build writes.
const buildQuiet = 400 * time.Millisecond

// everySession stands for all sessions where one is named.
const everySession = ""

// inputs knows the files that a boot reads.
type inputs struct {
	projectFile, output string
	roots               map[string][]string // a file or folder → the sessions that load it
	files               *changes.Watcher
}

func newInputs(projectFile, output string) *inputs {
	in := &inputs{projectFile: projectFile, output: output, roots: map[string][]string{}}
	if projectFile != "" {
		in.roots[projectFile] = []string{everySession}
	}
	in.files = changes.Watch(buildQuiet, in.list)
	return in
}

func (in *inputs) list() (paths []string) {
	for root := range in.roots {
		paths = append(paths, changes.Below(root, func(dir string) bool { return dir == in.output || strings.HasPrefix(filepath.Base(dir), ".") })...)
	}
	return paths
}

// follow takes the inputs of a project that has just been read.
func (in *inputs) follow(e *bindings.Env, further []string) {
	clear(in.roots)
	for _, path := range append(further, in.projectFile) {
		in.roots[path] = []string{everySession}
	}
	if m, err := e.Run.Machine(); err == nil { // else each boot fails with that error
		for _, name := range e.Project.SessionNames() {
			for _, path := range sessionInputs(e, m, name) {
				in.roots[path] = append(in.roots[path], name)
			}
		}
	}
	// The project's file keeps its place, or a save since it was read would be lost.
	in.files.Reset(in.projectFile)
}

func sessionInputs(e *bindings.Env, m *machine.Machine, name string) (paths []string) {
	described, _ := e.Project.Spec(m, name) // the boot says what is wrong with it
	for _, g := range described.Games {
		for _, input := range g.Mods.Inputs() {
			if !modmanager.IsUnpacked(input.Path) {
				paths = append(paths, input.Path)
			}
		}
		if g.Mods != nil {
			paths = append(paths, g.Mods.Zips...)
		}
	}
	if fixture := string(described.World.Fixture.Source); fixture != "" {
		paths = append(paths, fixture)
	}
	return absolute(paths...)
}

// unfinished names an input that a build or a copy is not done with. One that
// was unusable all along is left for the boot to refuse.
func (in *inputs) unfinished() error {
	before, now := in.files.Compare()
	for _, path := range slices.Sorted(maps.Keys(now)) {
		if err := now[path].Unfinished; err != nil && before[path].Unfinished == nil {
			return fmt.Errorf("%s is not completely written: %s", vm.ChunkName(path), fault.From(err).Message)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(before)) {
		if _, exists := now[path]; !exists && changes.IsDLL(path) {
			return fmt.Errorf("%s is missing", vm.ChunkName(path))
		}
	}
	for _, root := range slices.Sorted(maps.Keys(in.roots)) {
		if anyWithin(before, root) && !anyWithin(now, root) {
			return fmt.Errorf("%s is missing, or holds no file", vm.ChunkName(root))
		}
	}
	return nil
}

func anyWithin(listed changes.Files, root string) bool {
	for path := range listed {
		if _, ok := files.Below(path, root); ok {
			return true
		}
	}
	return false
}

// take returns the files whose content has changed since the last call.
func (in *inputs) take() (changed []string) {
	before, now := in.files.Compare()
	for _, files := range []changes.Files{before, now} {
		for path := range files {
			if before[path].Sum != now[path].Sum {
				changed = append(changed, path)
			}
		}
	}
	in.files.Take()
	slices.Sort(changed)
	return slices.Compact(changed)
}

// concern reports whether the session loads one of the files.
func (in *inputs) concern(paths []string, name string) bool {
	for root, sessions := range in.roots {
		if (slices.Contains(sessions, name) || slices.Contains(sessions, everySession)) && slices.ContainsFunc(paths, func(path string) bool { _, ok := files.Below(path, root); return ok }) {
			return true
		}
	}
	return false
}
