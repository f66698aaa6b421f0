package bindings

import (
	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/config/plan"
	"vtlua/host/machine/install"
	"vtlua/host/session"
	"vtlua/lua/vm"
)

func (e *Env) sessionModule() *vm.Module {
	return &vm.Module{Name: "vt.session", Funcs: map[string]lua.LGFunction{
		"use":    e.use,
		"rounds": e.rounds,
		"plan": func(L *lua.LState) int {
			var source lua.LValue
			var options struct{ Absent []string }
			vm.Args(L, "plan(source, options)", &source, vm.Optional(&options))
			return vm.Return(L, planClass.New(L, e.readPlan(L, source, options.Absent)))
		},
		"open":   e.opener("open", ""),
		"launch": e.opener("launch", plan.Owned),
		"attach": e.opener("attach", plan.Attach),
		"server": func(L *lua.LState) int {
			var source lua.LValue
			vm.Args(L, "server(source)", &source)
			spec, err := session.ServerSpec(e.plain(L, source))
			vm.Check(L, session.Refusal(err))
			return vm.Return(L, handleOf(L, e.open(L, spec).Server))
		},
		"install_pins": func(L *lua.LState) int {
			var dir decode.Path
			vm.Args(L, "install_pins(dir)", &dir)
			return vm.Result(L)(install.Pins(string(dir)))
		},
		"pinned_file": func(L *lua.LState) int {
			var file plan.PinnedFile
			vm.Args(L, "pinned_file(file)", &file)
			vm.Check(L, file.Validate())
			return vm.Return(L, pinnedFileClass.New(L, &file))
		},
	}}
}

// plain is a plan's table as a plain value, or its file's name.
func (e *Env) plain(L *lua.LState, source lua.LValue) any {
	value, err := vm.Plain(source)
	vm.Check(L, session.Refusal(err))
	return value
}

// readPlan takes a plan, a table or a file's name.
func (e *Env) readPlan(L *lua.LState, source lua.LValue, absent []string) *clientPlan {
	if p, ok := planClass.Is(source); ok {
		vm.Check(L, session.Refusal(p.plan.Validate(absent...)))
		return p
	}
	m, err := e.Run.Machine()
	vm.Check(L, session.Refusal(err))
	read, err := plan.ReadClient(vm.Context(L), m, e.plain(L, source), plan.ClientOptions{Absent: absent, InPlace: e.Run.InPlace})
	vm.Check(L, session.Refusal(err))
	if read.PasswordVariable != "" {
		e.Run.HidePassword(read.PasswordVariable)
	}
	return &clientPlan{e, read}
}

// opener is open, launch or attach, which differ in the mode that they require.
func (e *Env) opener(name, mode string) lua.LGFunction {
	return func(L *lua.LState) int {
		var source lua.LValue
		var options struct {
			Absent   []string
			WorldUID string
		}
		vm.Args(L, name+"(plan, options)", &source, vm.Optional(&options))
		spec, err := session.ClientSpec(e.readPlan(L, source, options.Absent).plan, mode, options.WorldUID)
		vm.Check(L, session.Refusal(fault.At(name, err)))
		return vm.Return(L, handleOf(L, e.open(L, spec).Client))
	}
}

// open gives a raw plan what the project says of the mod's queries and logs.
func (e *Env) open(L *lua.LState, spec session.Spec) *session.Session {
	if e.Project != nil {
		spec = e.Project.Adopt(spec)
	}
	s, err := e.Games.Open(vm.Context(L), spec)
	vm.Check(L, err)
	return s
}
