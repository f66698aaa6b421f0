package bindings

import (
	"cmp"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/host/config/project"
	"vtlua/host/machine"
	"vtlua/host/session"
	"vtlua/lua/vm"
)

// game is a project's session by name, or the games at a prompt. It stays valid when they boot anew.
type game struct {
	env     *Env
	name    string
	handles []*Handle
	holder  *Handle // nil if no game is known to hold the world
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
		_, err := e.Current.Prepare(vm.Context(L), name)
		vm.Check(L, err)
	}
	return vm.Return(L, gameClass.New(L, g))
}

func (e *Env) game(name string) *game {
	g := &game{env: e, name: name}
	for i, described := range e.Project.Sessions[name].Games {
		h := &Handle{described.Role, described.Name, func(L *lua.LState) *session.Game { return g.session(L).Games[i] }}
		if g.handles = append(g.handles, h); i == 0 && !described.Joins() {
			g.holder = h
		}
	}
	return g
}

// NamedGame is what session.use gives, whether or not the session is usable.
func (e *Env) NamedGame(L *lua.LState, name string) lua.LValue { return gameClass.New(L, e.game(name)) }

// FoundGame is the `game` of a prompt whose games are no project's. It stays
// valid when the prompt attaches anew.
func (e *Env) FoundGame(L *lua.LState, found func() *session.Session) lua.LValue {
	g := &game{env: e, name: "at the prompt", found: found}
	for _, last := range found().Games {
		h := &Handle{last.Spec.Role, last.Name(), func(*lua.LState) *session.Game {
			last = cmp.Or(found().Named(last.Name()), last)
			return last
		}}
		if g.handles = append(g.handles, h); last.Spec.IsServer() {
			g.holder = h
		}
	}
	return gameClass.New(L, g)
}

func (g *game) client() *Handle {
	if i := slices.IndexFunc(g.handles, func(h *Handle) bool { return h.role == machine.Client }); i >= 0 {
		return g.handles[i]
	}
	return nil
}

// clients is a list, so that ipairs, pairs and # see each client once, and finds a name through its metatable.
func (g *game) clients(L *lua.LState) lua.LValue {
	list, meta := L.NewTable(), L.NewTable()
	var names []string
	for _, h := range g.handles {
		if h.role == machine.Client {
			list.Append(actorClass.New(L, h))
			names = append(names, h.name)
		}
	}
	meta.RawSetString("__index", L.NewFunction(func(L *lua.LState) int {
		if L.Get(2) == lua.LNumber(0) && len(names) > 0 {
			vm.Raise(L, vm.Mistake("there is no client 0").WithFix("lists start at 1"))
		}
		name, isName := L.Get(2).(lua.LString)
		i := slices.Index(names, string(name))
		if isName && i < 0 {
			vm.Raise(L, fault.New(fault.Invalid, "the session %s has no client %q", g.name, string(name)).
				WithFix("its clients are: %s", cmp.Or(strings.Join(names, ", "), "none")).AsMistake())
		}
		return vm.Return(L, list.RawGetInt(i+1))
	}))
	list.Metatable = meta
	return list
}

// server is the game that holds the world. No plan says whether a found client hosts, so it is asked.
func (g *game) server(L *lua.LState) *Handle {
	if g.found == nil || g.holder != nil {
		return g.holder
	}
	access, err := g.client().Actor(L).Access(vm.Context(L))
	if vm.Check(L, err); access.Server {
		return g.client()
	}
	return nil
}

func (g *game) collecting(L *lua.LState) bool {
	if g.env.Collecting == nil {
		return false
	}
	collecting, err := g.env.Collecting(g.name)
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
	s, up := g.env.Current.Up()
	if up != g.name {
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
		"client":    func(L *lua.LState, g *game) any { return g.client().value(L) },
		"clients":   func(L *lua.LState, g *game) any { return g.clients(L) },
		"server":    func(L *lua.LState, g *game) any { return g.server(L).value(L) },
		"world_uid": func(L *lua.LState, g *game) any { return orNil(g.session(L).WorldUID()) },
	},
	Methods: map[string]func(*lua.LState, *game) int{
		"restart": func(L *lua.LState, g *game) int {
			vm.Args(L, "restart()")
			return vm.Done(L, g.session(L).Restart(vm.Context(L)))
		},
		"rejoin": func(L *lua.LState, g *game) int {
			var client *Handle
			var which *session.Game
			if vm.Args(L, "rejoin(client)", vm.Optional(&client)); client != nil {
				which = client.Game(L)
			}
			return vm.Done(L, g.session(L).Rejoin(vm.Context(L), which))
		},
	},
}

func orNil(text string) any {
	if text == "" {
		return nil
	}
	return text
}
