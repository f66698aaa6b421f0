package bindings

import (
	"context"
	"time"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/host/session"
	"vtlua/lua/vm"
)

func (e *Env) vtModule() *vm.Module {
	return &vm.Module{Name: "vt", Fields: map[string]any{"args": e.Args, "json": vm.JSON}, Funcs: map[string]lua.LGFunction{
		"eventually": func(L *lua.LState) int {
			var fn *lua.LFunction
			patience := session.DefaultPatience
			vm.Args(L, "eventually(fn, options)", &fn, vm.Optional(&patience))
			var results []lua.LValue
			dropped := L.ResultsDropped()
			vm.Check(L, session.Eventually(vm.Context(L), e.Games, patience, func(ctx context.Context) (err error) {
				var asserted bool
				if results, asserted, err = vm.Of(L).CallCheck(ctx, fn); err != nil {
					return err
				}
				return judgeAttempt(fn, results, asserted, dropped)
			}))
			vm.NoteAssertion(L)
			return push(L, results)
		},
		"sleep": func(L *lua.LState) int {
			var d time.Duration
			vm.Args(L, "sleep(seconds)", &d)
			return vm.Done(L, session.Pause(vm.Context(L), e.Games, d))
		},
	}}
}

// judgeAttempt fails an attempt of eventually that raised nothing, unless it
// showed something: a search that finds nothing raises nothing either. A value
// that the caller drops can only have been meant as the answer.
func judgeAttempt(fn *lua.LFunction, results []lua.LValue, asserted, dropped bool) error {
	switch {
	case len(results) > 0 && lua.LVIsFalse(results[0]):
		return fault.New(fault.Assertion, "the function returned %s", results[0])
	case len(results) > 0 && results[0].Type() == lua.LTFunction:
		return vm.Mistake("the function returned a function, which is always true").WithFix("call it, by adding ()")
	case len(results) > 0 && dropped && isNothing(results[0]) && !asserted:
		return fault.New(fault.Assertion, "the function returned %s", vm.Pretty(results[0])).
			WithFix("if that is what you wait for, assert it, as in assert.equal(0, #list)")
	case len(results) > 0:
		return nil
	case vm.ReturnsValue(fn):
		return fault.New(fault.Assertion, "the function ended without returning a value").
			WithFix("if that is a success, end it with `return true`")
	case !asserted:
		return fault.New(fault.Assertion, "the function asserted nothing and returned nothing").
			WithFix("assert what must come true, or return a true value once it has")
	}
	return nil
}

// isNothing holds for what is true to Lua, and to a C# author is an empty result.
func isNothing(value lua.LValue) bool {
	return vm.IsEmpty(value) || value == lua.LNumber(0) || value == lua.LString("0") || value == lua.LString("") || vm.SpellsFalse(value)
}

func push[T any](L *lua.LState, values []T) int {
	for _, value := range values {
		L.Push(vm.Value(L, value))
	}
	return len(values)
}
