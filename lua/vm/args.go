package vm

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
)

type (
	optional struct{ target any }
	rest     struct {
		add func(*lua.LState, lua.LValue) error
	}
)

// Optional marks an argument that may be nil or absent; *target then keeps its value.
func Optional(target any) any { return optional{target} }

// Rest takes all further arguments.
func Rest[T any](target *[]T) any {
	return rest{func(L *lua.LState, value lua.LValue) error {
		*target = append(*target, *new(T))
		return required(L, value, &(*target)[len(*target)-1])
	}}
}

// Args fills the targets, which are pointers, from the running function's
// arguments, as Into does. It raises on one that is missing, wrong or too many.
// The signature names the function, and may name the arguments for messages:
//
//	vm.Args(L, "arrive(client, point, options)", &client, &point, vm.Optional(&options))
func Args(L *lua.LState, signature string, targets ...any) {
	function, list, _ := strings.Cut(strings.TrimSuffix(signature, ")"), "(")
	check := func(i int, err error) {
		if err == nil {
			return
		}
		name := fmt.Sprintf("argument %d", i+1)
		if names := strings.Split(list, ", "); list != "" && i < len(names) && names[i] != "..." {
			name = names[i]
		}
		Raise(L, fault.From(fault.At(function+": "+name, err)).AsMistake())
	}
	for i, target := range targets {
		switch target := target.(type) {
		case rest:
			for ; i < L.GetTop(); i++ {
				check(i, target.add(L, L.Get(i+1)))
			}
			return
		case optional:
			if L.Get(i+1) != lua.LNil {
				check(i, Into(L, L.Get(i+1), target.target))
			}
		default:
			check(i, required(L, L.Get(i+1), target))
		}
	}
	for i := len(targets); i < L.GetTop(); i++ {
		if L.Get(i+1) != lua.LNil {
			check(i, fault.New(fault.Invalid, "is one too many").WithFix("remove it"))
		}
	}
}

func required(L *lua.LState, value lua.LValue, target any) error {
	if _, raw := target.(*lua.LValue); !raw && value == lua.LNil {
		return fault.New(fault.Invalid, "is missing or nil")
	}
	return Into(L, value, target)
}

// Into fills *target from a Lua value, through Plain and decode.Into. A
// lua.LValue, *lua.LTable or *lua.LFunction takes the value as it is, and the
// Go type of a Class takes only an object of that class.
func Into(L *lua.LState, value lua.LValue, target any) error {
	slot := reflect.ValueOf(target).Elem()
	if _, wantsPlain := target.(*any); !wantsPlain && reflect.TypeOf(value).AssignableTo(slot.Type()) {
		slot.Set(reflect.ValueOf(value))
		return nil
	}
	plain, err := Plain(value)
	if err != nil {
		return err
	}
	if err := Of(L).checkOpaque(plain, slot.Type()); err != nil {
		return err
	}
	return decode.Into(plain, target)
}

// checkOpaque keeps the decoder from building a function or an object out of a
// table, as an argument or as a field of one.
func (v *VM) checkOpaque(plain any, want reflect.Type) error {
	if name := v.opaqueName(want); name != "" && plain != nil && !reflect.TypeOf(plain).AssignableTo(want) {
		return fault.New(fault.Invalid, "must be a %s", name)
	}
	object, ok := plain.(decode.Object)
	if !ok || want.Kind() != reflect.Struct {
		return nil
	}
	for _, field := range reflect.VisibleFields(want) {
		if member, ok := object.Get(field.Name); ok && field.IsExported() {
			if err := v.checkOpaque(member, field.Type); err != nil {
				return fault.At(decode.Snake(field.Name), err)
			}
		}
	}
	return nil
}

func (v *VM) opaqueName(t reflect.Type) string {
	switch {
	case t == reflect.TypeFor[*lua.LFunction]():
		return "function"
	case t == reflect.TypeFor[*lua.LTable]():
		return "table"
	case t.Kind() != reflect.Pointer || t.Elem().Kind() != reflect.Struct || t.Implements(reflect.TypeFor[decode.Decoder]()):
		return ""
	}
	for class := range v.classes {
		if class.(interface{ goType() reflect.Type }).goType() == t {
			return class.(described).typeName()
		}
	}
	if !slices.ContainsFunc(reflect.VisibleFields(t.Elem()), reflect.StructField.IsExported) {
		return decode.Snake(t.Elem().Name())
	}
	return ""
}

// Return pushes the values, converted by Value: `return vm.Return(L, a, b)`.
func Return(L *lua.LState, values ...any) int {
	for _, value := range values {
		L.Push(Value(L, value))
	}
	return len(values)
}

// Result ends a binding with a call of the host: `return vm.Result(L)(host.Read(ctx))`
// raises the error, or returns the value.
func Result(L *lua.LState) func(value any, err error) int {
	return func(value any, err error) int {
		Check(L, err)
		return Return(L, value)
	}
}

// Done ends a binding that returns nothing: it raises err unless that is nil.
func Done(L *lua.LState, err error) int {
	Check(L, err)
	return 0
}

// ReturnAll is Return for values that are Lua's already.
func ReturnAll(L *lua.LState, values []lua.LValue) int { return push(L, values...) }
