// Package bindings gives the host to Lua: a file for each module or class, and
// no rules. A binding unpacks its arguments, calls the host and converts the
// result. Games, plans and replies are opaque objects, so no script can reach a
// field that was validated.
package bindings

import (
	"io"
	"path/filepath"

	"vtlua/host/base/fault"
	"vtlua/host/config/project"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/host/session"
	"vtlua/lua/assertions"
	"vtlua/lua/vm"

	lua "github.com/yuin/gopher-lua"
)

// Env is what the modules of one interpreter see of the run. Where they record
// comes with each call, in its context.
type Env struct {
	Run     *run.Run
	Games   *session.Games
	Current *session.Current
	Project *project.Project // nil when there is none
	Args    []string
	Loaded  func(name string, text []byte) // as in vm.Options
	// Collecting, under `vtlua test`, hears of each session that is used, and says
	// whether a test file is still being read, when nothing boots.
	Collecting func(session string) (bool, error)
	// Declaring, likewise, says only whether a test file is being read.
	Declaring func() bool
}

// NewEnv readies a run for scripts. p may be nil.
func NewEnv(r *run.Run, p *project.Project) *Env {
	games := session.New(r)
	e := &Env{Run: r, Games: games, Current: &session.Current{Games: games}}
	e.SetProject(p)
	return e
}

// SetProject holds for the sessions that boot from now on.
func (e *Env) SetProject(p *project.Project) {
	if e.Project, e.Current.Describe = p, p.Spec; p != nil {
		e.hidePasswords()
	}
}

func (e *Env) hidePasswords() {
	for _, s := range e.Project.Sessions {
		for _, g := range s.Games {
			session.HidePasswords(e.Run, g.Game)
		}
	}
}

func report(L *lua.LState) *evidence.Report { return run.In(vm.Context(L)).Report }

// Modules are what `require` finds.
func (e *Env) Modules() []*vm.Module {
	return []*vm.Module{e.vtModule(), e.sessionModule(), e.projectModule(), e.evidenceModule(), e.regressionModule(), placementModule, playerModule, maskedWorldModule, e.clrModule()}
}

// NewVM makes an interpreter with the modules and the assertions.
func (e *Env) NewVM() *vm.VM {
	out := new(output)
	options := vm.Options{Modules: e.Modules(), Stdout: out, Create: out.create, Hidden: e.Run.Secrets.Hidden, Mask: e.Run.Secrets.ForScript, Loaded: e.Loaded}
	if e.Project != nil {
		options.Root = e.Project.Dir
	}
	out.vm = vm.New(options)
	if e.Project != nil {
		out.vm.AddFolders(e.Project.LuaFolders)
	}
	assertions.Install(out.vm)
	return out.vm
}

// output sends what a script prints and writes through the report, which redacts it.
type output struct{ vm *vm.VM }

func (o *output) Write(text []byte) (int, error) {
	run.In(o.vm.Context()).Report.Print(string(text))
	return len(text), nil
}

// create is io.open(name, "w"): a new file in the evidence, and nowhere else.
func (o *output) create(name string) (io.WriteCloser, error) {
	report := run.In(o.vm.Context()).Report
	if inside, err := filepath.Rel(report.Dir(), name); err == nil {
		name = inside
	}
	if !filepath.IsLocal(name) {
		return nil, fault.New(fault.Refused, "scripts write only inside the evidence folder").WithFix("give a plain file name, or call evidence.write")
	}
	return report.Create(filepath.ToSlash(name))
}
