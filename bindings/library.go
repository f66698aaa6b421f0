package bindings

import (
	"context"
	"slices"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/host/game/clr"
	"vtlua/host/game/console"
	"vtlua/host/session"
	"vtlua/lua/vm"
	"vtlua/stdlib/gameplay"
)

// play runs a call that is written in Lua, and returns its results to the script.
func play(L *lua.LState, call string, a *Handle, args ...any) int {
	results, err := runLibrary(L, call, gameplay.Calls[call].Functions[0], a, args...)
	vm.Check(L, err)
	shapeResults(L, call, results)
	return push(L, results)
}

// runLibrary calls one function of stdlib/gameplay, with the actor before the other arguments.
func runLibrary(L *lua.LState, call, function string, a *Handle, args ...any) ([]lua.LValue, error) {
	if err := a.Game(L).PermitCall(vm.Context(L), call); err != nil {
		return nil, err
	}
	if gameplay.Calls[call].Client {
		if err := awaitSpawns(L, a); err != nil {
			return nil, err
		}
	}
	file, name, _ := strings.Cut(function, ".")
	values := []lua.LValue{actorClass.New(L, a)}
	for _, arg := range args {
		values = append(values, vm.Value(L, arg))
	}
	results, err := vm.Of(L).Call(vm.Context(L), L.GetField(requireLibrary(L, "gameplay."+file), name), values...)
	// Where the game's DLLs could not be read beforehand, an update shows only now.
	if e := fault.From(err); e != nil && slices.Contains([]any{"no_type", "no_member", "not_static", "no_overload", "ambiguous_overload"}, e.Data["code"]) {
		return nil, gameplay.Unsupported(call, e.Message)
	}
	return results, err
}

// awaitSpawns keeps a call from running on a client before it has what other games have just spawned.
func awaitSpawns(L *lua.LState, client *Handle) error {
	g := client.Game(L)
	return g.AwaitArrivals(func(objects []session.Arrival) (err error) {
		if g.HasBridge() && g.PermitCall(vm.Context(L), gameplay.AwaitSpawns) == nil {
			_, err = runLibrary(L, gameplay.AwaitSpawns, "spawning.await", client, objects)
		}
		return err
	})
}

// requireLibrary is `require` inside stdlib/gameplay, whose files no script can require.
func requireLibrary(L *lua.LState, name string) lua.LValue {
	file, source, found := gameplay.Source(name)
	switch loaded := L.G.Registry.RawGetString(name); {
	case loaded != lua.LNil:
		return loaded
	case name == "gameplay.host":
		return libraryHost.Table(L)
	case !found:
		return vm.Of(L).Builtin(name)
	}
	chunk, err := vm.Of(L).LoadString(vm.LibraryPrefix+file, source)
	vm.Check(L, err)
	chunk.Env = L.CreateTable(0, 1)
	chunk.Env.RawSetString("require", L.NewFunction(func(L *lua.LState) int { return vm.Return(L, requireLibrary(L, L.CheckString(1))) }))
	chunk.Env.Metatable = vm.Value(L, map[string]any{"__index": L.G.Global})
	results, err := vm.Of(L).Call(vm.Context(L), chunk)
	vm.Check(L, err)
	L.G.Registry.RawSetString(name, results[0])
	return results[0]
}

// libraryHost is described in stdlib/gameplay/host.lua.
var libraryHost = &vm.Module{Name: "gameplay.host", Funcs: map[string]lua.LGFunction{
	"error": func(L *lua.LState) int {
		var kind, message string
		var fields struct{ Code, Fix, Reason string }
		vm.Args(L, "error(kind, message, fields)", &kind, &message, vm.Optional(&fields))
		err := fault.New(fault.Kind(kind), "%s", message).WithFix("%s", fields.Fix)
		err.Mistake = fields.Code == "unknown_name"
		for key, text := range map[string]string{"code": fields.Code, "reason": fields.Reason} {
			if text != "" {
				err = err.WithData(key, text)
			}
		}
		return vm.Return(L, vm.NewError(L, err))
	},
	"wait": func(L *lua.LState) int {
		var a *Handle
		var limit time.Duration
		var read *lua.LFunction
		vm.Args(L, "wait(actor, seconds, read)", &a, &limit, &read)
		ctx, deadline := vm.Context(L), time.Now().Add(limit)
		// Most waits end within a frame or two, and a long one should not fill the trace.
		for pause := 2 * time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
			if result := firstResult(ctx, L, read); lua.LVAsBool(result) {
				return vm.Return(L, result)
			} else if console.Polling(ctx) || time.Now().After(deadline) {
				return vm.Return(L, lua.LNil)
			}
			vm.Check(L, a.Actor(L).Pause(ctx, pause))
		}
	},
	"polling": func(L *lua.LState) int { return vm.Return(L, console.Polling(vm.Context(L))) },
	"reading": func(L *lua.LState) int {
		var read *lua.LFunction
		vm.Args(L, "reading(read)", &read)
		return vm.Return(L, firstResult(clr.Reading(vm.Context(L)), L, read))
	},
	"override": func(L *lua.LState) int {
		var on, value lua.LValue
		var name string
		vm.Args(L, "override(object, name, value)", &on, &name, &value)
		r := receiverOf(L, on, "override: object")
		restore, err := r.client.Override(vm.Context(L), r.target, name, argument(L, value))
		checkCLR(L, err)
		return vm.Return(L, L.NewFunction(func(L *lua.LState) int { return vm.Done(L, restore(vm.Context(L))) }))
	},
	"suggest": func(L *lua.LState) int {
		var name string
		var names []string
		vm.Args(L, "suggest(name, names)", &name, &names)
		return vm.Return(L, fault.Suggest(name, names))
	},
}}

func firstResult(ctx context.Context, L *lua.LState, function *lua.LFunction) lua.LValue {
	results, err := vm.Of(L).Call(ctx, function)
	vm.Check(L, err)
	return append(results, lua.LNil)[0]
}
