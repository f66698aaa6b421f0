package bridge

import (
	"encoding/base64"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// fields is a JSON object of the protocol.
type fields = map[string]any

// references are the objects that one connection holds.
type references struct {
	classes *Classes
	held    map[int]Object
	ids     map[any]int
	last    int
}

func (r *references) release() { r.held, r.ids = map[int]Object{}, map[any]int{} }

// object finds the class of a value, and is false for one that has none.
func (all *Classes) object(value any) (Object, bool) {
	switch v := reflect.ValueOf(value); {
	case !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil():
		return Object{}, false
	case v.Type() == reflect.TypeFor[[]byte]():
		value = &byteArray{slices.Clone(v.Bytes())}
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Map:
		value = collect(v)
	}
	switch v := value.(type) {
	case Object:
		return v, true
	case Varying:
		return Object{all.Declare(v.ClassName()), v}, true
	}
	class := all.byType[reflect.TypeOf(value)]
	return Object{class, value}, class != nil
}

// unity is the nearest class that can say whether the object is destroyed, or nil.
func (o Object) unity() *Class {
	for _, class := range o.Class.lineage() {
		if class.Destroyed != nil {
			return class
		}
	}
	return nil
}

func (o Object) destroyed() bool { return o.unity() != nil && o.unity().Destroyed(o.Self) }

func (r *references) encode(value any) any {
	o, isObject := r.classes.object(value)
	switch {
	case !isObject:
		return scalar(value)
	case o.destroyed():
		return nil
	}
	reference := r.refer(o)
	if o.Class.Struct {
		reference["fields"] = r.fieldsOf(o, r.encode)
	}
	return reference
}

func scalar(value any) any {
	switch v := value.(type) {
	case int64:
		return strconv.FormatInt(v, 10)
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return fields{"number": strings.NewReplacer("+", "", "Inf", "Infinity").Replace(fmt.Sprint(v))}
		}
		return v
	case bool, string, int, float32:
		return v
	}
	return nil
}

func (r *references) refer(o Object) fields {
	id := r.ids[o.Self]
	if id == 0 || o.Class.Struct {
		r.last++
		id, r.held[r.last], r.ids[o.Self] = r.last, o, r.last
	}
	return fields{"ref": id, "class": o.Class.short(), "struct": o.Class.Struct}
}

func (r *references) fieldsOf(o Object, encode func(any) any) fields {
	found := fields{}
	for name, m := range o.Class.all(o.Self) {
		if m.Get != nil && m.Static == (o.Self == nil) {
			value, _ := r.classes.get(o, m) // a property that throws is no field
			found[name] = encode(value)
		}
	}
	return found
}

func contentsOf(o Object, into fields, encode func(any) any) fields {
	keys, items := o.Class.Contents(o.Self)
	each := func(values []any) []any {
		encoded := []any{}
		for _, value := range values {
			encoded = append(encoded, encode(value))
		}
		return encoded
	}
	if into["items"] = each(items); keys != nil {
		into["keys"] = each(keys)
	}
	return into
}

// record encodes a value as a spy sees it: a copy, as deep as the plugin's.
func (r *references) record(value any, depth int) any {
	o, isObject := r.classes.object(value)
	if !isObject {
		return scalar(value)
	}
	reference := r.refer(o)
	if o.unity() != nil {
		return reference
	}
	if reference["recorded"] = true; !o.Class.Struct {
		depth++
	}
	deeper := func(part any) any { return r.record(part, depth) }
	if array, ok := o.Self.(*byteArray); ok {
		reference["bytes"] = array.bytes
	} else if depth <= 3 {
		if reference["fields"] = r.fieldsOf(o, deeper); o.Class.Contents != nil {
			contentsOf(o, reference, deeper)
		}
	}
	return reference
}

// target is what a request is about. A type is an Object without a Self.
func (r *references) target(on fields, mayBeDestroyed bool) (Object, error) {
	if name, isType := on["type"].(string); isType {
		if class := r.classes.find(name); class != nil {
			return Object{Class: class}, nil
		}
		return Object{}, notSimulated("the type " + name)
	}
	id, _ := on["ref"].(float64)
	o, ok := r.held[int(id)]
	if !ok {
		return o, refuse("bad_request", "there is no such reference")
	} else if !mayBeDestroyed && o.destroyed() {
		return o, refuse("destroyed", "the %s has been destroyed", o.Class.short())
	}
	return o, nil
}

// cast is an argument with the type that it must have, which chooses among overloads.
type cast struct {
	value any
	to    string
}

func (r *references) decodeArguments(args []any) (err error) {
	for i := 0; i < len(args) && err == nil; i++ {
		wire, _ := args[i].(fields)
		if args[i], err = r.decode(args[i]); wire["cast"] != nil {
			args[i] = cast{args[i], fmt.Sprint(wire["cast"])}
		}
	}
	return err
}

// decode gives nil, bool, float64, string, []byte, *Class, an Object's Self, or a list or map of them.
func (r *references) decode(value any) (_ any, err error) {
	if list, ok := value.([]any); ok {
		for i := 0; i < len(list) && err == nil; i++ {
			list[i], err = r.decode(list[i])
		}
		return list, err
	}
	wire, ok := value.(fields)
	if !ok {
		return value, nil
	}
	if number, ok := wire["number"].(string); ok {
		return strconv.ParseFloat(number, 64)
	} else if text, ok := wire["bytes"].(string); ok {
		return base64.StdEncoding.DecodeString(text)
	} else if wire["cast"] != nil {
		return r.decode(wire["value"])
	} else if table, ok := wire["fields"].(fields); ok {
		for name := range table {
			if table[name], err = r.decode(table[name]); err != nil {
				break
			}
		}
		return table, err
	}
	o, err := r.target(wire, false)
	if o.Self == nil {
		return o.Class, err
	}
	return o.Self, err
}
