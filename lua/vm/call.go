package vm

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/sirupsen/logrus"
	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
)

// scope is one protected call or coroutine, and its thread's context. Each has
// a thread of its own, because an error makes the library detach every open
// upvalue of the thread on which it is raised.
type scope struct {
	context.Context
	done      <-chan struct{}
	vm        *VM
	thread    *lua.LState
	caller    *scope
	depth     int
	coroutine *coroutine
}

var closed = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()

// Done is asked before every instruction, which makes it the place to measure.
func (s *scope) Done() <-chan struct{} {
	l := &s.vm.limits
	if l.instructions++; l.instructions%instructionsPerCheck == 0 {
		s.vm.checkMemory(0)
	}
	if l.abort != nil {
		return closed
	}
	return s.done
}

func (s *scope) Err() error {
	if s.vm.limits.abort != nil {
		return context.Canceled
	}
	return s.Context.Err()
}

// ended is why no further Lua may run in s, or nil.
func (s *scope) ended() error {
	if s.vm.limits.abort != nil {
		return s.vm.limits.abort
	}
	return fault.Ended(s.Context)
}

// enter makes s the running scope, under ctx.
func (s *scope) enter(ctx context.Context) {
	s.Context, s.done, s.caller, s.depth = ctx, ctx.Done(), s.vm.running, 0
	if s.caller != nil {
		s.depth = s.caller.depth + 1
	}
	s.vm.running = s
}

func scopeOf(L *lua.LState) *scope { return L.Context().(*scope) }

// Context is the context of the call that L runs in.
func Context(L *lua.LState) context.Context { return scopeOf(L).Context }

// Context is that of the call that is running.
func (v *VM) Context() context.Context { return v.running.Context }

func (v *VM) newScope() *scope {
	s := &scope{vm: v}
	if last := len(v.idle) - 1; last >= 0 {
		s.thread, v.idle = v.idle[last], v.idle[:last]
	} else {
		s.thread, _ = v.L.NewThread()
		s.thread.Panic = func(L *lua.LState) {
			raised := reword(L, L.Get(-1))
			if f, _ := scopeOf(L).frame(0); f.line > 0 { // else a library's function refused its arguments
				v.runtimeError = raised
			}
			throw(raised)
		}
	}
	s.thread.SetContext(s)
	return s
}

// thrown is a Lua error on its way up Go's stack.
type thrown struct{ value lua.LValue }

func throw(value lua.LValue) { panic(thrown{value}) }

// run calls fn on s's thread. After an error, the thread keeps its frames for
// the traceback.
func (s *scope) run(fn lua.LValue, args []lua.LValue) (results []lua.LValue, raised lua.LValue) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case thrown:
			raised = r.value
		default:
			if r == "lua callstack overflow" { // how the library's growing stack says it
				raised = lua.LString(s.position(0) + "stack overflow")
				return
			}
			logrus.Debugf("panic: %v\n%s", r, debug.Stack())
			s.vm.limits.abort = fault.New(fault.Failed, "internal error: %s", fmt.Sprint(r)).
				WithFix("this is a fault of vtlua: report it, with the output of -v")
			raised = s.errorValue(s.vm.limits.abort)
		}
	}()
	if s.depth >= maxThreads {
		return nil, lua.LString(s.caller.position(1) + "stack overflow")
	}
	push(s.thread, s.vm.trampoline, fn)
	push(s.thread, args...)
	s.thread.Call(len(args)+1, lua.MultRet)
	results = Arguments(s.thread, 1)
	s.thread.SetTop(0)
	return results, nil
}

// protect calls fn in a new scope. If fn raises, handle turns the error into
// the result while the failed scope is still the running one.
func (v *VM) protect(ctx context.Context, fn lua.LValue, args []lua.LValue, handle func(*scope, lua.LValue)) ([]lua.LValue, bool) {
	s := v.newScope()
	s.enter(ctx)
	defer func() { v.running = s.caller }()
	results, raised := s.run(fn, args)
	if raised != nil {
		handle(s, raised)
		s.thread.Unwind()
	}
	v.idle = append(v.idle, s.thread)
	return results, raised == nil
}

// Call runs fn under ctx and returns its results. A binding may call it too, as
// Of(L).Call, with Context(L) or a context derived from that.
//
// The error is a *fault.Error whose Where starts with the author's file and
// line, and whose Data holds a "traceback". An error of the host keeps its
// kind; a failed assertion is fault.Assertion, and the rest fault.Script.
func (v *VM) Call(ctx context.Context, fn lua.LValue, args ...lua.LValue) ([]lua.LValue, error) {
	if v.running == nil {
		v.failed = failure{}
		defer v.limits.reset()
	}
	err := fault.Ended(ctx)
	if err != nil {
		return nil, err
	}
	results, ok := v.protect(ctx, fn, args, func(s *scope, raised lua.LValue) {
		e := s.fault(raised)
		s.noteLocals(e)
		err = e
	})
	if ok {
		v.failed = failure{} // what it caught, or tried again
	}
	switch {
	case !ok:
		return nil, err
	case v.limits.abort != nil:
		return nil, v.limits.abort
	case ctx.Err() != nil:
		return nil, fault.Ended(ctx)
	}
	return results, nil
}

// Try is pcall for bindings: it returns fn's results, or the value that fn
// raised. What ends the whole call, such as its deadline, is not caught.
func Try(L *lua.LState, fn lua.LValue, args ...lua.LValue) (results []lua.LValue, raised lua.LValue) {
	results, _ = Of(L).protect(Context(L), fn, args, func(s *scope, value lua.LValue) {
		s.passOn(value)
		raised = value
	})
	return results, raised
}

// passOn raises again an error that no script may catch.
func (s *scope) passOn(raised lua.LValue) {
	if s.ended() != nil {
		throw(s.errorValue(s.fault(raised)))
	}
}

func basePcall(L *lua.LState) int {
	results, raised := Try(L, L.CheckAny(1), Arguments(L, 2)...)
	if raised != nil {
		Of(L).caught = caught{raised, raised}
		return push(L, lua.LFalse, raised)
	}
	return push(L, lua.LTrue) + push(L, results...)
}

func baseXpcall(L *lua.LState) int {
	v, handler := Of(L), L.CheckAny(2)
	handled := lua.LNil
	results, ok := v.protect(Context(L), L.Get(1), Arguments(L, 3), func(s *scope, raised lua.LValue) {
		s.passOn(raised)
		if results, failed := Try(L, handler, raised); failed != nil {
			handled = lua.LString("error in error handling")
		} else if len(results) > 0 {
			handled = results[0]
		}
		// A handler of the script's own has dealt with the error, which print or debug.traceback has not.
		v.caught = caught{}
		if fn, ok := handler.(*lua.LFunction); ok && fn.IsG {
			v.caught = caught{raised, handled}
		}
	})
	if !ok {
		return push(L, lua.LFalse, handled)
	}
	return push(L, lua.LTrue) + push(L, results...)
}
