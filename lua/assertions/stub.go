package assertions

import (
	lua "github.com/yuin/gopher-lua"

	"vtlua/lua/vm"
)

// answer is what a stub does: it calls fn, or without one returns the values.
type answer struct {
	fn     lua.LValue
	values []lua.LValue
	when   expectation // of an on_call_with
}

// answerOf reads the arguments of stub after its field.
func answerOf(L *lua.LState, args []lua.LValue) answer {
	if len(args) == 1 && callable(L, args[0]) {
		return answer{fn: args[0]}
	}
	return answer{values: args}
}

// newStub makes a spy that answers in place of original.
func newStub(L *lua.LState, original lua.LValue, byDefault answer) *spy {
	var special []answer
	s := newSpy(L, original, func(L *lua.LState, args []lua.LValue) []lua.LValue {
		chosen := byDefault
		for _, a := range special {
			if a.when.fits(L, args, nil) {
				chosen = a
				break
			}
		}
		if chosen.fn != nil {
			return invoke(L, chosen.fn, args...)
		}
		return chosen.values
	})
	showAs(s.table, "<stub>")
	// setters gives table its returns and invokes, which hand their answer to set.
	setters := func(L *lua.LState, table *lua.LTable, set func(answer)) *lua.LTable {
		return L.SetFuncs(table, map[string]lua.LGFunction{
			"returns": func(L *lua.LState) int {
				refuseColon(L, table, "returns")
				set(answer{values: vm.Arguments(L, 1)})
				return vm.Return(L, s.table)
			},
			"invokes": func(L *lua.LState) int {
				if refuseColon(L, table, "invokes"); !callable(L, L.Get(1)) {
					vm.Raise(L, vm.Mistake("invokes needs a function, not %s", vm.Pretty(L.Get(1))).WithFix("for a value, write returns"))
				}
				set(answer{fn: L.Get(1)})
				return vm.Return(L, s.table)
			},
		})
	}
	setDefault := func(a answer) { byDefault = a }
	setters(L, s.table, setDefault)
	s.table.RawSetString("by_default", setters(L, L.CreateTable(0, 2), setDefault))
	s.table.RawSetString("on_call_with", L.NewFunction(func(L *lua.LState) int {
		refuseColon(L, s.table, "on_call_with")
		when := expect(L)
		return vm.Return(L, setters(L, L.CreateTable(0, 2), func(a answer) {
			a.when = when
			special = append(special, a)
		}))
	}))
	return s
}

func refuseColon(L *lua.LState, self lua.LValue, name string) {
	if L.Get(1) == self {
		vm.Raise(L, vm.Mistake("%s was called with a colon", name).WithFix("write a dot, as in s.%s(...)", name))
	}
}

func (l *Library) stubFunctions() map[string]lua.LGFunction {
	return map[string]lua.LGFunction{
		"new": func(L *lua.LState) int {
			a := answerOf(L, vm.Arguments(L, 3))
			if L.Get(1) == lua.LNil && L.Get(2) == lua.LNil {
				return vm.Return(L, newStub(L, lua.LNil, a).table)
			}
			owner, key, original := field(L, "stub")
			s := newStub(L, original, a)
			l.place(s, owner, key)
			return vm.Return(L, s.table)
		},
		"is_stub": func(L *lua.LState) int {
			_, ok := tagged[*spy](L.Get(1))
			return vm.Return(L, lua.LBool(ok && L.GetField(L.Get(1), "by_default") != lua.LNil))
		},
	}
}

// eachFunction visits the functions and spies of the first argument and of the tables in it.
func eachFunction(L *lua.LState, name string, visit func(owner *lua.LTable, key, fn lua.LValue)) int {
	root, ok := L.Get(1).(*lua.LTable)
	if !ok {
		vm.Raise(L, vm.Mistake("%s needs a table, not %s", name, vm.Pretty(L.Get(1))).WithFix("pass a table of functions"))
	}
	tables, seen := []*lua.LTable{root}, map[*lua.LTable]bool{root: true}
	for i := 0; i < len(tables); i++ {
		vm.Poll(L)
		contents := vm.Contents(L, tables[i])
		for _, key := range vm.Keys(contents) {
			value := contents.RawGet(key)
			if _, isSpy := tagged[*spy](value); isSpy || value.Type() == lua.LTFunction {
				visit(tables[i], key, value)
			} else if inner, ok := value.(*lua.LTable); ok && !seen[inner] {
				tables, seen[inner] = append(tables, inner), true
			}
		}
	}
	return vm.Return(L, root)
}

func (l *Library) mockFunctions() map[string]lua.LGFunction {
	eachSpy := func(name string, do func(*spy, *lua.LState)) lua.LGFunction {
		return func(L *lua.LState) int {
			if s, ok := tagged[*spy](L.Get(1)); ok {
				do(s, L)
				return vm.Return(L, s.table)
			}
			return eachFunction(L, name, func(_ *lua.LTable, _, fn lua.LValue) {
				if s, ok := tagged[*spy](fn); ok {
					do(s, L)
				}
			})
		}
	}
	return map[string]lua.LGFunction{
		"new": func(L *lua.LState) int {
			stubs, a := lua.LVAsBool(L.Get(2)), answerOf(L, vm.Arguments(L, 3))
			if fn := L.Get(1); fn.Type() == lua.LTFunction && stubs {
				return vm.Return(L, newStub(L, fn, a).table)
			} else if fn.Type() == lua.LTFunction {
				s, _ := spyOf(L, fn)
				return vm.Return(L, s.table)
			}
			return eachFunction(L, "mock", func(owner *lua.LTable, key, fn lua.LValue) {
				if stubs {
					l.place(newStub(L, fn, a), owner, key)
				} else {
					l.spyOn(L, owner, key, fn)
				}
			})
		},
		"revert": eachSpy("mock.revert", func(s *spy, _ *lua.LState) { s.revert() }),
		"clear":  eachSpy("mock.clear", (*spy).clear),
	}
}
