package bindings

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/game/clr"
	"vtlua/lua/vm"
)

// LiveMembers asks the game what can follow one of its objects or types: after a
// colon an object's methods, and after a dot everything else. ok is false for any other value.
func LiveMembers(L *lua.LState, value lua.LValue, colon bool) (names []string, ok bool) {
	r, ok := asReceiver(L, value)
	if !ok {
		return nil, false
	}
	data, methods, err := r.client.Members(vm.Context(L), r.target)
	switch vm.Check(L, err); {
	case r.types != nil && colon:
		return nil, true
	case r.types != nil:
		return append(data, methods...), true
	case colon:
		return methods, true
	}
	return data, true
}

// ShowLive gives one of the game's objects with its fields, or a collection with
// its items. It runs no property. ok is false for any other value.
func ShowLive(L *lua.LState, value lua.LValue) (text string, ok bool) {
	r, ok := asReceiver(L, value)
	if !ok {
		return "", false
	}
	ctx, name := vm.Context(L), r.target.String()
	o, isObject := r.target.(*clr.Object)
	if isObject {
		name = o.Class
	}
	// Only arrays and generic types: to enumerate a Transform or a coroutine says less than its fields.
	if isObject && strings.ContainsAny(name, "[<") {
		if contents, err := r.client.Copy(ctx, o); err == nil {
			return name + " " + vm.Pretty(r.collection(L, contents, len(contents.Keys) > 0)), true
		}
	}
	fields, err := r.client.Fields(ctx, r.target)
	if err != nil && !isObject { // a namespace
		return "", false
	}
	vm.Check(L, err)
	return name + " " + vm.Pretty(r.table(L, fields)), true
}
