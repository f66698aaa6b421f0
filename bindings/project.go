package bindings

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"time"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/host/config/project"
	"vtlua/host/session"
	"vtlua/lua/vm"
)

const loadLimit = 10 * time.Second

// LoadProject runs a vtlua.lua, and reads what it returns.
func LoadProject(ctx context.Context, file string) (*project.Project, error) {
	p, err := SalvageProject(ctx, file)
	if err != nil {
		return nil, err
	}
	return p, nil
}

// SalvageProject is LoadProject that also gives, beside its problems, as much
// of an invalid project as could be read. That is only fit to be checked.
func SalvageProject(ctx context.Context, file string) (*project.Project, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, loadLimit, fault.New(fault.Invalid, "did not return within %v", loadLimit))
	defer cancel()
	dir := filepath.Dir(file)
	v := vm.New(vm.Options{Root: dir, Stdout: io.Discard}) // with no module of the host
	defer v.Close()
	chunk, err := v.Load(file)
	if err != nil {
		return nil, err
	}
	results, err := v.Call(ctx, chunk)
	if err != nil {
		return nil, err
	}
	var value any
	if len(results) > 0 {
		value, err = vm.Plain(results[0])
	}
	var p *project.Project
	if err == nil {
		p, err = project.Read(dir, value)
	}
	return p, fault.At(vm.ChunkName(file), err)
}

// Required lists the Lua files that a project's or a simulator's script loads
// as it is read, up to its first error.
func Required(ctx context.Context, file string) []string {
	ctx, cancel := context.WithTimeout(ctx, loadLimit)
	defer cancel()
	v := vm.New(vm.Options{Root: filepath.Dir(file)})
	defer v.Close()
	if chunk, err := v.Load(file); err == nil {
		_, _ = v.Call(ctx, chunk) // whoever needs its result reports the error
	}
	return v.Sources()
}

// CheckSyntax parses each file, and runs none.
func CheckSyntax(files ...string) error {
	v := vm.New(vm.Options{Stdout: io.Discard})
	defer v.Close()
	var problems []error
	for _, file := range files {
		_, err := v.Load(file)
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

func (e *Env) projectModule() *vm.Module {
	return &vm.Module{Name: "vt.project", Funcs: map[string]lua.LGFunction{
		"mod": func(L *lua.LState) int {
			vm.Args(L, "mod()")
			return vm.Result(L)(e.requireProject(L).Declared(vm.Context(L)))
		},
		"patches": func(L *lua.LState) int {
			vm.Args(L, "patches()")
			return vm.Return(L, e.requireProject(L).Patches)
		},
		"sessions": func(L *lua.LState) int {
			vm.Args(L, "sessions()")
			return vm.Return(L, e.requireProject(L).Outlines())
		},
		"add_session": func(L *lua.LState) int {
			var name string
			var fields lua.LValue
			vm.Args(L, "add_session(name, session)", &name, &fields)
			p := e.requireProject(L)
			vm.Check(L, session.Refusal(fault.At("add_session", p.AddSession(name, e.plain(L, fields)))))
			if c := p.Sessions[name].Client; c != nil && c.PasswordVariable != "" {
				e.Run.HidePassword(c.PasswordVariable)
			}
			return vm.Return(L, name)
		},
	}}
}

func (e *Env) requireProject(L *lua.LState) *project.Project {
	if e.Project == nil {
		vm.Raise(L, session.Refusal(project.Missing()))
	}
	return e.Project
}
