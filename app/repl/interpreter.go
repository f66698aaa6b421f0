package repl

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/config/project"
	"vtlua/lua/runner"
)

// openVM gives the prompt an interpreter. A held test lends its own, with its
// modules and stubs, and gets its globals back as they were.
func (p *prompt) openVM() (closeVM func() error) {
	if p.vm = p.Held.VM; p.vm != nil {
		globals := p.vm.Globals()
		return func() error {
			for _, change := range globals.Changes() {
				change.Undo()
			}
			return nil
		}
	}
	p.vm = p.env.NewVM()
	p.vm.SetScript("prompt") // so that require looks in the working folder
	p.vm.AddFolders(func() []string { return testFolders(p.env.Project) })
	return p.vm.Close
}

// testFolders are where the tests find the modules beside them.
func testFolders(p *project.Project) (folders []string) {
	root := "."
	if p != nil {
		root = p.Dir
	}
	tests, _ := runner.Discover(root) // its errors are for `vtlua test` to tell
	for _, test := range tests {
		folders = append(folders, filepath.Dir(test))
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// setLocals makes the held test's variables globals, as the prompt does with its own locals.
func (p *prompt) setLocals() {
	names := slices.Sorted(maps.Keys(p.Held.Values))
	if p.Found != nil || p.session != "" { // /command needs the prompt's own
		names = slices.DeleteFunc(names, func(name string) bool { return name == "game" })
	}
	for _, name := range names {
		p.vm.L.G.Global.RawSetString(name, p.Held.Values[name])
	}
	if len(names) > 0 {
		p.say("The test's variables: %s", strings.Join(names, ", "))
	}
}
