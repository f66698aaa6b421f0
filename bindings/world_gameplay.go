package bindings

import (
	"maps"
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/host/game/placement"
	"vtlua/host/game/world"
	"vtlua/host/session"
	"vtlua/lua/vm"
	"vtlua/stdlib/gameplay"
)

// worldGameplay is the part of vt.world that is written in Lua.
var worldGameplay = map[string]lua.LGFunction{
	"object":    ofObject("object", "actor"),
	"items":     ofObject("items", "client"),
	"creatures": ofArea("creatures"),
	"drops":     ofArea("drops"),
	"destroy": func(L *lua.LState) int {
		var a *Handle
		var id objectID
		vm.Args(L, "destroy(actor, id)", &a, &id)
		results := play(L, "world.destroy", a, id)
		a.Game(L).Destroyed(string(id))
		return results
	},
	"damage": func(L *lua.LState) int {
		var client *Handle
		var id objectID
		var d struct{ Damage, Blunt, Slash, Pierce, Chop, Pickaxe, Fire, Frost, Lightning, Poison, Spirit float64 }
		vm.Args(L, "damage(client, id, amounts)", &client, &id, &d)
		all := []float64{d.Damage, d.Blunt, d.Slash, d.Pierce, d.Chop, d.Pickaxe, d.Fire, d.Frost, d.Lightning, d.Poison, d.Spirit}
		require(L, slices.Min(all) >= 0 && slices.Max(all) > 0 && slices.Max(all) <= 1e9, "damage: amounts", "must be above 0 and at most 1e9, as in { fire = 50 }")
		return play(L, "world.damage", client, id, d)
	},
	"data": func(L *lua.LState) int {
		var a *Handle
		var id objectID
		var key string
		vm.Args(L, "data(actor, id, key)", &a, &id, &key)
		return play(L, "world.data", a, id, key)
	},
	"set_data": func(L *lua.LState) int {
		var a *Handle
		var id objectID
		var key string
		var value lua.LValue
		var options struct{ Type *string }
		vm.Args(L, "set_data(actor, id, key, value, options)", &a, &id, &key, &value, vm.Optional(&options))
		require(L, isScalar(value) || value.Type() == lua.LTTable, "set_data: value", "must be a boolean, a number, a string or { x = 1, y = 2, z = 3 }")
		types := []string{"int", "float", "long", "string", "bytes", "vector"}
		require(L, options.Type == nil || slices.Contains(types, *options.Type), "set_data: options: type", "must be one of "+strings.Join(types, ", "))
		return play(L, "world.set_data", a, id, key, value, options.Type)
	},
	"skip_time": func(L *lua.LState) int {
		var a *Handle
		var seconds float64
		vm.Args(L, "skip_time(actor, seconds)", &a, &seconds)
		require(L, seconds > 0 && seconds <= 1e9, "skip_time: seconds", "must be above 0 and at most 1e9")
		server, clients := a.Game(L).World()
		for _, client := range clients {
			vm.Check(L, awaitSpawns(L, newHandle(client))) // a plant that came later would not grow
		}
		return play(L, "world.skip_time", newHandle(server), seconds, handles(L, clients))
	},
	"set_config": func(L *lua.LState) int {
		var a *Handle
		var guid, section, key string
		var value lua.LValue
		vm.Args(L, "set_config(actor, guid, section, key, value)", &a, &guid, &section, &key, &value)
		require(L, isScalar(value), "set_config: value", "must be a boolean, a number or a string")
		return play(L, "world.set_config", a, guid, section, key, vm.ToString(L, value))
	},
	"set_global_key": func(L *lua.LState) int {
		var a *Handle
		var name string
		var value lua.LValue = lua.LTrue
		vm.Args(L, "set_global_key(actor, name, value)", &a, &name, vm.Optional(&value))
		require(L, name != "" && !strings.ContainsAny(name, " \t\r\n"), "set_global_key: name", "must be one word; a value is the third argument")
		require(L, isScalar(value), "set_global_key: value", "must be a boolean, a number or a string")
		name = strings.ToLower(name)
		var key any
		if value == lua.LTrue {
			key = name
		} else if value != lua.LFalse {
			key = strings.TrimSpace(name + " " + strings.ToLower(vm.ToString(L, value)))
		}
		server, clients := a.Game(L).World()
		return play(L, "world.set_global_key", a, name, key, handles(L, append(clients, server)))
	},
}

func isScalar(value lua.LValue) bool {
	n, isNumber := value.(lua.LNumber)
	return isNumber && math.Abs(float64(n)) <= math.MaxFloat32 || value.Type() == lua.LTString || value.Type() == lua.LTBool
}

// handles leaves out the games that have no bridge.
func handles(L *lua.LState, games []*session.Game) (all []lua.LValue) {
	for _, g := range games {
		if g.HasBridge() {
			all = append(all, handleOf(L, g))
		}
	}
	return all
}

func ofObject(name, actor string) lua.LGFunction {
	return func(L *lua.LState) int {
		var a *Handle
		var id objectID
		vm.Args(L, name+"("+actor+", id)", &a, &id)
		return play(L, "world."+name, a, id)
	}
}

func ofArea(name string) lua.LGFunction {
	return func(L *lua.LState) int {
		var client *Handle
		var point placement.Point
		options := struct {
			Radius float64
			Prefab *string
		}{Radius: 20}
		vm.Args(L, name+"(client, point, options)", &client, &point, vm.Optional(&options))
		// The game vouches only for the zones next to the point's.
		require(L, options.Radius > 0 && options.Radius <= 64, name+": options: radius", "must be above 0 and at most 64")
		return play(L, "world."+name, client, map[string]any{"x": point.X, "z": point.Z, "radius": options.Radius, "prefab": options.Prefab})
	}
}

type spawnOptions struct {
	Yaw    float64
	Level  *int
	Items  map[string]int
	Frozen bool
}

func spawn(L *lua.LState) int {
	var a *Handle
	var prefab string
	var point placement.Point
	var options spawnOptions
	vm.Args(L, "spawn(actor, prefab, point, options)", &a, &prefab, &point, vm.Optional(&options))
	require(L, options.Level == nil || *options.Level >= 1, "spawn: options: level", "must be at least 1, which is no stars")
	require(L, slices.Min(slices.AppendSeq([]int{1}, maps.Values(options.Items))) >= 1, "spawn: options: items", "each count must be at least 1")
	create := func() (*string, error) {
		id, err := world.Spawn(vm.Context(L), scope(L, a), prefab, point, options.Yaw)
		if id != nil {
			a.Game(L).Spawned(*id, point)
		}
		return id, err
	}
	if options.Level == nil && len(options.Items) == 0 && !options.Frozen {
		return vm.Result(L)(create())
	}
	loader, err := a.Game(L).Loader(vm.Context(L), point)
	vm.Check(L, err)
	client := newHandle(loader)
	_, err = runLibrary(L, gameplay.SpawnOptions, "spawning.check", client, prefab, options)
	vm.Check(L, err)
	id, err := create()
	if vm.Check(L, err); id == nil {
		vm.Raise(L, fault.New(fault.Refused, "the %s is not networked, so its options cannot be set", prefab))
	}
	_, err = runLibrary(L, gameplay.SpawnOptions, "spawning.prepare", client, id, options)
	return vm.Result(L)(id, err)
}

func liveSetting(L *lua.LState, a *Handle, guid, section, key string) world.LiveSetting {
	if !a.Game(L).HasBridge() {
		return nil
	}
	return func() (text *string, err error) {
		results, err := runLibrary(L, gameplay.LiveConfig, "settings.live_config", a, guid, section, key)
		if err == nil {
			err = vm.Into(L, results[0], &text)
		}
		return text, err
	}
}

// childContainers is nil for a server that cannot be asked.
func childContainers(L *lua.LState, server *Handle) world.ChildContainers {
	if g := server.Game(L); !g.HasBridge() || g.PermitCall(vm.Context(L), gameplay.ChildContainers) != nil {
		return nil
	}
	return func(candidates []world.Object) (found map[string]world.Contents, err error) {
		results, err := runLibrary(L, gameplay.ChildContainers, "containers.on_children", server, candidates)
		if err == nil {
			err = vm.Into(L, results[0], &found)
		}
		return found, err
	}
}
