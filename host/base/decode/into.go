package decode

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"time"

	"vtlua/host/base/fault"
)

// Decoder is a type that reads its own plain value, such as a union. Its
// errors get the field's path.
type Decoder interface{ Decode(value any) error }

// Plainer is an opaque value that can also stand for a plain one.
type Plainer interface{ Plain() any }

// Into fills *target from a plain value and returns every problem, joined.
//
// A time.Duration is read from seconds. An `any` field takes the plain value,
// and a field takes an opaque value of its own type as it is. Embedded structs
// are flattened. The tag `decode:"name"` renames a field, `decode:"-"` hides
// it, and an Object tagged `decode:"*"` collects the unknown fields.
func Into(value, target any) error {
	var w walker
	w.fill("", value, reflect.ValueOf(target).Elem())
	return errors.Join(w.problems...)
}

// maxProblems keeps a wrong file from giving a message as long as itself.
const maxProblems = 50

type walker struct{ problems []error }

func (w *walker) fail(path string, err error) {
	if err != nil && len(w.problems) < maxProblems {
		w.problems = append(w.problems, fault.At(path, err))
	}
}

// within puts a field's path in front of its own decoder's problem. An index
// continues the path, as in plugins[2].
func within(path string, err error) error {
	e := *fault.From(err)
	if !strings.HasPrefix(e.Where, "[") {
		return fault.At(path, err)
	}
	e.Where = path + e.Where
	return &e
}

func (w *walker) fill(path string, value any, target reflect.Value) {
	if value == nil {
		return
	}
	if _, plain := value.([]any); !plain && reflect.TypeOf(value).AssignableTo(target.Type()) {
		target.Set(reflect.ValueOf(value))
		return
	}
	if opaque, ok := value.(Plainer); ok {
		value = opaque.Plain()
	}
	if d, ok := target.Addr().Interface().(Decoder); ok {
		for _, err := range fault.Split(d.Decode(value)) {
			w.fail("", within(path, err))
		}
		return
	}
	if t, ok := target.Addr().Interface().(Table); ok {
		w.fillFields(path, w.object(path, value), t.Fields())
		return
	}
	if target.Type() == reflect.TypeFor[Object]() {
		target.Set(reflect.ValueOf(w.object(path, value)))
		return
	}
	switch target.Kind() {
	case reflect.Pointer:
		if target.IsNil() {
			target.Set(reflect.New(target.Type().Elem()))
		}
		w.fill(path, value, target.Elem())
	case reflect.Struct:
		w.fillFields(path, w.object(path, value), fieldsOf(target))
	case reflect.Map:
		target.Set(reflect.MakeMap(target.Type()))
		for _, m := range w.object(path, value) {
			item := reflect.New(target.Type().Elem()).Elem()
			w.fill(join(path, m.Key), m.Value, item)
			target.SetMapIndex(reflect.ValueOf(m.Key).Convert(target.Type().Key()), item)
		}
	case reflect.Slice:
		list, ok := value.([]any)
		if o, isObject := value.(Object); !ok && (!isObject || len(o) > 0) {
			w.fail(path, wrong("a list", value))
		}
		target.Set(reflect.MakeSlice(target.Type(), len(list), len(list)))
		for i, item := range list {
			place := fmt.Sprintf("%s[%d]", path, i+1)
			if item == nil && target.Type().Elem().Kind() != reflect.Interface {
				w.fail(place, fault.New(fault.Invalid, "is null").WithFix("remove it from the list"))
			}
			w.fill(place, item, target.Index(i))
		}
	default:
		w.fail(path, scalar(value, target))
	}
}

// object accepts an empty list too, since Lua's {} is both.
func (w *walker) object(path string, value any) Object {
	o, ok := value.(Object)
	if list, isList := value.([]any); !ok && (!isList || len(list) > 0) {
		w.fail(path, wrong("a table of named fields", value))
	}
	return o
}

func scalar(value any, target reflect.Value) error {
	number, isNumber := asNumber(value)
	switch {
	case target.Kind() == reflect.Interface && target.NumMethod() == 0:
		target.Set(reflect.ValueOf(value))
	case target.Kind() == reflect.Bool:
		b, ok := value.(bool)
		if !ok {
			return wrong("true or false", value)
		}
		target.SetBool(b)
	case target.Kind() == reflect.String:
		s, ok := value.(string)
		if isNumber {
			return wrong("a string", value).WithFix("put it in quotes; a 64-bit id loses digits as a number")
		} else if !ok {
			return wrong("a string", value)
		}
		target.SetString(s)
	case !target.CanInt() && !target.CanFloat():
		return wrong("a "+Snake(target.Type().Name()), value)
	case !isNumber:
		return wrong("a number", value)
	case math.IsNaN(number) || math.IsInf(number, 0):
		return fault.New(fault.Invalid, "must be a finite number")
	case target.Type() == reflect.TypeFor[time.Duration]():
		if number < 0 || number > 1e6 {
			return fault.New(fault.Invalid, "must be 0 to 1000000 seconds, not %v", number)
		}
		target.SetInt(int64(number * float64(time.Second)))
	case target.CanFloat():
		target.SetFloat(number)
	default:
		whole, fits := int64(number), math.Abs(number) < 1<<63
		if exact, ok := value.(json.Number); ok {
			if n, err := exact.Int64(); err == nil {
				whole, fits = n, true
			}
		}
		if !fits || float64(whole) != number || target.OverflowInt(whole) {
			return fault.New(fault.Invalid, "must be a whole number, not %v", number)
		}
		target.SetInt(whole)
	}
	return nil
}

func asNumber(value any) (float64, bool) {
	switch n := value.(type) {
	case float64:
		return n, true
	case json.Number:
		f, _ := n.Float64() // out of range gives an infinity, which the caller refuses
		return f, true
	}
	return 0, false
}

func wrong(want string, value any) *fault.Error {
	return fault.New(fault.Invalid, "must be %s, not %s", want, describe(value))
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}
