package bindings

import (
	"context"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/host/config/valheimtesting"
	"vtlua/host/game/placement"
	"vtlua/host/session"
	"vtlua/host/session/rounds"
	"vtlua/lua/vm"
)

func (e *Env) rounds(L *lua.LState) int {
	var given struct {
		Server, Client any
		Names          []string
		Arrive         *placement.Point
		Protect        *bool
		Measure        any
	}
	vm.Args(L, "rounds(options)", &given)
	fn, ok := given.Measure.(*lua.LFunction)
	if !ok {
		vm.Raise(L, session.Refusal(fault.At("rounds: measure", fault.New(fault.Invalid, "must be a function, which gets each round"))))
	}
	server, client := e.party(L, "server", given.Server), e.party(L, "client", given.Client)
	options := rounds.Options{Names: given.Names, Arrive: given.Arrive, Unprotected: given.Protect != nil && !*given.Protect, Measure: measure(L, fn)}
	return vm.Done(L, rounds.Run(vm.Context(L), e.Games, e.Project, server, client, options))
}

// party takes a game that is open, or what describes one.
func (e *Env) party(L *lua.LState, role string, source any) rounds.Party {
	switch source := source.(type) {
	case nil:
		return rounds.Party{}
	case *Handle:
		return rounds.Party{Open: source.Game(L)}
	case *clientPlan:
		return rounds.Party{Plan: source.plan}
	}
	if role == "client" {
		return rounds.Party{Plan: e.readPlan(L, vm.Value(L, source), nil).plan}
	}
	server, err := valheimtesting.ReadServer(source)
	vm.Check(L, session.Refusal(fault.At("rounds: server", err)))
	return rounds.Party{Plan: server}
}

// measure gives each round to a script's function.
func measure(L *lua.LState, fn *lua.LFunction) func(context.Context, rounds.Round) error {
	return func(ctx context.Context, r rounds.Round) error {
		round, client := vm.Record(L).On(L.NewTable()), handleOf(L, r.Client)
		round.RawSetString("name", lua.LString(r.Name))
		round.RawSetString("client", client)
		round.RawSetString("server", client)
		if r.Server != r.Client {
			round.RawSetString("server", handleOf(L, r.Server))
		}
		_, err := vm.Of(L).CallTest(ctx, fn, round)
		return err
	}
}
