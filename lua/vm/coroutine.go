package vm

import (
	"iter"

	lua "github.com/yuin/gopher-lua"
)

// coroutine runs on a coroutine of Go's. The library's own keep the context in
// which they were made, hide panics, and lose values across a yield.
type coroutine struct {
	scope  *scope
	next   func() (struct{}, bool)
	stop   func()
	yield  func(struct{}) bool
	values []lua.LValue // passed by the last resume, yield or return
	raised lua.LValue
	active bool
}

func (v *VM) openCoroutine() {
	v.library("coroutine", map[string]lua.LGFunction{
		"create": func(L *lua.LState) int { return push(L, v.newCoroutine(L.CheckFunction(1))) },
		"resume": func(L *lua.LState) int {
			results, raised := v.resume(L, L.CheckThread(1), Arguments(L, 2))
			if raised != nil {
				return push(L, lua.LFalse, raised)
			}
			return push(L, lua.LTrue) + push(L, results...)
		},
		"wrap": func(L *lua.LState) int {
			thread := v.newCoroutine(L.CheckFunction(1))
			return push(L, L.NewFunction(func(L *lua.LState) int {
				results, raised := v.resume(L, thread, Arguments(L, 1))
				if raised != nil {
					throw(raised)
				}
				return push(L, results...)
			}))
		},
		"yield": func(L *lua.LState) int {
			c := scopeOf(L).coroutine
			if c == nil {
				L.RaiseError("attempt to yield across metamethod/C-call boundary")
			}
			c.values = Arguments(L, 1)
			if !c.yield(struct{}{}) {
				throw(lua.LString("the interpreter is closed"))
			}
			return push(L, c.values...)
		},
		"running": func(L *lua.LState) int { return push(L, v.runningCoroutine()) },
		"status":  func(L *lua.LState) int { return push(L, lua.LString(v.status(L.CheckThread(1)))) },
	})
}

func (v *VM) newCoroutine(fn *lua.LFunction) *lua.LState {
	c := &coroutine{scope: v.newScope()}
	c.scope.coroutine = c
	c.next, c.stop = iter.Pull(func(yield func(struct{}) bool) {
		c.yield = yield
		c.values, c.raised = c.scope.run(fn, c.values)
	})
	v.coroutines[c.scope.thread] = c
	return c.scope.thread
}

func (v *VM) resume(L, thread *lua.LState, args []lua.LValue) ([]lua.LValue, lua.LValue) {
	if status := v.status(thread); status != "suspended" {
		return nil, lua.LString("cannot resume " + status + " coroutine")
	}
	c := v.coroutines[thread]
	c.values, c.active = args, true
	c.scope.enter(Context(L))
	_, alive := c.next()
	v.running, c.active = c.scope.caller, false
	if !alive {
		delete(v.coroutines, thread)
	}
	if c.raised != nil {
		v.coroutineError = c.raised
		c.scope.passOn(c.raised)
	}
	return c.values, c.raised
}

func (v *VM) runningCoroutine() lua.LValue {
	for s := v.running; s != nil; s = s.caller {
		if s.coroutine != nil {
			return s.thread
		}
	}
	return lua.LNil
}

func (v *VM) status(thread *lua.LState) string {
	switch c := v.coroutines[thread]; {
	case c == nil:
		return "dead"
	case !c.active:
		return "suspended"
	case v.runningCoroutine() == lua.LValue(thread):
		return "running"
	}
	return "normal"
}
