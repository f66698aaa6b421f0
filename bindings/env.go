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
	"vtlua/host/session"
	"vtlua/lua/assertions"
	"vtlua/lua/runner"
	"vtlua/lua/vm"
)

// Env is what the modules of one interpreter see of the run.
type Env struct {
	Run     *run.Run
	Games   *session.Games
	Project *project.Project // nil when there is none
	Booter  *project.Booter
	Args    []string
	Loaded  func(name string, text []byte) // as in vm.Options

	runner *runner.Runner // nil outside `vtlua test`
}

// NewEnv readies a run for scripts. p may be nil.
func NewEnv(r *run.Run, p *project.Project) *Env {
	games := session.New(r)
	e := &Env{Run: r, Games: games, Booter: &project.Booter{Games: games}}
	e.SetProject(p)
	return e
}

// SetProject holds for the sessions that boot from now on.
func (e *Env) SetProject(p *project.Project) {
	if e.Project, e.Booter.Project = p, p; p != nil {
		for _, s := range p.Sessions {
			if s.Server != nil {
				e.Run.Secrets.Add(s.Server.Passwords()...)
			}
			if s.Client != nil && s.Client.PasswordVariable != "" {
				e.Run.HidePassword(s.Client.PasswordVariable)
			}
		}
	}
}

// Modules are what `require` finds.
func (e *Env) Modules() []*vm.Module {
	return []*vm.Module{e.vtModule(), e.sessionModule(), e.projectModule(), e.evidenceModule(), e.regressionModule(), placementModule, maskedWorldModule}
}

// NewVM makes an interpreter with the modules and the assertions.
func (e *Env) NewVM() *vm.VM {
	options := vm.Options{Modules: e.Modules(), Stdout: printer{e.Run}, Create: e.create, Hidden: e.Run.Secrets.Hidden, Mask: e.Run.Secrets.ForScript, Loaded: e.Loaded}
	if e.Project != nil {
		options.Root = e.Project.Dir
	}
	v := vm.New(options)
	assertions.Install(v)
	return v
}

// printer sends a script's output through the report, which redacts it.
type printer struct{ run *run.Run }

func (p printer) Write(text []byte) (int, error) {
	p.run.Report().Print(string(text))
	return len(text), nil
}

// create is io.open(name, "w"): a new file in the evidence, and nowhere else.
func (e *Env) create(name string) (io.WriteCloser, error) {
	report := e.Run.Report()
	if inside, err := filepath.Rel(report.Dir(), name); err == nil {
		name = inside
	}
	if !filepath.IsLocal(name) {
		return nil, fault.New(fault.Refused, "scripts write only inside the evidence folder").WithFix("give a plain file name, or call evidence.write")
	}
	return report.Create(filepath.ToSlash(name))
}
