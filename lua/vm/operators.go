package vm

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/lua/vm/compile"
)

// openOperators makes the functions that compiled code calls in place of the
// library's instructions.
func (v *VM) openOperators() {
	v.operators = map[string]lua.LValue{
		compile.Concat: v.L.NewFunction(concat),
		compile.Length: v.L.NewFunction(lengthOperator),
		compile.Resume: v.L.NewFunction(unreadResume),
		compile.Pcall:  v.L.NewFunction(unreadPcall),
		compile.Extend: v.L.NewFunction(func(L *lua.LState) int {
			table, last := L.CheckTable(1), checkInt(L, 2)
			for i, value := range Arguments(L, 3) {
				table.RawSetInt(last+1+i, value)
			}
			return push(L, table)
		}),
	}
}

// concat formats numbers as Lua does, and asks before it allocates.
func concat(L *lua.LState) int {
	var few [8]string
	right := L.Get(-1)
	for i := L.GetTop() - 1; i >= 1; {
		first := i + 1
		for first > 1 && lua.LVCanConvToString(right) && lua.LVCanConvToString(L.Get(first-1)) {
			first--
		}
		if first > i {
			right = concatMetamethod(L, L.Get(i), right)
			i--
			continue
		}
		L.Replace(i+1, right)
		parts, size := few[:0], 0
		for j := first; j <= i+1; j++ {
			text, _ := asString(L.Get(j))
			parts, size = append(parts, text), size+len(text)
		}
		reserve(L, size)
		right, i = lua.LString(strings.Join(parts, "")), first-1
	}
	return push(L, right)
}

// concatMetamethod calls either operand's, or else blames the one that does not fit.
func concatMetamethod(L *lua.LState, left, right lua.LValue) lua.LValue {
	for _, operand := range []lua.LValue{left, right} {
		if method := L.GetMetaField(operand, "__concat"); method != lua.LNil {
			return call1(L, method, left, right)
		}
	}
	if lua.LVCanConvToString(left) {
		left = right
	}
	L.RaiseError("attempt to concatenate a %s value", left.Type())
	return nil
}

// call1 calls fn unprotected, for one result.
func call1(L *lua.LState, fn lua.LValue, args ...lua.LValue) lua.LValue {
	L.Push(fn)
	L.Call(push(L, args...), 1)
	result := L.Get(-1)
	L.Pop(1)
	return result
}

func lengthOperator(L *lua.LState) int {
	switch value := L.Get(1).(type) {
	case lua.LString:
		return push(L, lua.LNumber(len(value)))
	case *lua.LTable:
		return push(L, lua.LNumber(listLength(L, value)))
	case *lua.LUserData:
		if method := metafield(value, "__len"); method != lua.LNil {
			return push(L, call1(L, method, value))
		}
	}
	L.RaiseError("attempt to get length of a %s value", L.Get(1).Type())
	return 0
}
