package vm

import (
	"reflect"

	lua "github.com/yuin/gopher-lua"
)

// Proxy gives Go values of type T to Lua as objects whose members are known only
// when they are used. As for a Class, Plain turns such an object back into its T.
type Proxy[T any] struct {
	Name string
	// Show is what Pretty gives, and so must neither block nor run Lua.
	Show func(self T) string
	// Events are the metamethods, such as __index.
	Events map[string]lua.LGFunction
}

// Names is empty: only __index knows them.
func (p *Proxy[T]) Names() []string { return nil }

func (p *Proxy[T]) typeName() string { return p.Name }

func (p *Proxy[T]) goType() reflect.Type { return reflect.TypeFor[T]() }

func (p *Proxy[T]) show(self any) string { return p.Show(self.(T)) }

// New wraps self.
func (p *Proxy[T]) New(L *lua.LState, self T) lua.LValue {
	v := Of(L)
	if v.classes[p] == nil {
		v.classes[p] = L.SetFuncs(sealed(L, p, nil), p.Events)
	}
	return &lua.LUserData{Value: self, Metatable: v.classes[p]}
}
