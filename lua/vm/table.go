package vm

import (
	"sort"
	"sync/atomic"

	lua "github.com/yuin/gopher-lua"
)

func (v *VM) openTable() {
	v.library("table", map[string]lua.LGFunction{
		"concat": tableConcat,
		"getn":   func(L *lua.LState) int { return push(L, lua.LNumber(length(L.CheckTable(1)))) },
		"insert": tableInsert,
		"maxn":   tableMaxn,
		"pack":   tablePack,
		"remove": tableRemove,
		"sort":   tableSort,
		"unpack": tableUnpack,
	})
}

// item is table[i]; the library's RawGetInt sees only the array part.
func item(table *lua.LTable, i int) lua.LValue {
	if i >= 1 && i < lua.MaxArrayIndex {
		return table.RawGetInt(i)
	}
	return table.RawGetH(lua.LNumber(i))
}

// length is #table, also for a list that goes on beyond the array part.
func length(table *lua.LTable) int {
	n := table.Len()
	if n < lua.MaxArrayIndex-1 {
		// Len walks over trailing nils, which would make emptying a list quadratic.
		table.Remove(n + 1)
		return n
	}
	// A long list is mostly asked again after one item has come or gone.
	for guess := int(lastLength.Load()) - 1; guess >= n && guess <= int(lastLength.Load())+1; guess++ {
		if item(table, guess+1) == lua.LNil && item(table, guess) != lua.LNil {
			lastLength.Store(int64(guess))
			return guess
		}
	}
	absent := 2 * n
	for absent < 1<<52 && item(table, absent) != lua.LNil {
		n, absent = absent, 2*absent
	}
	n += sort.Search(absent-n, func(i int) bool { return item(table, n+1+i) == lua.LNil })
	lastLength.Store(int64(n))
	return n
}

// lastLength is only a guess for length, so interpreters may share it.
var lastLength atomic.Int64

func tableConcat(L *lua.LState) int {
	table, separator := L.CheckTable(1), optString(L, 2, "")
	out := buffer{L: L}
	for i, last := optInt(L, 3, 1), optInt(L, 4, length(table)); i <= last; i++ {
		text, ok := asString(item(table, i))
		if !ok {
			L.RaiseError("invalid value (%s) at index %d in table for 'concat'", item(table, i).Type(), i)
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
		table.RawSetInt(i, item(table, i-1))
	}
	table.RawSetInt(at, L.Get(-1))
	return 0
}

func tableRemove(L *lua.LState) int {
	table := L.CheckTable(1)
	last := length(table)
	at := optInt(L, 2, last)
	if at < 1 || at > last {
		return 0
	}
	if last < lua.MaxArrayIndex {
		return push(L, table.Remove(at))
	}
	removed := item(table, at)
	for i := at; i <= last; i++ {
		table.RawSetInt(i, item(table, i+1))
	}
	return push(L, removed)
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

func tablePack(L *lua.LState) int {
	table := L.CreateTable(L.GetTop(), 1)
	for i, value := range arguments(L, 1) {
		table.RawSetInt(i+1, value)
	}
	table.RawSetString("n", lua.LNumber(L.GetTop()))
	return push(L, table)
}

func tableUnpack(L *lua.LState) int {
	table := L.CheckTable(1)
	first, last := optInt(L, 2, 1), optInt(L, 3, length(table))
	if last-first >= maxRegisters/4 {
		L.RaiseError("too many results to unpack")
	}
	for i := first; i <= last; i++ {
		L.Push(item(table, i))
	}
	return max(last-first+1, 0)
}

func tableSort(L *lua.LState) int {
	table, less := L.CheckTable(1), L.LessThan
	if L.Get(2) != lua.LNil {
		fn := L.CheckFunction(2)
		less = func(a, b lua.LValue) bool { return lua.LVAsBool(call1(L, fn, a, b)) }
	}
	items := make([]lua.LValue, length(table))
	for i := range items {
		items[i] = item(table, i+1)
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
