package clr

import (
	"fmt"
	"maps"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
)

// Value comes from the game: nil, bool, float64, string, *Object, Type or *Method.
// An argument can also be a Cast, or package decode's []any and Object.
type Value = any

// Target is what a request acts on: an *Object or a Type.
type Target interface {
	String() string
}

// Type is a type or a namespace, by its name as C# writes it. "" holds them all.
// It holds nothing in the game, so it outlives tests and restarts.
type Type string

func (t Type) String() string { return string(t) }

// Method is what a member is when it can be called.
type Method struct {
	Name   string
	owners []string // the type that it was found in, with its base types and interfaces
}

// Cast is an argument with the type that it must have.
type Cast struct {
	Value Value
	Type  Type
}

// Object is a reference to one of the game's objects, or to the copy of a struct.
type Object struct {
	Class  string
	Struct bool
	// Recorded says that it stands for an object as a spy saw it.
	Recorded bool
	// Wrapper is for the interpreter, so that one object is one value there.
	Wrapper any

	client *Client
	scope  *scope
	id     int
	name   string // how the script got it

	fields   map[string]Value // of a struct, and as recorded
	contents *Contents        // as recorded
	bytes    *string          // as recorded
}

// Contents is a copy of a collection. Keys is nil unless it is a dictionary.
type Contents struct{ Items, Keys []Value }

// Client is the bridge that the object came from.
func (o *Object) Client() *Client { return o.client }

func (o *Object) String() string { return o.name }

// Known are the fields that need no request: a struct's, and those that a spy recorded.
func (o *Object) Known() map[string]Value { return o.fields }

// Plain lets a Vector3 stand wherever a point can.
func (o *Object) Plain() any {
	if o.Class != "Vector3" {
		return o
	}
	return decode.Object{{Key: "x", Value: o.fields["x"]}, {Key: "z", Value: o.fields["z"]}, {Key: "height", Value: o.fields["y"]}}
}

// Equal reports whether both are the same object, or structs with equal fields.
func (o *Object) Equal(other *Object) (bool, error) {
	if o.Struct || other.Struct {
		return o.Struct == other.Struct && o.Class == other.Class && maps.EqualFunc(o.fields, other.fields, sameValue), nil
	}
	// An object of an earlier test may well be this one, under another number.
	for _, one := range []*Object{o, other} {
		if err := one.usable(); err != nil {
			return false, err
		}
	}
	return o.scope == other.scope && o.id == other.id, nil
}

func sameValue(a, b Value) bool {
	x, isObject := a.(*Object)
	if y, both := b.(*Object); isObject && both {
		same, _ := x.Equal(y)
		return same
	}
	return a == b
}

func (o *Object) usable() error {
	if o.scope.ended == nil {
		return nil
	}
	e := *fault.From(o.scope.ended)
	e.Message = fmt.Sprintf("the %s from %s %s", o.Class, o.name, e.Message)
	return e.WithData("code", "stale").AsMistake()
}
