package vm

import (
	"sort"

	lua "github.com/yuin/gopher-lua"
)

func (v *VM) openTable() {
	v.library("table", map[string]lua.LGFunction{
		"concat":   tableConcat,
		"getn":     func(L *lua.LState) int { return push(L, lua.LNumber(L.CheckTable(1).Len())) },
		"insert":   tableInsert,
		"maxn":     tableMaxn,
		"pack":     func(L *lua.LState) int { return push(L, Pack(L, Arguments(L, 1))) },
		"foreach":  tableForeach,
		"foreachi": tableForeachi,
		"remove":   tableRemove,
		"sort":     tableSort,
		"unpack":   tableUnpack,
	})
}

func tableConcat(L *lua.LState) int {
	table, separator := L.CheckTable(1), optString(L, 2, "")
	out := buffer{L: L}
	for i, last := optInt(L, 3, 1), optInt(L, 4, table.Len()); i <= last; i++ {
		text, ok := asString(table.RawGetInt(i))
		if !ok {
			L.RaiseError("invalid value (%s) at index %d in table for 'concat'", table.RawGetInt(i).Type(), i)
		}
		out.add(text)
		if i < last {
			out.add(separator)
		}
	}
	return push(L, out.value())
}

func tableInsert(L *lua.LState) int {
	table := L.CheckTable(1)
	end := listLength(L, table) + 1
	at := end
	if L.GetTop() == 3 {
		at = checkInt(L, 2)
	} else if L.GetTop() != 2 {
		L.RaiseError("wrong number of arguments to 'insert'")
	}
	if at < 0 {
		L.ArgError(2, "position out of bounds")
	}
	for i := end; i > at; i-- {
		table.RawSetInt(i, table.RawGetInt(i-1))
	}
	table.RawSetInt(at, L.Get(-1))
	return 0
}

func tableRemove(L *lua.LState) int {
	table := L.CheckTable(1)
	last := table.Len()
	at := optInt(L, 2, last)
	if at < 1 || at > last {
		return 0
	}
	return push(L, table.Remove(at))
}

func tableMaxn(L *lua.LState) int {
	var most lua.LNumber
	L.CheckTable(1).ForEach(func(key, _ lua.LValue) {
		if n, ok := key.(lua.LNumber); ok {
			most = max(most, n)
		}
	})
	return push(L, most)
}

// Pack is table.pack.
func Pack(L *lua.LState, values []lua.LValue) *lua.LTable {
	table := L.CreateTable(len(values), 1)
	for i, value := range values {
		table.RawSetInt(i+1, value)
	}
	table.RawSetString("n", lua.LNumber(len(values)))
	return table
}

// tableForeach and tableForeachi end at the first result that is not nil.
func tableForeach(L *lua.LState) int {
	table, fn := L.CheckTable(1), L.CheckFunction(2)
	for key, value := table.Next(lua.LNil); key != lua.LNil; key, value = table.Next(key) {
		if result := call1(L, fn, key, value); result != lua.LNil {
			return push(L, result)
		}
	}
	return 0
}

func tableForeachi(L *lua.LState) int {
	table, fn := L.CheckTable(1), L.CheckFunction(2)
	for i := range table.Len() {
		if result := call1(L, fn, lua.LNumber(i+1), table.RawGetInt(i+1)); result != lua.LNil {
			return push(L, result)
		}
	}
	return 0
}

func tableUnpack(L *lua.LState) int {
	table := L.CheckTable(1)
	first, last := optInt(L, 2, 1), optInt(L, 3, table.Len())
	if last-first >= maxRegisters/4 {
		L.RaiseError("too many results to unpack")
	}
	for i := first; i <= last; i++ {
		L.Push(table.RawGetInt(i))
	}
	return max(last-first+1, 0)
}

func tableSort(L *lua.LState) int {
	table, less := L.CheckTable(1), L.LessThan
	if L.Get(2) != lua.LNil {
		fn := L.CheckFunction(2)
		less = func(a, b lua.LValue) bool { return lua.LVAsBool(call1(L, fn, a, b)) }
	}
	items := make([]lua.LValue, table.Len())
	for i := range items {
		items[i] = table.RawGetInt(i + 1)
	}
	compared := 0
	sort.Slice(items, func(i, j int) bool {
		if compared++; compared%4096 == 0 {
			Poll(L)
		}
		return less(items[i], items[j])
	})
	for i, value := range items {
		table.RawSetInt(i+1, value)
	}
	return 0
}
