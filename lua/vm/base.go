package vm

import (
	"runtime"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func (v *VM) openBase() {
	lua.OpenBase(v.L)
	v.loaded = v.L.G.Registry.RawGetString("_LOADED").(*lua.LTable)
	for _, name := range []string{"_printregs", "newproxy", "_GOPHER_LUA_VERSION"} {
		v.L.SetGlobal(name, lua.LNil)
	}
	next, nextIndex := v.L.NewFunction(baseNext), v.L.NewFunction(baseNextIndex)
	v.L.SetGlobal("next", next)
	v.library("_G", map[string]lua.LGFunction{
		"assert":         Assert,
		"collectgarbage": baseCollectgarbage,
		"dofile":         baseDofile,
		"error":          baseError,
		"getmetatable":   baseGetmetatable,
		"ipairs":         func(L *lua.LState) int { return push(L, nextIndex, L.CheckTable(1), lua.LNumber(0)) },
		"load":           baseLoad,
		"loadfile":       baseLoadfile,
		"loadstring":     baseLoad,
		"pairs":          func(L *lua.LState) int { return push(L, next, Contents(L, L.CheckTable(1)), lua.LNil) },
		"pcall":          basePcall,
		"print":          basePrint,
		"rawset":         baseRawset,
		"select":         baseSelect,
		"require":        baseRequire,
		"setmetatable":   baseSetmetatable,
		"tonumber":       baseTonumber,
		"tostring":       func(L *lua.LState) int { return push(L, lua.LString(ToString(L, L.CheckAny(1)))) },
		"unpack":         tableUnpack,
		"xpcall":         baseXpcall,
	})
}

// asString converts strings, numbers and error objects.
func asString(value lua.LValue) (string, bool) {
	switch value := value.(type) {
	case lua.LString:
		return string(value), true
	case lua.LNumber:
		return formatNumber(float64(value)), true
	}
	if e := ErrorOf(value); e != nil {
		return e.Error(), true
	}
	return "", false
}

func checkString(L *lua.LState, i int) string {
	text, ok := asString(L.Get(i))
	if !ok {
		L.TypeError(i, lua.LTString)
	}
	return text
}

func optString(L *lua.LState, i int, absent string) string {
	if L.Get(i) == lua.LNil {
		return absent
	}
	return checkString(L, i)
}

// HasText reports whether value is a string or has a __tostring.
func HasText(value lua.LValue) bool {
	return value.Type() == lua.LTString || metafield(value, "__tostring") != lua.LNil
}

// ToString is Lua's tostring, for use inside a binding.
func ToString(L *lua.LState, value lua.LValue) string {
	method := L.GetMetaField(value, "__tostring")
	if method == lua.LNil {
		if text, ok := asString(value); ok {
			return text
		}
		return value.String()
	}
	text, ok := asString(call1(L, method, value))
	if !ok {
		L.RaiseError("'__tostring' must return a string")
	}
	return text
}

func basePrint(L *lua.LState) int {
	line := buffer{L: L}
	for i, value := range Arguments(L, 1) {
		if i > 0 {
			line.add("\t")
		}
		line.add(ToString(L, value))
	}
	line.add("\n")
	put(L, &file{writer: Of(L).options.Stdout}, line.bytes)
	return 0
}

// baseSetmetatable takes only tables; the library's also changes userdata and whole types.
func baseSetmetatable(L *lua.LState) int {
	table := L.CheckTable(1)
	L.CheckTypes(2, lua.LTNil, lua.LTTable)
	if metafield(table, "__metatable") != lua.LNil {
		L.RaiseError("cannot change a protected metatable")
	}
	table.Metatable = L.CheckAny(2)
	return push(L, table)
}

func baseCollectgarbage(L *lua.LState) int {
	switch optString(L, 1, "collect") {
	case "count":
		heap, _ := Of(L).limits.usage()
		return push(L, lua.LNumber(heap)/1024)
	case "collect":
		runtime.GC()
	}
	return push(L, lua.LNumber(0))
}

func baseNext(L *lua.LState) int {
	table := L.CheckTable(1)
	key, value := table.Next(L.Get(2))
	if key != lua.LNil {
		return push(L, key, value)
	}
	if !table.HasPlace(L.Get(2)) {
		L.RaiseError("invalid key to 'next'")
	}
	return push(L, key)
}

func baseSelect(L *lua.LState) int {
	top := L.GetTop()
	if text, _ := L.Get(1).(lua.LString); strings.HasPrefix(string(text), "#") {
		return push(L, lua.LNumber(top-1))
	}
	first := min(checkInt(L, 1), top)
	if first < 0 {
		first += top
	}
	if first < 1 {
		L.ArgError(1, "index out of range")
	}
	return top - first
}

func baseRawset(L *lua.LState) int {
	L.RawSet(L.CheckTable(1), L.CheckAny(2), L.CheckAny(3))
	return push(L, L.Get(1))
}

func baseNextIndex(L *lua.LState) int {
	i := checkInt(L, 2) + 1
	if value := L.CheckTable(1).RawGetInt(i); value != lua.LNil {
		return push(L, lua.LNumber(i), value)
	}
	return 0
}
