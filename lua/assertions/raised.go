package assertions

import (
	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/lua/vm"
	"vtlua/lua/vm/compile"
)

// catch calls the first argument. It returns Go's nil, or the error, which as
// a string has lost its position; and a doubt if that is hardly the error which the test is about.
func catch(L *lua.LState, written vm.Written, name string) (raised lua.LValue, doubt func() error) {
	if !callable(L, L.Get(1)) {
		badArgument(L, 1, name, "a function")
	}
	_, raised = vm.Try(L, L.Get(1))
	switch whole := raised; {
	case raised == nil:
	case vm.IsMistake(L, raised) || vm.IsBadArgument(L, raised):
		doubt = func() error { return vm.MistakeCaught(whole) }
	case written[0] == compile.Lambda && checkFailed(L, L.Get(1), raised):
		doubt = func() error { return assertionCaught(whole) }
	}
	if text, ok := raised.(lua.LString); ok {
		if rest := vm.Match(L, string(text), "^.-:%d+: (.*)", 1, false); rest != nil {
			return rest[0], doubt
		}
	}
	return raised, doubt
}

// checkFailed reports whether raised is from an assertion that a function written in
// place makes beside other work. Where it is no more than an assertion or a helper's call, that is what is tested.
func checkFailed(L *lua.LState, body, raised lua.LValue) bool {
	fn, _ := body.(*lua.LFunction)
	e := vm.ErrorOf(raised)
	if fn == nil || fn.IsG || !vm.IsPlainAssert(L, raised) && (e == nil || e.Kind != fault.Assertion) {
		return false
	}
	several := vm.CallStatements(fn) > 1
	if vm.RaisedIn(L) == fn {
		return several || len(fn.Proto.DbgLocals) > 0
	}
	return several && e != nil // a plain assert further in is how Lua code refuses
}

func assertionCaught(raised lua.LValue) error {
	return fault.New(fault.Assertion, "an assertion inside the function failed: %s", vm.ErrorText(raised)).
		WithFix("leave only the call that must fail in the function; if that error is the one you expect, write assert.error_matches(fn, pattern)")
}

func caught(raised lua.LValue, wanted string) verdict {
	v := verdict{holds: raised != nil, results: []lua.LValue{lua.LNil}, explain: func(not string) string {
		if raised == nil {
			return "expected an error" + wanted + ", and there was none"
		} else if not != "" {
			return contrast("no error"+wanted, raised)
		}
		return contrast("an error"+wanted, raised)
	}}
	if raised != nil {
		v.results[0] = raised
	}
	return v
}

func raises(L *lua.LState, written vm.Written) verdict {
	raised, doubt := catch(L, written, "has_error")
	expected, wanted := L.Get(2), ""
	if expected != lua.LNil {
		wanted = " " + vm.Pretty(expected)
	}
	v := caught(raised, wanted)
	v.message = L.Get(3)
	switch e := vm.ErrorOf(raised); {
	case raised == nil || expected == lua.LNil:
	case expected.Type() == lua.LTString && e != nil && vm.Message(e) == expected.String():
	case expected.Type() == lua.LTString && vm.HasText(raised):
		v.holds = vm.ToString(L, raised) == expected.String()
	case expected.Type() == lua.LTNumber && raised.Type() == lua.LTString:
		n, ok := vm.ToNumber(raised)
		v.holds = ok && vm.ToString(L, lua.LNumber(n)) == vm.ToString(L, expected)
	default:
		v.holds = len(diff(L, expected, raised)) == 0
	}
	switch {
	case expected == lua.LNil:
		v.doubt = doubt
	case raised != nil && !v.holds:
		v.doubt = func() error { return otherErrorCaught(raised) }
	}
	return v
}

func raisesMatching(L *lua.LState, written vm.Written) verdict {
	s := searchAt(L, 2, "error_matches")
	raised, doubt := catch(L, written, "error_matches")
	v := caught(raised, " that matches "+s.String())
	v.message, v.holds = s.message, false
	if e := vm.ErrorOf(raised); e != nil {
		raised = lua.LString((&fault.Error{Message: vm.Message(e), Fix: e.Fix}).Error())
	}
	if raised != nil && (vm.HasText(raised) || raised.Type() == lua.LTNumber || raised.Type() == lua.LTBool) {
		if captures := s.in(L, raised); captures != nil {
			v.holds, v.results = true, captures
		}
	}
	if !v.holds {
		v.doubt = doubt
	}
	return v
}

// otherErrorCaught is for has_no.errors(fn, "my message"), whose second argument is the expected error.
func otherErrorCaught(raised lua.LValue) error {
	return fault.New(fault.Assertion, "%s", contrast("no error", raised)).
		WithFix("a message of your own is the third argument, after nil; to allow other errors, write assert.no.error_matches(fn, pattern)")
}
