package bindings

import (
	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/config/valheimtesting"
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
		"launch": e.opener("launch", spec.Owned),
		"attach": e.opener("attach", spec.Attach),
		"server": func(L *lua.LState) int {
			var source lua.LValue
			vm.Args(L, "server(source)", &source)
			server, err := valheimtesting.ReadServer(e.plain(L, source))
			vm.Check(L, session.Refusal(err))
			return vm.Return(L, e.open(L, server))
		},
		"install_pins": func(L *lua.LState) int {
			var dir decode.Path
			vm.Args(L, "install_pins(dir)", &dir)
			return vm.Result(L)(install.Pins(string(dir)))
		},
		"pinned_file": func(L *lua.LState) int {
			var file valheimtesting.PinnedFile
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
		vm.Check(L, session.Refusal(valheimtesting.CheckAbsent(p.plan, absent)))
		return p
	}
	m, err := e.Run.Machine()
	vm.Check(L, session.Refusal(err))
	read, err := valheimtesting.ReadClient(vm.Context(L), m, e.plain(L, source), valheimtesting.ClientOptions{Absent: absent, InPlace: e.Run.InPlace})
	vm.Check(L, session.Refusal(err))
	session.HidePasswords(e.Run, read)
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
		client, err := valheimtesting.ToOpen(e.readPlan(L, source, options.Absent).plan, mode, options.WorldUID)
		vm.Check(L, session.Refusal(fault.At(name, err)))
		return vm.Return(L, e.open(L, client))
	}
}

// open boots the game of a plan, with what the project says of the mod's queries and logs.
func (e *Env) open(L *lua.LState, g *spec.Game) lua.LValue {
	s, err := e.Games.Open(vm.Context(L), e.Project.Adopt(spec.Of(g)))
	vm.Check(L, err)
	return handleOf(L, s.Games[0])
}
