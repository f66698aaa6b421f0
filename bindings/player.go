package bindings

import (
	"regexp"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/lua/vm"
)

// objectID is an object's id, or a table that has one, such as a row of world.objects.
type objectID string

var idPattern = regexp.MustCompile(`^-?\d{1,19}:\d{1,10}$`)

func (id *objectID) Decode(value any) error {
	if object, ok := value.(decode.Object); ok {
		value, _ = object.Get("id")
	}
	text, _ := value.(string)
	if *id = objectID(text); !idPattern.MatchString(text) {
		return fault.New(fault.Invalid, `must be an object's id, such as "1234:56"`).WithFix("pass what world.spawn returned, or a row of world.objects")
	}
	return nil
}

// ofClient binds a call that takes only a client.
func ofClient(name string) lua.LGFunction {
	return func(L *lua.LState) int {
		var client *Handle
		vm.Args(L, name+"(client)", &client)
		return play(L, "player."+name, client)
	}
}

// ofName binds a call that takes a client and the name of something.
func ofName(name, parameter string) lua.LGFunction {
	return func(L *lua.LState) int {
		var client *Handle
		var what string
		vm.Args(L, name+"(client, "+parameter+")", &client, &what)
		return play(L, "player."+name, client, what)
	}
}

// require refuses an argument that is out of its range.
func require(L *lua.LState, holds bool, place, message string) {
	if !holds {
		vm.Raise(L, fault.At(place, vm.Mistake("%s", message)))
	}
}

var playerModule = &vm.Module{Name: "vt.player", Funcs: map[string]lua.LGFunction{
	"inventory":         ofClient("inventory"),
	"clear":             ofClient("clear"),
	"stats":             ofClient("stats"),
	"status_effects":    ofClient("status_effects"),
	"count":             ofName("count", "prefab"),
	"equip":             ofName("equip", "prefab"),
	"use":               ofName("use", "prefab"),
	"add_status_effect": ofName("add_status_effect", "name"),
	"skill":             ofName("skill", "name"),
	"set_skill": func(L *lua.LState) int {
		var client *Handle
		var name string
		var level float64
		vm.Args(L, "set_skill(client, name, level)", &client, &name, &level)
		require(L, level >= 0 && level <= 100, "set_skill: level", "must be from 0 to 100")
		return play(L, "player.set_skill", client, name, level)
	},
	"craft": func(L *lua.LState) int {
		var client *Handle
		var prefab string
		options := struct {
			Quality int
			Recipe  *string
			Shelter bool
		}{Quality: 1, Shelter: true}
		vm.Args(L, "craft(client, prefab, options)", &client, &prefab, vm.Optional(&options))
		require(L, options.Quality >= 1, "craft: options: quality", "must be at least 1")
		return play(L, "player.craft", client, prefab, options)
	},
	"interact": func(L *lua.LState) int {
		var client *Handle
		var id objectID
		var options struct {
			Item, Part *string
			Alt        bool
		}
		vm.Args(L, "interact(client, id, options)", &client, &id, vm.Optional(&options))
		require(L, !options.Alt || options.Item == nil, "interact: options", "alt is for the Use key, and cannot go with an item")
		return play(L, "player.interact", client, id, options)
	},
	"die": func(L *lua.LState) int {
		var client *Handle
		vm.Args(L, "die(client)", &client)
		vm.Check(L, client.Game(L).PermitCall(vm.Context(L), "player.die"))
		return vm.Done(L, client.Player(L).WhileUnprotected(vm.Context(L), func() error {
			_, err := runLibrary(L, "player.die", "character.die", client)
			return err
		}))
	},
}}
