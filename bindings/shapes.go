package bindings

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/lua/vm"
	"vtlua/stdlib/reference"
)

// shapeResults gives the results of a call that is written in Lua the shapes
// that stdlib/definitions declares, as vm.Value does for Go's types.
func shapeResults(L *lua.LState, call string, results []lua.LValue) {
	for i, result := range results {
		if _, ok := result.(*lua.LTable); ok { // which spares other calls the reading of the definitions
			for _, function := range reference.Read().Find(call) {
				if i < len(function.Returns) {
					shaper(L, function.Returns[i].Type)(result)
				}
			}
		}
	}
}

// shaper looks a type up once, however many rows have it.
func shaper(L *lua.LState, typeName string) func(lua.LValue) {
	typeName = strings.TrimSuffix(typeName, "?")
	var shape *vm.Shape
	each := func(lua.LValue) {}
	if item, isList := strings.CutSuffix(typeName, "[]"); isList {
		shape, each = vm.List(L), shaper(L, item)
	} else if item, isDictionary := strings.CutPrefix(typeName, "table<string, "); isDictionary {
		shape, each = vm.Names(L), shaper(L, strings.TrimSuffix(item, ">"))
	} else if fields := reference.Read().Members(typeName); len(fields) > 0 {
		shape = vm.Record(L, fields...)
	}
	return func(value lua.LValue) {
		if table, ok := value.(*lua.LTable); ok && shape != nil {
			shape.On(table).ForEach(func(_, item lua.LValue) { each(item) })
		}
	}
}
