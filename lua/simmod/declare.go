package simmod

import (
	"errors"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/sim/game"
	"vtlua/lua/vm"
)

// declarations are what a mod does as it loads.
func declarations(m *game.Mod, objects *tables) map[string]lua.LGFunction {
	functions := map[string]lua.LGFunction{
		"command": func(L *lua.LState) int {
			var name string
			var run *lua.LFunction
			var options game.CommandOptions
			vm.Args(L, "command(name, run, options)", &name, &run, vm.Optional(&options))
			m.Command(name, options, func(args []string) error {
				lines, err := call(L, run, spread(args)...)
				for _, line := range lines {
					if line != lua.LNil {
						m.Print(line.String())
					}
				}
				return err
			})
			return 0
		},
		"extension": func(L *lua.LState) int {
			var path string
			var run *lua.LFunction
			var options game.ExtensionOptions
			vm.Args(L, "extension(path, run, options)", &path, &run, vm.Optional(&options))
			check(L, m.Extension(path, options, func(args []string) (map[string]any, error) {
				results, err := call(L, run, spread(args)...)
				if results = append(results, lua.LNil, lua.LNil, lua.LString("Refused")); err != nil {
					return nil, err
				}
				if code, refused := results[1].(lua.LString); refused && results[0] == lua.LNil {
					return nil, game.Refusal{Code: string(code), Message: lua.LVAsString(results[2])}
				}
				value, err := native(results[0])
				fields, _ := value.(map[string]any)
				return fields, err
			}))
			return 0
		},
		"static": func(L *lua.LState) int {
			var path string
			var value lua.LValue
			vm.Args(L, "static(path, value)", &path, &value)
			m.Static(path, func(args []any) (any, error) { return callStatic(L, value, args) })
			objects.declareStatic(path, value)
			return 0
		},
		"class": func(L *lua.LState) int {
			var name string
			var members *lua.LTable
			vm.Args(L, "class(name, members)", &name, &members)
			objects.declareClass(m, name, members)
			return vm.Return(L, members)
		},
		"patch": func(L *lua.LState) int {
			var patch game.Patch
			vm.Args(L, "patch(method, options)", &patch.Method, vm.Optional(&patch))
			check(L, m.AddPatch(patch))
			return 0
		},
		"config": func(L *lua.LState) int {
			var section, key string
			var otherwise lua.LValue
			var options struct{ Sync bool }
			vm.Args(L, "config(section, key, default, options)", &section, &key, &otherwise, vm.Optional(&options))
			setting := m.Bind(section, key, scalar(L, otherwise), options.Sync)
			return vm.Return(L, lua.LGFunction(func(L *lua.LState) int {
				if L.GetTop() > 0 {
					setting.Set(scalar(L, L.Get(1)))
				}
				return vm.Return(L, setting.Get())
			}))
		},
		"lock_config": func(L *lua.LState) int {
			vm.Args(L, "lock_config()")
			m.LockConfig()
			return 0
		},
		"skill": func(L *lua.LState) int {
			var identifier string
			vm.Args(L, "skill(identifier)", &identifier)
			m.AddSkill(identifier)
			return 0
		},
		"supply": func(L *lua.LState) int {
			var choose *lua.LFunction
			vm.Args(L, "supply(choose)", &choose)
			m.AddSupply(func(purpose game.Purpose) (ids []string, err error) {
				results, err := call(L, choose, string(purpose))
				if err != nil || len(results) == 0 || results[0] == lua.LNil {
					return nil, err
				}
				list, ok := results[0].(*lua.LTable)
				if !ok {
					return nil, errors.New("the function of mod.supply must return a list of objects")
				}
				for i := range list.Len() {
					if object, ok := list.RawGetInt(i + 1).(*lua.LTable); ok {
						ids = append(ids, object.RawGetString("id").String())
					}
				}
				return ids, nil
			})
			return 0
		},
		"require_same_version": func(L *lua.LState) int {
			vm.Args(L, "require_same_version()")
			m.RequireSameVersion()
			return 0
		},
		"rpc": func(L *lua.LState) int {
			var name string
			var handle *lua.LFunction
			vm.Args(L, "rpc(name, handle)", &name, &handle)
			m.RPC(name, func(args []string) error { return effect(L, handle, spread(args)...) })
			return 0
		},
		"on": func(L *lua.LState) int {
			var event string
			var hook *lua.LFunction
			vm.Args(L, "on(event, hook)", &event, &hook)
			check(L, m.On(game.Event(event), func(args ...any) error { return effect(L, hook, args...) }))
			return 0
		},
	}
	for _, kind := range []game.ContentKind{game.Item, game.Prefab, game.Piece, game.Recipe, game.StatusEffect} {
		functions[string(kind)] = func(L *lua.LState) int {
			content := game.Content{Kind: kind}
			vm.Args(L, string(kind)+"(name, options)", &content.Name, vm.Optional(&content))
			m.AddContent(content)
			return 0
		}
	}
	return functions
}

// effect is call for a function whose results mean nothing.
func effect(L *lua.LState, function *lua.LFunction, args ...any) error {
	_, err := call(L, function, args...)
	return err
}

func scalar(L *lua.LState, value lua.LValue) any {
	if kind := value.Type(); kind != lua.LTBool && kind != lua.LTNumber && kind != lua.LTString {
		check(L, errors.New("a setting is a boolean, a number or a string"))
	}
	plain, err := native(value)
	check(L, err)
	return plain
}
