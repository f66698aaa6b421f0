package bridge

import (
	"math"
	"reflect"
	"strconv"
	"strings"

	"vtlua/host/sim/terrain"
)

// Results is what a function returns whose number of results is known only as it runs.
type Results []any

// invoke calls a member's Go function. fits is false if the arguments do not suit it.
func (all *Classes) invoke(function any, args []any, optional int) (results []any, fits bool, err error) {
	f := reflect.ValueOf(function)
	t, in := f.Type(), []reflect.Value{}
	fixed := t.NumIn()
	if t.IsVariadic() {
		fixed--
	}
	if len(args) < fixed-optional || len(args) > fixed && !t.IsVariadic() {
		return nil, false, nil
	}
	for i := range max(fixed, len(args)) {
		wanted := t.In(min(i, t.NumIn()-1))
		if i >= fixed {
			wanted = wanted.Elem()
		}
		value := reflect.Zero(wanted)
		if i < len(args) {
			if value = all.convert(args[i], wanted); !value.IsValid() {
				return nil, false, nil
			}
		}
		in = append(in, value)
	}
	for _, out := range f.Call(in) {
		if several, ok := out.Interface().(Results); ok {
			results = append(results, several...)
		} else if out.Type() == reflect.TypeFor[error]() {
			err, _ = out.Interface().(error)
		} else {
			results = append(results, out.Interface())
		}
	}
	return results, true, err
}

// call runs the first overload that fits.
func (all *Classes) call(on Object, name string, m *Member, args []any) ([]any, error) {
	if !m.Static {
		args = append([]any{on.Self}, args...)
	}
	none := refuse("no_overload", "nothing fits these arguments of %s", name)
	for _, overload := range m.Overloads {
		signature := strings.Join(overload.Parameters, ", ")
		if results, fits, err := all.invoke(overload.Func, args, strings.Count(signature, "?")); fits {
			return results, err
		}
		none.Names = append(none.Names, on.Class.short()+"."+name+"("+signature+")")
	}
	return nil, none
}

// convert gives an argument a Go type, and is the zero Value if it cannot have it.
func (all *Classes) convert(value any, to reflect.Type) (converted reflect.Value) {
	kind := to.Kind()
	if c, ok := value.(cast); ok {
		kinds := map[string]reflect.Kind{"int": reflect.Int, "long": reflect.Int64, "float": reflect.Float32, "string": reflect.String, "byte[]": reflect.Slice}
		if wanted, known := kinds[c.to]; known && kind != wanted && kind != reflect.Interface && kind != reflect.Float64 {
			return converted
		}
		value = c.value
	}
	if o, ok := value.(Object); ok {
		value = o.Self
	}
	switch v := value.(type) {
	case nil:
		if kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Slice || kind == reflect.Map || kind == reflect.String {
			return reflect.Zero(to)
		}
		return converted
	case float64:
		whole := kind == reflect.Int && v == float64(int32(v)) || kind == reflect.Int64 && v == math.Trunc(v) && math.Abs(v) <= 1<<53
		if whole || kind == reflect.Float32 {
			return reflect.ValueOf(v).Convert(to)
		}
	case string:
		if n, err := strconv.ParseInt(v, 10, 64); err == nil && kind == reflect.Int64 {
			return reflect.ValueOf(n)
		} else if to == reflect.TypeFor[[]byte]() {
			return reflect.ValueOf([]byte(v))
		}
	case *byteArray:
		value = v.bytes
	case *collection:
		if kind == reflect.Slice {
			return all.convert(v.items, to)
		}
	case []any:
		if kind == reflect.Slice {
			return all.convertList(v, to)
		}
	case map[string]any:
		if class := all.byType[to]; class != nil {
			return all.construct(class, v)
		}
	}
	if reflect.TypeOf(value).AssignableTo(to) {
		return reflect.ValueOf(value)
	}
	return converted
}

func (all *Classes) convertList(items []any, to reflect.Type) reflect.Value {
	list := reflect.MakeSlice(to, 0, len(items))
	for _, item := range items {
		converted := all.convert(item, to.Elem())
		if !converted.IsValid() {
			return converted
		}
		list = reflect.Append(list, converted)
	}
	return list
}

// construct makes an object from a table, with the constructor that takes nothing and the fields' setters.
func (all *Classes) construct(class *Class, fields map[string]any) (none reflect.Value) {
	if class == all.byType[reflect.TypeFor[terrain.Vec]()] {
		var v terrain.Vec
		for name, value := range fields {
			number, ok := value.(float64)
			axis := map[string]*float64{"x": &v.X, "y": &v.Y, "z": &v.Z}[name]
			if !ok || axis == nil {
				return none
			}
			*axis = number
		}
		return reflect.ValueOf(v)
	}
	members := class.all(nil)
	if members["new"] == nil {
		return none
	}
	made, err := all.call(Object{Class: class}, "new", members["new"], nil)
	if err != nil {
		return none
	}
	for name, value := range fields {
		if m := members[name]; m == nil || m.Set == nil {
			return none
		} else if _, fits, _ := all.invoke(m.Set, []any{made[0], value}, 0); !fits {
			return none
		}
	}
	return reflect.ValueOf(made[0])
}

// get reads a field.
func (all *Classes) get(on Object, m *Member) (any, error) {
	args := []any{on.Self}
	if m.Static {
		args = nil
	}
	results, _, err := all.invoke(m.Get, args, 0)
	return results[0], err
}
