package simmod

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/sim/game"
	"vtlua/host/sim/store"
	"vtlua/host/sim/terrain"
	"vtlua/lua/vm"
)

// point reads x, z and y of any table, so an object or a player is one too. As
// elsewhere in Lua a command's words count as numbers. Without y it is on the ground.
func point(L *lua.LState, w game.ModWorld, table *lua.LTable) (at terrain.Vec) {
	coordinate := func(name string) float64 {
		n, ok := vm.ToNumber(table.RawGetString(name))
		if !ok || math.IsNaN(n) || math.IsInf(n, 0) {
			check(L, fmt.Errorf("a point's %s must be a number", name))
		}
		return n
	}
	at.X, at.Z = coordinate("x"), coordinate("z")
	if at.Y = w.Ground(at); table.RawGetString("y") != lua.LNil {
		at.Y = coordinate("y")
	}
	return at
}

type object struct {
	terrain.Vec
	ID, Prefab string
	Persistent bool
	Owned      bool
	Data       map[string]string
}

type player struct {
	terrain.Vec
	Name string
}

// actions are what a mod does while the game runs.
func actions(m *game.Mod) map[string]lua.LGFunction {
	functions := map[string]lua.LGFunction{
		"is_server": func(L *lua.LState) int { return vm.Return(L, m.IsServer()) },
		"loaded": func(L *lua.LState) int {
			var guid string
			vm.Args(L, "loaded(guid)", &guid)
			return returnText(L, m.Loaded(guid), m.Loaded(guid) != "")
		},
		"print": func(L *lua.LState) int {
			var text string
			vm.Args(L, "print(text)", &text)
			m.Print(text)
			return 0
		},
		"log": func(L *lua.LState) int {
			var text string
			level := "info"
			vm.Args(L, "log(text, level)", &text, vm.Optional(&level))
			check(L, m.Log(level, text))
			return 0
		},
		"players": func(L *lua.LState) int {
			var players []player
			for _, p := range m.Players() {
				players = append(players, player{p.Position, p.Name})
			}
			return vm.Return(L, players)
		},
		"custom_data": func(L *lua.LState) int {
			var key string
			value := lua.LNil
			vm.Args(L, "custom_data(key, value)", &key, vm.Optional(&value))
			custom, err := m.CustomData()
			if check(L, err); value == lua.LFalse {
				delete(custom, key)
			} else if value != lua.LNil {
				custom[key] = vm.ToString(L, value)
			}
			text, found := custom[key]
			return returnText(L, text, found)
		},
		"send": func(L *lua.LState) int {
			m.Send(remoteCall(L, "send"))
			return 0
		},
		"reply": func(L *lua.LState) int {
			check(L, m.Reply(remoteCall(L, "reply")))
			return 0
		},
		"sender":   func(L *lua.LState) int { return vm.Return(L, m.Sender()) },
		"is_admin": func(L *lua.LState) int { return vm.Return(L, m.IsAdmin()) },
		"after": func(L *lua.LState) int {
			var seconds float64
			var run *lua.LFunction
			vm.Args(L, "after(seconds, run)", &seconds, &run)
			m.After(seconds, func() error { return effect(L, run) })
			return 0
		},
		"crash": func(L *lua.LState) int {
			code := 1
			vm.Args(L, "crash(code)", vm.Optional(&code))
			m.Crash(code)
			return 0
		},
		"freeze": func(L *lua.LState) int {
			seconds := math.Inf(1)
			vm.Args(L, "freeze(seconds)", vm.Optional(&seconds))
			m.Freeze(seconds)
			return 0
		},
		"kick": func(*lua.LState) int { m.Kick(); return 0 },
	}
	for name, act := range worldActions() {
		functions[name] = func(L *lua.LState) int {
			w, err := m.World()
			check(L, err)
			return act(L, w)
		}
	}
	return functions
}

func remoteCall(L *lua.LState, function string) (name string, args []string) {
	var values []lua.LValue
	vm.Args(L, function+"(name, ...)", &name, vm.Rest(&values))
	for _, value := range values {
		args = append(args, vm.ToString(L, value))
	}
	return name, args
}

func returnText(L *lua.LState, text string, found bool) int {
	if !found {
		return vm.Return(L, lua.LNil)
	}
	return vm.Return(L, text)
}

func worldActions() map[string]func(*lua.LState, game.ModWorld) int {
	return map[string]func(*lua.LState, game.ModWorld) int{
		"ground": func(L *lua.LState, w game.ModWorld) int {
			var at *lua.LTable
			vm.Args(L, "ground(point)", &at)
			return vm.Return(L, w.Ground(point(L, w, at)))
		},
		"spawn": func(L *lua.LState, w game.ModWorld) int {
			var prefab string
			var at *lua.LTable
			options := struct {
				Yaw        float64
				Persistent bool
				Items      map[string]int
				Data       map[string]string
			}{Persistent: true}
			vm.Args(L, "spawn(prefab, point, options)", &prefab, &at, vm.Optional(&options))
			o := store.Object{Prefab: prefab, Position: point(L, w, at), Yaw: options.Yaw, Persistent: options.Persistent, Data: options.Data}
			for _, item := range slices.Sorted(maps.Keys(options.Items)) {
				o.Items = append(o.Items, store.Item{Prefab: item, Stack: options.Items[item], Quality: 1})
			}
			id, err := w.Spawn(o)
			check(L, err)
			return vm.Return(L, id)
		},
		"destroy": func(L *lua.LState, w game.ModWorld) int {
			var id string
			vm.Args(L, "destroy(id)", &id)
			return vm.Return(L, w.Destroy(id))
		},
		"move_all": func(L *lua.LState, w game.ModWorld) int {
			var id string
			vm.Args(L, "move_all(id)", &id)
			check(L, w.MoveAll(id))
			return 0
		},
		"claim": func(L *lua.LState, w game.ModWorld) int {
			var id string
			vm.Args(L, "claim(id)", &id)
			return vm.Return(L, w.Claim(id))
		},
		"store": func(L *lua.LState, w game.ModWorld) int {
			var id, key string
			var value lua.LValue
			vm.Args(L, "store(id, key, value)", &id, &key, &value)
			kind := "string"
			if n, isNumber := value.(lua.LNumber); isNumber && float64(n) != float64(int32(n)) {
				kind = "float"
			} else if isNumber || value.Type() == lua.LTBool {
				kind = "int"
			}
			check(L, w.Store(id, key, kind, vm.ToString(L, value)))
			return 0
		},
		"objects": func(L *lua.LState, w game.ModWorld) int {
			var prefab string
			var near *lua.LTable
			var centre terrain.Vec
			var radius float64
			if vm.Args(L, "objects(prefab, near, radius)", vm.Optional(&prefab), vm.Optional(&near), vm.Optional(&radius)); near != nil {
				centre = point(L, w, near)
			}
			var objects []object
			for _, o := range w.Objects(func(o *store.Object) bool {
				return (prefab == "" || o.Prefab == prefab) && (near == nil || o.Position.Flat(centre) <= cmp.Or(radius, 4))
			}) {
				objects = append(objects, object{o.Position, o.ID, o.Prefab, o.Persistent, w.Owns(o), o.Data})
			}
			return vm.Return(L, objects)
		},
		"global_key": func(L *lua.LState, w game.ModWorld) int {
			var name string
			value := lua.LNil
			vm.Args(L, "global_key(name, value)", &name, vm.Optional(&value))
			if value.Type() == lua.LTBool {
				w.SetKey(name, value == lua.LTrue)
			} else if value != lua.LNil {
				w.SetKey(name+" "+vm.ToString(L, value), true)
			}
			for _, key := range w.Keys() {
				if key, text, valued := strings.Cut(key, " "); strings.EqualFold(key, name) && valued {
					return vm.Return(L, text)
				} else if strings.EqualFold(key, name) {
					return vm.Return(L, true)
				}
			}
			return vm.Return(L, lua.LNil)
		},
	}
}
