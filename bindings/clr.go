package bindings

import (
	"maps"
	"time"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/host/game/clr"
	"vtlua/lua/vm"
)

func (e *Env) clrModule() *vm.Module {
	module := &vm.Module{Name: "vt.clr", Funcs: maps.Clone(clrFunctions)}
	module.Funcs["of"] = func(L *lua.LState) int {
		var a *Handle
		vm.Args(L, "of(actor)", &a)
		declaring := func() bool { return e.Declaring != nil && e.Declaring() }
		return vm.Return(L, typeProxy.New(L, &gameType{types: &gameTypes{a, declaring}}))
	}
	return module
}

var clrFunctions = map[string]lua.LGFunction{
	"list": func(L *lua.LState) int {
		contents, from := copyOf(L, "list(collection)")
		return vm.Return(L, from.collection(L, contents, false))
	},
	"map": func(L *lua.LState) int {
		contents, from := copyOf(L, "map(dictionary)")
		if contents.Keys == nil {
			vm.Raise(L, vm.Mistake("map: %s is no dictionary", from.target).WithFix("call clr.list"))
		}
		return vm.Return(L, from.collection(L, contents, true))
	},
	"fields": func(L *lua.LState) int {
		var value lua.LValue
		vm.Args(L, "fields(object)", &value)
		from := receiverOf(L, value, "fields: object")
		fields, err := from.client.Fields(vm.Context(L), from.target)
		checkCLR(L, err)
		return vm.Return(L, from.table(L, fields))
	},
	"bytes": func(L *lua.LState) int {
		var o *clr.Object
		vm.Args(L, "bytes(array)", &o)
		return objectReceiver(o).result(L)(o.Client().Bytes(vm.Context(L), o))
	},
	"alive": func(L *lua.LState) int {
		var o *clr.Object
		if vm.Args(L, "alive(object)", vm.Optional(&o)); o == nil {
			return vm.Return(L, false)
		}
		return objectReceiver(o).result(L)(o.Client().Alive(vm.Context(L), o))
	},
	"is": func(L *lua.LState) int {
		var o *clr.Object
		var t typeName
		if vm.Args(L, "is(object, type)", vm.Optional(&o), &t); o == nil {
			return vm.Return(L, false)
		}
		return objectReceiver(o).result(L)(o.Client().Is(vm.Context(L), o, clr.Type(t)))
	},
	"live": func(L *lua.LState) int {
		var o *clr.Object
		vm.Args(L, "live(record)", &o)
		return objectReceiver(o).result(L)(o.Live())
	},
	"cast": func(L *lua.LState) int {
		var value lua.LValue
		var t typeName
		vm.Args(L, "cast(value, type)", &value, &t)
		return vm.Return(L, castClass.New(L, &clr.Cast{Value: argument(L, value), Type: clr.Type(t)}))
	},
	"spy": func(L *lua.LState) int {
		var a *Handle
		var method string
		vm.Args(L, "spy(actor, method)", &a, &method)
		spy, err := a.Bridge(L).Spy(vm.Context(L), method)
		checkCLR(L, err)
		return vm.Return(L, spyClass.New(L, spy))
	},
	"frames": func(L *lua.LState) int {
		var a *Handle
		var options struct{ Timeout time.Duration }
		count := 1
		vm.Args(L, "frames(actor, count, options)", &a, vm.Optional(&count), vm.Optional(&options))
		return vm.Result(L)(a.Bridge(L).Frames(vm.Context(L), count, options.Timeout))
	},
}

func copyOf(L *lua.LState, signature string) (*clr.Contents, receiver) {
	var o *clr.Object
	vm.Args(L, signature, &o)
	contents, err := o.Client().Copy(vm.Context(L), o)
	checkCLR(L, err)
	return contents, objectReceiver(o)
}

// typeName is a type, or its name.
type typeName string

func (t *typeName) Decode(value any) error {
	switch v := value.(type) {
	case string:
		*t = typeName(v)
	case *gameType:
		*t = typeName(v.name)
	}
	if *t == "" {
		return fault.New(fault.Invalid, `must be a type, such as G.Player or "float"`)
	}
	return nil
}

var castClass = &vm.Class[*clr.Cast]{Name: "cast", String: func(c *clr.Cast) string { return "cast to " + string(c.Type) }}

var spyClass = &vm.Class[*clr.Spy]{
	Name:   "method_spy",
	String: func(s *clr.Spy) string { return "spy on " + s.Method },
	Methods: map[string]func(*lua.LState, *clr.Spy) int{
		"calls": func(L *lua.LState, s *clr.Spy) int {
			vm.Args(L, "calls()")
			calls, err := s.Calls(vm.Context(L))
			checkCLR(L, err)
			list := L.CreateTable(len(calls), 0)
			for _, call := range calls {
				list.Append(spiedCall(L, s, call))
			}
			return vm.Return(L, vm.List(L).On(list))
		},
		"wait": func(L *lua.LState, s *clr.Spy) int {
			var predicate *lua.LFunction
			options := struct{ Timeout time.Duration }{10 * time.Second}
			if L.Get(1).Type() == lua.LTTable {
				L.Insert(lua.LNil, 1)
			}
			vm.Args(L, "wait(predicate, options)", vm.Optional(&predicate), vm.Optional(&options))
			call, err := s.Next(vm.Context(L), options.Timeout, func(call clr.Call) bool {
				if predicate == nil {
					return true
				}
				results, err := vm.Of(L).Call(vm.Context(L), predicate, spiedCall(L, s, call))
				vm.Check(L, err)
				return len(results) > 0 && lua.LVAsBool(results[0])
			})
			checkCLR(L, err)
			return vm.Return(L, spiedCall(L, s, call))
		},
	},
}

func spiedCall(L *lua.LState, s *clr.Spy, call clr.Call) lua.LValue {
	var from receiver // a record holds no types or methods, which alone need one
	return vm.Value(L, struct{ Args, Error, Instance, Method, Result any }{
		from.table(L, call.Args, s.Parameters...), call.Error, from.value(L, call.Instance), call.Method, from.value(L, call.Result)})
}
