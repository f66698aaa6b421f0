// Package bridge stands in for the bridge plugin in a simulated game: the same
// protocol, over classes that Go code and a project's sim script declare. It
// shares no code with the client, so that each checks the other.
//
// All of it but the sockets' readers runs on the game thread.
package bridge

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Classes are the types of one game.
type Classes struct {
	byName map[string]*Class
	byType map[reflect.Type]*Class
	spies  []*spy
}

// NewClasses starts with the types that values of Go's own kinds have.
func NewClasses() *Classes {
	all := &Classes{byName: map[string]*Class{}, byType: map[reflect.Type]*Class{}}
	all.addBuiltIn()
	return all
}

// Class is a .NET type. Its members are ordinary Go functions. Their parameters and results are
// bool, string, int, int64 (a long), float64, float32, []byte, terrain.Vec, *Class, any, a type given to
// Define, or slices and string-keyed maps of those. A last result of type error is an exception.
type Class struct {
	Name   string // with its namespace
	Base   *Class
	Struct bool
	// Complete says that a name which it lacks is wrong, and not just missing from the simulator.
	Complete bool
	// Destroyed marks a Unity object, and says whether this one is gone.
	Destroyed func(self any) bool
	// Dynamic gives the members that come and go. self is nil for the static ones.
	Dynamic func(self any) map[string]*Member
	// Contents makes it a collection. keys is nil unless it is a dictionary.
	Contents func(self any) (keys, items []any)

	classes *Classes
	members map[string]*Member
}

// Member is a field or property, which has Get, or else a method.
type Member struct {
	Static    bool
	Get, Set  any // func([self]) T and func([self,] T); Set may be nil
	Overloads []Overload
	// Reported says that the simulator passes each of its own calls to Class.Report, so that it can be spied on.
	Reported bool
}

// Overload is one form of a method. Its function's further results are the out parameters.
type Overload struct {
	Func       any
	Parameters []string // a name that ends in "?" may be left out, and is then zero
}

// Object is a value of a class that has no Go type of its own. Self must be comparable.
type Object struct {
	Class *Class
	Self  any
}

// Varying is a Go type whose values have several classes.
type Varying interface{ ClassName() string }

// Exception is an error of a given .NET type. Any other error is a System.Exception.
type Exception struct{ Type, Message string }

func (e Exception) Error() string { return e.Message }

// Declare finds or adds a class whose values are Objects, or that has only static members.
func (all *Classes) Declare(name string) *Class {
	if all.byName[name] == nil {
		all.byName[name] = all.Unlisted(name)
	}
	return all.byName[name]
}

// Unlisted makes a class that no name finds.
func (all *Classes) Unlisted(name string) *Class {
	return &Class{Name: name, classes: all, members: map[string]*Member{}}
}

// Define adds the class whose objects are the Go values of type T, which must be comparable.
// The members of a base class take an interface that T implements.
func Define[T any](all *Classes, name string, base *Class) *Class {
	c := all.Declare(name)
	c.Base, all.byType[reflect.TypeFor[T]()] = base, c
	return c
}

// Field adds a field or a property of the objects. set may be nil.
func (c *Class) Field(name string, get, set any) *Class {
	c.members[name] = &Member{Get: get, Set: set}
	return c
}

// StaticField is Field without self.
func (c *Class) StaticField(name string, get, set any) *Class {
	c.members[name] = &Member{Static: true, Get: get, Set: set}
	return c
}

// Method adds an overload, whose function takes self first. The first one that fits is called.
func (c *Class) Method(name string, function any, parameters ...string) *Class {
	if c.members[name] == nil {
		c.members[name] = new(Member)
	}
	c.members[name].Overloads = append(c.members[name].Overloads, Overload{function, parameters})
	return c
}

// StaticMethod is Method without self. The constructor is called "new".
func (c *Class) StaticMethod(name string, function any, parameters ...string) *Class {
	c.Method(name, function, parameters...).members[name].Static = true
	return c
}

// Spiable marks methods whose every call, from a request too, reaches Report.
func (c *Class) Spiable(names ...string) *Class {
	for _, name := range names {
		c.members[name].Reported = true
	}
	return c
}

// Is reports whether c is that class or derives from it.
func (c *Class) Is(other *Class) bool { return slices.Contains(c.lineage(), other) }

func (c *Class) short() string { return c.Name[strings.LastIndex(c.Name, ".")+1:] }

func (c *Class) lineage() (all []*Class) {
	for ; c != nil; c = c.Base {
		all = append(all, c)
	}
	return all
}

// all lists the members that self has, or with a nil self those of the class.
func (c *Class) all(self any) map[string]*Member {
	members := map[string]*Member{}
	for _, class := range slices.Backward(c.lineage()) {
		maps.Copy(members, class.members)
		if class.Dynamic != nil {
			maps.Copy(members, class.Dynamic(self))
		}
	}
	return members
}

// find takes a name with or without its namespace.
func (all *Classes) find(name string) *Class {
	for _, full := range slices.Sorted(maps.Keys(all.byName)) {
		if all.byName[name] == nil && strings.HasSuffix(full, "."+name) {
			return all.byName[full]
		}
	}
	return all.byName[name]
}

// within lists the names that can follow a namespace.
func (all *Classes) within(space string) (names []string) {
	for _, class := range all.byName {
		if rest, ok := strings.CutPrefix("."+class.Name, strings.TrimSuffix("."+space, ".")+"."); ok {
			first, _, _ := strings.Cut(rest, ".")
			names = append(names, first)
		}
		if space == "" {
			names = append(names, class.short())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// refusal is a request's failure, under the plugin's code for it.
type refusal struct {
	Code    string   `json:"code"`
	Message string   `json:"message"`
	Names   []string `json:"names,omitempty"`
	Sought  string   `json:"sought,omitempty"`
}

func (r refusal) Error() string { return r.Message }

func refuse(code, format string, args ...any) refusal {
	return refusal{Code: code, Message: fmt.Sprintf(format, args...)}
}

func notSimulated(what string) refusal { return refuse("not_simulated", "%s is not simulated", what) }
