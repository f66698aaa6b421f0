package bindings

import (
	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/host/config/project"
	"vtlua/host/session"
	"vtlua/lua/vm"
)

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
			e.hidePasswords()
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
