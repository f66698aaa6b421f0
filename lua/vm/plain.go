package vm

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
)

// Plain converts a Lua value to one of package decode's: nil, bool, string,
// float64, []any (also for an empty table) or decode.Object, in the order of
// insertion. An object gives its Go value, and a function stays *lua.LFunction.
func Plain(value lua.LValue) (any, error) {
	return (&flattener{open: map[*lua.LTable]bool{}}).value(value)
}

// Data is Plain for what will be written as JSON: it also refuses functions,
// numbers that are not finite, and objects other than json.Marshalers and errors.
func Data(value lua.LValue) (any, error) {
	return (&flattener{open: map[*lua.LTable]bool{}, dataOnly: true}).value(value)
}

type flattener struct {
	dataOnly      bool
	open          map[*lua.LTable]bool
	path          []lua.LValue
	values, bytes int
}

func (f *flattener) refuse(fix, format string, args ...any) error {
	return fault.At(Path(f.path[:min(len(f.path), 10)]), fault.New(fault.Invalid, format, args...).WithFix("%s", fix))
}

func (f *flattener) value(value lua.LValue) (any, error) {
	// Counting every visit also stops a small table that holds another many times over.
	if f.values++; f.values > maxValues || f.bytes > decode.MaxTextBytes {
		return nil, fault.New(fault.Invalid, "the table holds more than %d values or %d MiB of text", maxValues, decode.MaxTextBytes>>20).
			WithFix("pass less at a time")
	}
	switch v := value.(type) {
	case *lua.LNilType:
		return nil, nil
	case lua.LBool:
		return bool(v), nil
	case lua.LString:
		f.bytes += len(v)
		return string(v), nil
	case lua.LNumber:
		if n := float64(v); f.dataOnly && (math.IsNaN(n) || math.IsInf(n, 0)) {
			return nil, f.refuse("write it as a string", "JSON has no %s", formatNumber(n))
		}
		return float64(v), nil
	case *lua.LTable:
		return f.table(v)
	case *lua.LFunction:
		if !f.dataOnly {
			return v, nil
		}
	case *lua.LUserData:
		if _, marshals := v.Value.(json.Marshaler); marshals || !f.dataOnly {
			return v.Value, nil
		} else if text, ok := asString(v); ok {
			return text, nil
		}
	}
	return nil, f.refuse("pass only tables, strings, numbers and booleans", "a %s is not data", value.Type())
}

func (f *flattener) table(table *lua.LTable) (any, error) {
	if f.open[table] {
		return nil, f.refuse("leave out the field that leads back", "the table contains itself (a cycle)")
	}
	if len(f.path) >= decode.MaxDepth {
		return nil, f.refuse("flatten it", "tables nest deeper than %d levels", decode.MaxDepth)
	}
	f.open[table] = true
	defer delete(f.open, table)
	list, object := make([]any, table.Len()), decode.Object{}
	items := 0
	for key, value := table.Next(lua.LNil); key != lua.LNil; key, value = table.Next(key) {
		f.path = append(f.path, key)
		plain, err := f.value(value)
		if err != nil {
			return nil, err
		}
		f.path = f.path[:len(f.path)-1]
		if name, ok := key.(lua.LString); ok {
			f.bytes += len(name)
			object = append(object, decode.Member{Key: string(name), Value: plain})
		} else if isIndex(key, len(list)) {
			list[int(key.(lua.LNumber))-1] = plain
			items++
		} else {
			return nil, f.refuse("use string keys, or a list from 1 without holes", "the table has the key %s", Pretty(key))
		}
	}
	switch {
	case items < len(list):
		return nil, f.refuse("look for an item that is nil", "the list has a hole")
	case len(object) == 0:
		return list, nil
	case items > 0:
		return nil, f.refuse("make it one or the other", "the table mixes list items and named fields (%s)", object[0].Key)
	}
	return object, nil
}

func isIndex(key lua.LValue, last int) bool {
	n, ok := key.(lua.LNumber)
	return ok && n >= 1 && n <= lua.LNumber(last) && n == lua.LNumber(int(n))
}

// Path spells the keys that lead into a table, as in items[2].name.
func Path(keys []lua.LValue) string {
	var path strings.Builder
	for _, key := range keys {
		if isName(key) {
			fmt.Fprintf(&path, ".%s", key.String())
		} else {
			fmt.Fprintf(&path, "[%s]", Pretty(key))
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}

// JSON is the module vt.json.
var JSON = &Module{Name: "vt.json", Funcs: map[string]lua.LGFunction{
	"encode": func(L *lua.LState) int {
		var value lua.LValue
		Args(L, "json.encode(value)", &value)
		data, err := Data(value)
		Check(L, fault.At("json.encode", err))
		var text bytes.Buffer
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		Check(L, encoder.Encode(data))
		return push(L, lua.LString(bytes.TrimSpace(text.Bytes())))
	},
	"decode": func(L *lua.LState) int {
		var source string
		Args(L, "json.decode(text)", &source)
		text, err := decode.Text([]byte(source))
		Check(L, err)
		value, err := decode.JSON(text)
		return Result(L)(value, fault.At("json.decode", err))
	},
}}
