package bindings

import (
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
			vm.Check(L, e.Games.Eventually(vm.Context(L), patience, func() (err error) {
				// `return count == 1` must not pass for a check that held.
				if results, err = vm.Of(L).Call(vm.Context(L), fn); err == nil && len(results) > 0 && lua.LVIsFalse(results[0]) {
					return fault.New(fault.Assertion, "the function returned %s", results[0])
				}
				return err
			}))
			return push(L, results)
		},
		"sleep": func(L *lua.LState) int {
			var d time.Duration
			vm.Args(L, "sleep(seconds)", &d)
			return vm.Done(L, e.Games.Pause(vm.Context(L), d))
		},
	}}
}

func push[T any](L *lua.LState, values []T) int {
	for _, value := range values {
		L.Push(vm.Value(L, value))
	}
	return len(values)
}
