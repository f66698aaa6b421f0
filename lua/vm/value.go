package vm

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/decode"
)

// maxExact is the largest integer below which a Lua number holds them all.
const maxExact = 1 << 53

// Value converts a Go value for Lua:
//
//   - package decode's plain values and json.RawMessage keep their keys
//   - a struct becomes a table with decode.Snake names; the tag `lua:"name"`
//     renames a field, `lua:"-"` hides it, and embedded structs are flattened
//   - a struct gets the Shape of a Record, and a slice that of a List
//   - an integer beyond 2^53 becomes a string, and a time.Duration seconds
//   - a nil pointer becomes nil, and a nil slice or map an empty table
//   - an error or an encoding.TextMarshaler becomes its text
//   - a lua.LValue stays as it is; a lua.LGFunction or *Module becomes Lua's
func Value(L *lua.LState, value any) lua.LValue {
	if r := reflect.ValueOf(value); !r.IsValid() || r.Kind() == reflect.Pointer && r.IsNil() {
		return lua.LNil
	}
	switch v := value.(type) {
	case lua.LValue:
		return v
	case string:
		return lua.LString(v)
	case float64:
		return lua.LNumber(v)
	case []byte:
		return lua.LString(v)
	case time.Duration:
		return lua.LNumber(v.Seconds())
	case json.Number:
		return jsonNumber(v)
	case json.RawMessage:
		if len(v) == 0 {
			return lua.LNil
		}
		plain, err := decode.JSON(v)
		Check(L, err)
		return Value(L, plain)
	case decode.Object:
		table := L.CreateTable(0, len(v))
		for _, m := range v {
			table.RawSetString(m.Key, Value(L, m.Value))
		}
		return table
	case *Module:
		return v.Table(L)
	case lua.LGFunction:
		return L.NewFunction(v)
	case func(*lua.LState) int:
		return L.NewFunction(v)
	case error:
		return lua.LString(v.Error())
	case encoding.TextMarshaler:
		text, err := v.MarshalText()
		Check(L, err)
		return lua.LString(text)
	}
	return reflected(L, reflect.ValueOf(value))
}

func jsonNumber(text json.Number) lua.LValue {
	if n, err := text.Int64(); !strings.ContainsAny(string(text), ".eE") && (err != nil || n > maxExact || n < -maxExact) {
		return lua.LString(text)
	}
	n, _ := text.Float64() // out of range gives an infinity
	return lua.LNumber(n)
}

func reflected(L *lua.LState, r reflect.Value) lua.LValue {
	switch kind := r.Kind(); {
	case kind == reflect.Bool:
		return lua.LBool(r.Bool())
	case kind == reflect.String:
		return lua.LString(r.String())
	case r.CanInt():
		return jsonNumber(json.Number(strconv.FormatInt(r.Int(), 10)))
	case r.CanUint():
		return jsonNumber(json.Number(strconv.FormatUint(r.Uint(), 10)))
	case r.CanFloat():
		return lua.LNumber(r.Float())
	case kind == reflect.Pointer:
		return Value(L, r.Elem().Interface())
	case kind == reflect.Slice || kind == reflect.Array:
		table := L.CreateTable(r.Len(), 0)
		for i := range r.Len() {
			table.RawSetInt(i+1, Value(L, r.Index(i).Interface()))
		}
		if r.Len() == 0 && r.Type().Elem().Kind() == reflect.Interface {
			return table // JSON that Lua has written has [] for any empty table
		}
		return List(L).On(table)
	case kind == reflect.Map:
		table, keys := L.CreateTable(0, r.Len()), r.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
		for _, key := range keys {
			table.RawSet(Value(L, key.Interface()), Value(L, r.MapIndex(key).Interface()))
		}
		return table
	case kind == reflect.Struct:
		table, layout := L.CreateTable(0, r.NumField()), layoutOf(L, r.Type())
		for _, f := range layout.fields {
			if field, err := r.FieldByIndexErr(f.Index); err == nil {
				table.RawSetString(f.Name, Value(L, field.Interface()))
			}
		}
		return layout.shape.On(table)
	}
	panic(fmt.Sprintf("a %s cannot be given to Lua", r.Type()))
}

// layout is the fields of a struct that Lua sees, under their Lua names.
type layout struct {
	fields []reflect.StructField
	shape  *Shape
}

func layoutOf(L *lua.LState, t reflect.Type) layout {
	l, known := Of(L).layouts[t]
	if !known {
		var names []string
		for _, f := range reflect.VisibleFields(t) {
			if tag := f.Tag.Get("lua"); f.IsExported() && tag != "-" && (!f.Anonymous || tag != "") {
				f.Name = cmp.Or(tag, decode.Snake(f.Name))
				l.fields, names = append(l.fields, f), append(names, f.Name)
			}
		}
		l.shape = Record(L, names...)
		Of(L).layouts[t] = l
	}
	return l
}
