package vm

import (
	"maps"
	"reflect"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
)

// Module is a read-only table that require returns. Reading a name that it
// lacks is an error which suggests another.
type Module struct {
	Name  string
	Funcs map[string]lua.LGFunction
	// Fields are converted by Value at their first use. A *Module nests.
	Fields map[string]any
}

// Names lists the functions and fields, sorted.
func (m *Module) Names() []string { return sortedKeys(m.Funcs, m.Fields) }

func (m *Module) typeName() string { return m.Name }

func (m *Module) show(any) string { return "module " + m.Name }

// Table is the module's one value in L's interpreter.
func (m *Module) Table(L *lua.LState) *lua.LTable {
	v := Of(L)
	if v.modules[m] == nil {
		members := functions(L, m.Funcs)
		v.modules[m] = L.CreateTable(0, 0)
		v.modules[m].Metatable = sealed(L, m, func(L *lua.LState, key string) lua.LValue {
			if field, ok := m.Fields[key]; ok && members[key] == nil {
				members[key] = Value(L, field)
			}
			return members[key]
		})
	}
	return v.modules[m]
}

// Class gives Go values of type T to Lua as opaque objects. Plain, and so Args,
// turns such an object back into its T.
type Class[T any] struct {
	Name string
	// Methods find their arguments from position 1: the receiver is taken off.
	Methods map[string]func(L *lua.LState, self T) int
	// Properties are computed at each read, and converted by Value.
	Properties map[string]func(L *lua.LState, self T) any
	// String is what tostring gives; the default is Name.
	String func(self T) string
}

// Names lists the methods and properties, sorted.
func (c *Class[T]) Names() []string { return sortedKeys(c.Methods, c.Properties) }

func (c *Class[T]) typeName() string { return c.Name }

func (c *Class[T]) goType() reflect.Type { return reflect.TypeFor[T]() }

func (c *Class[T]) show(self any) string {
	if c.String == nil {
		return c.Name
	}
	return c.String(self.(T))
}

// New wraps self. Two objects are == when they wrap the same pointer.
func (c *Class[T]) New(L *lua.LState, self T) lua.LValue {
	v := Of(L)
	if v.classes[c] == nil {
		v.classes[c] = c.metatable(L)
	}
	return &lua.LUserData{Value: self, Metatable: v.classes[c]}
}

// Is unwraps an object that holds a T.
func (c *Class[T]) Is(value lua.LValue) (self T, ok bool) {
	if u, isObject := value.(*lua.LUserData); isObject {
		self, ok = u.Value.(T)
	}
	return self, ok
}

func (c *Class[T]) method(name string) lua.LGFunction {
	return func(L *lua.LState) int {
		self, ok := c.Is(L.Get(1))
		if !ok {
			Raise(L, Mistake("%s is a method, and was called without its %s", name, c.Name).
				WithFix("write a colon, as in %s:%s(...)", c.Name, name))
		}
		L.Remove(1)
		return c.Methods[name](L, self)
	}
}

func (c *Class[T]) metatable(L *lua.LState) *lua.LTable {
	methods := map[string]lua.LValue{}
	for name := range c.Methods {
		methods[name] = L.NewFunction(c.method(name))
	}
	meta := sealed(L, c, func(L *lua.LState, key string) lua.LValue {
		if property := c.Properties[key]; property != nil {
			self, _ := c.Is(L.Get(1))
			return Value(L, property(L, self))
		}
		return methods[key]
	})
	meta.RawSetString("__eq", L.NewFunction(func(L *lua.LState) int {
		a, b := L.CheckUserData(1).Value, L.CheckUserData(2).Value
		return push(L, lua.LBool(reflect.ValueOf(a).Comparable() && a == b))
	}))
	return meta
}

// described is a Module or a Class.
type described interface {
	Names() []string
	typeName() string
	show(self any) string
}

// sealed makes a metatable that scripts can neither see nor replace. lookup
// returns Go's nil for an unknown key.
func sealed(L *lua.LState, d described, lookup func(L *lua.LState, key string) lua.LValue) *lua.LTable {
	meta := L.SetFuncs(L.CreateTable(0, 6), map[string]lua.LGFunction{
		"__index": func(L *lua.LState) int {
			key := L.Get(2).String()
			value := lookup(L, key)
			if value == nil {
				Raise(L, Mistake("%s has no %q", d.typeName(), key).WithFix("%s", fault.Suggest(key, d.Names())))
			}
			return push(L, value)
		},
		"__newindex": func(L *lua.LState) int {
			return Raise(L, fault.New(fault.Invalid, "%s is read-only: %q cannot be set", d.typeName(), L.Get(2).String()).
				WithFix("keep the value in a variable or a table of your own"))
		},
		"__tostring": func(L *lua.LState) int { return push(L, lua.LString(show(d, L.Get(1)))) },
	})
	meta.RawSetString("__metatable", lua.LString(d.typeName()))
	meta.RawSetString("__described", &lua.LUserData{Value: d, Metatable: lua.LNil})
	return meta
}

func describedBy(value lua.LValue) described {
	if u, ok := metafield(value, "__described").(*lua.LUserData); ok {
		d, _ := u.Value.(described)
		return d
	}
	return nil
}

// IsModule reports whether value is a built-in module.
func IsModule(value lua.LValue) bool {
	_, ok := describedBy(value).(*Module)
	return ok
}

func show(d described, value lua.LValue) string {
	if u, ok := value.(*lua.LUserData); ok {
		return d.show(u.Value)
	}
	return d.show(nil)
}

// Members is the name of value's Module or Class and the names in it. For any
// other table it is "" and the string keys. It runs no Lua.
func Members(value lua.LValue) (name string, members []string) {
	if d := describedBy(value); d != nil {
		return d.typeName(), d.Names()
	}
	if table, ok := value.(*lua.LTable); ok {
		table.ForEach(func(key, _ lua.LValue) {
			if key.Type() == lua.LTString {
				members = append(members, key.String())
			}
		})
	}
	slices.Sort(members)
	return "", members
}

// Contents is what pairs walks: the table, or a copy of a module's members.
func Contents(L *lua.LState, table *lua.LTable) *lua.LTable {
	d := describedBy(table)
	if d == nil {
		return table
	}
	members := L.NewTable()
	for _, name := range d.Names() {
		members.RawSetString(name, L.GetField(table, name))
	}
	return members
}

func functions(L *lua.LState, funcs map[string]lua.LGFunction) map[string]lua.LValue {
	values := make(map[string]lua.LValue, len(funcs))
	for name, fn := range funcs {
		values[name] = L.NewFunction(fn)
	}
	return values
}

func sortedKeys[A, B any](a map[string]A, b map[string]B) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return keys
}
