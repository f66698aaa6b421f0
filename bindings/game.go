package bindings

import (
	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/host/config/project"
	"vtlua/host/session"
	"vtlua/lua/vm"
)

// game is a project's session by name. It stays valid when the session boots anew.
type game struct {
	env            *Env
	name           string
	client, server *Handle // nil when the session has none
	// found gives the session instead, at a prompt that has attached to a game.
	found func() *session.Session
}

func (e *Env) use(L *lua.LState) int {
	var name string
	vm.Args(L, "use(name)", vm.Optional(&name))
	if e.Project == nil {
		vm.Raise(L, session.Refusal(fault.New(fault.Invalid, "session.use needs a project, and there is no %s in this file's folder or above it", project.FileName).
			WithFix("run vtlua init in the mod's repository")))
	}
	name, err := e.Project.SessionName(name)
	vm.Check(L, session.Refusal(err))
	g := e.game(name)
	if !g.collecting(L) {
		_, err := e.Booter.Prepare(vm.Context(L), name)
		vm.Check(L, err)
	}
	return vm.Return(L, gameClass.New(L, g))
}

func (e *Env) game(name string) *game {
	g := &game{env: e, name: name}
	if described := e.Project.Sessions[name]; described.Client != nil {
		g.client = &Handle{"client", func(L *lua.LState) *session.Member { return g.session(L).Client }}
		if described.Server == nil && !described.Client.Joins() {
			g.server = g.client
		}
	}
	if e.Project.Sessions[name].Server != nil {
		g.server = &Handle{"server", func(L *lua.LState) *session.Member { return g.session(L).Server }}
	}
	return g
}

// collecting reports whether a test file is still being read, when nothing boots.
func (g *game) collecting(L *lua.LState) bool {
	if g.env.runner == nil {
		return false
	}
	collecting, err := g.env.runner.Use(g.name)
	vm.Check(L, err)
	return collecting
}

func (g *game) session(L *lua.LState) *session.Session {
	if g.found != nil {
		return g.found()
	}
	if g.collecting(L) {
		vm.Raise(L, fault.New(fault.Invalid, "the game is not booted while a test file is being read").WithFix("move this into it(...) or setup(...)"))
	}
	s := g.env.Booter.Up(g.name)
	if s == nil {
		vm.Raise(L, fault.New(fault.Invalid, "the session %s is not up, and only one is at a time", g.name).
			WithFix("call session.use(%q) in this file or this describe", g.name))
	}
	return s
}

func (h *Handle) value(L *lua.LState) any {
	if h == nil {
		return nil
	}
	return actorClass.New(L, h)
}

var gameClass = &vm.Class[*game]{
	Name:   "game",
	String: func(g *game) string { return "game " + g.name },
	Properties: map[string]func(*lua.LState, *game) any{
		"name":      func(_ *lua.LState, g *game) any { return g.name },
		"client":    func(L *lua.LState, g *game) any { return g.client.value(L) },
		"server":    func(L *lua.LState, g *game) any { return g.host(L).value(L) },
		"world_uid": func(L *lua.LState, g *game) any { return orNil(g.session(L).WorldUID()) },
	},
	Methods: map[string]func(*lua.LState, *game) int{
		"restart": func(L *lua.LState, g *game) int {
			vm.Args(L, "restart()")
			return vm.Done(L, g.session(L).Restart(vm.Context(L)))
		},
		"rejoin": func(L *lua.LState, g *game) int {
			vm.Args(L, "rejoin()")
			return vm.Done(L, g.session(L).Rejoin(vm.Context(L)))
		},
	},
}

func orNil(text string) any {
	if text == "" {
		return nil
	}
	return text
}
