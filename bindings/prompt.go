package bindings

import (
	lua "github.com/yuin/gopher-lua"

	"vtlua/host/session"
	"vtlua/lua/vm"
)

// OutsideTests is the same run and games for a prompt, which may open while a
// test is running.
func (e *Env) OutsideTests() *Env {
	outside := *e
	outside.runner = nil
	return &outside
}

// FoundGame is the `game` of a prompt whose games are no project's. It stays
// valid when the prompt attaches anew.
func (e *Env) FoundGame(L *lua.LState, found func() *session.Session) lua.LValue {
	g := &game{env: e, name: "at the prompt", found: found}
	handle := func(role string, of func(*session.Session) *session.Member) *Handle {
		last := of(found())
		if last == nil {
			return nil
		}
		return &Handle{role, func(*lua.LState) *session.Member {
			if m := of(found()); m != nil {
				last = m
			}
			return last
		}}
	}
	g.client = handle("client", func(s *session.Session) *session.Member { return s.Client })
	g.server = handle("server", func(s *session.Session) *session.Member { return s.Server })
	return gameClass.New(L, g)
}

// host is game.server. No plan says whether a found client hosts, so it is asked.
func (g *game) host(L *lua.LState) *Handle {
	if g.found == nil || g.server != nil {
		return g.server
	}
	access, err := g.client.Actor(L).Access(vm.Context(L))
	if vm.Check(L, err); access.Server {
		return g.client
	}
	return nil
}

// NamedGame is what session.use gives, whether or not the session is usable.
func (e *Env) NamedGame(L *lua.LState, name string) lua.LValue { return gameClass.New(L, e.game(name)) }
