package bindings

import (
	"maps"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/game/placement"
	"vtlua/host/game/world"
	"vtlua/lua/vm"
	"vtlua/stdlib/gameplay"
)

// prefixList is one string, or a list of them.
type prefixList []string

func (p *prefixList) Decode(value any) error {
	if one, ok := value.(string); ok {
		value = []any{one}
	}
	return decode.Into(value, (*[]string)(p))
}

func scope(L *lua.LState, a *Handle) world.Scope {
	s, err := a.Game(L).WorldScope()
	vm.Check(L, err)
	return s
}

func joined(a, b map[string]lua.LGFunction) map[string]lua.LGFunction {
	all := maps.Clone(a)
	maps.Copy(all, b)
	return all
}

var worldModule = &vm.Module{Name: "vt.world", Funcs: joined(worldGameplay, map[string]lua.LGFunction{
	"objects": func(L *lua.LState) int {
		var a *Handle
		var point placement.Point
		options := world.CensusOptions{Radius: world.SavedRadius}
		vm.Args(L, "objects(server, point, options)", &a, &point, vm.Optional(&options))
		return vm.Result(L)(world.Objects(vm.Context(L), scope(L, a), point, options))
	},
	"containers": func(L *lua.LState) int {
		var a *Handle
		var point placement.Point
		options := world.CensusOptions{Radius: world.SavedRadius}
		vm.Args(L, "containers(server, point, options)", &a, &point, vm.Optional(&options))
		return vm.Result(L)(world.Containers(vm.Context(L), scope(L, a), point, options, childContainers(L, a)))
	},
	"prefabs": func(L *lua.LState) int {
		var a *Handle
		var point placement.Point
		options := world.DefaultScene()
		vm.Args(L, "prefabs(client, point, options)", &a, &point, vm.Optional(&options))
		return vm.Result(L)(world.Prefabs(vm.Context(L), scope(L, a), point, options))
	},
	"unresolved_prefabs": func(L *lua.LState) int {
		var a *Handle
		options := world.DefaultUnresolved()
		vm.Args(L, "unresolved_prefabs(client, options)", &a, vm.Optional(&options))
		return vm.Result(L)(world.UnresolvedPrefabs(vm.Context(L), scope(L, a), options))
	},
	"ground": func(L *lua.LState) int {
		var a *Handle
		var point placement.Point
		vm.Args(L, "ground(client, point)", &a, &point)
		return vm.Result(L)(world.Ground(vm.Context(L), a.Actor(L), point))
	},
	"player": func(L *lua.LState) int {
		var a *Handle
		vm.Args(L, "player(client)", &a)
		return vm.Result(L)(world.Player(vm.Context(L), a.Actor(L)))
	},
	"global_keys": func(L *lua.LState) int {
		var a *Handle
		vm.Args(L, "global_keys(actor)", &a)
		return vm.Result(L)(world.GlobalKeys(vm.Context(L), a.Actor(L)))
	},
	"config": func(L *lua.LState) int {
		var a *Handle
		var guid, section, key string
		var options world.Names
		vm.Args(L, "config(actor, guid, section, key, options)", &a, &guid, &section, &key, vm.Optional(&options))
		return vm.Result(L)(world.Config(vm.Context(L), scope(L, a), guid, section, key, options, liveSetting(L, a, guid, section, key)))
	},
	"custom_data": func(L *lua.LState) int {
		var a *Handle
		var prefix string
		vm.Args(L, "custom_data(client, prefix)", &a, vm.Optional(&prefix))
		return vm.Result(L)(world.CustomData(vm.Context(L), a.Actor(L), prefix))
	},
	"patches": func(L *lua.LState) int {
		var a *Handle
		var owner string
		var options world.PatchOptions
		vm.Args(L, "patches(actor, owner, options)", &a, vm.Optional(&owner), vm.Optional(&options))
		return vm.Result(L)(world.Patches(vm.Context(L), scope(L, a), owner, options))
	},
	"content": func(L *lua.LState) int {
		var a *Handle
		var guid string
		var prefixes prefixList
		var options world.Names
		vm.Args(L, "content(actor, guid, prefixes, options)", &a, &guid, &prefixes, vm.Optional(&options))
		return vm.Result(L)(world.ReadContent(vm.Context(L), scope(L, a), guid, prefixes, options))
	},
	"call": func(L *lua.LState) int {
		var a *Handle
		var member string
		var values []lua.LValue // so that nil is an argument too
		vm.Args(L, "call(actor, member, ...)", &a, &member, vm.Rest(&values))
		args := make([]any, len(values))
		for i, value := range values {
			var err error
			args[i], err = vm.Plain(value)
			vm.Check(L, fault.At("call", err))
		}
		results, err := world.Call(vm.Context(L), a.Actor(L), a.Bridge(L), member, args)
		vm.Check(L, err)
		return push(L, results)
	},
	"spawn": spawn,
	"give": func(L *lua.LState) int {
		var a *Handle
		prefab, count := "", 1
		options := struct{ Quality int }{1}
		vm.Args(L, "give(client, prefab, count, options)", &a, &prefab, vm.Optional(&count), vm.Optional(&options))
		return vm.Done(L, world.Give(vm.Context(L), a.Actor(L), prefab, count, options.Quality))
	},
	"place": func(L *lua.LState) int {
		var a *Handle
		var piece string
		var point placement.Point
		var options world.PlaceOptions
		vm.Args(L, "place(client, piece, point, options)", &a, &piece, &point, vm.Optional(&options))
		return vm.Result(L)(world.Place(vm.Context(L), a.Actor(L), piece, point, options, func(y float64) error {
			_, err := runLibrary(L, gameplay.PlaceAtCost, "building.check", a, piece, map[string]any{"x": point.X, "y": y, "z": point.Z}, options.Yaw)
			return err
		}))
	},
	"override_sky": func(L *lua.LState) int {
		var a *Handle
		var sky world.Sky
		vm.Args(L, "override_sky(client, sky)", &a, &sky)
		return vm.Done(L, world.OverrideSky(vm.Context(L), a.Actor(L), sky))
	},
})}
