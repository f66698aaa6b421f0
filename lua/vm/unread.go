package vm

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
)

// caught is the last error of a pcall or an xpcall, and what that returned for it.
type caught struct{ raised, returned lua.LValue }

// unreadResume gets the results of a resume that is a statement of its own. Lua
// would drop the error that ended the coroutine, and the test would pass.
func unreadResume(L *lua.LState) int {
	if L.Get(1) == lua.LFalse && L.Get(2) == Of(L).coroutineError {
		throw(L.Get(2))
	}
	return 0
}

// unreadPcall does the same for a pcall, but lets through what libraries and
// cleanups ignore on purpose: Lua's own errors, and outside a test's body vtlua's too.
func unreadPcall(L *lua.LState) int {
	v := Of(L)
	if L.Get(1) != lua.LFalse || L.Get(2) != v.caught.returned {
		return 0
	}
	e := ErrorOf(v.caught.raised)
	switch {
	case e == nil && v.caught.raised == v.asserted:
		e = scopeOf(L).fault(v.asserted)
	case e == nil, e.Kind == fault.Script, e.Kind == fault.Syntax, e.Kind.Fatal(): // a fatal error fails the test anyway
		return 0
	case e.Kind != fault.Assertion && v.testBodies == 0:
		return 0
	}
	unread := *e
	file, line := Caller(L)
	unread.Message += fmt.Sprintf("\n(the pcall at %s:%d caught this, and nothing reads its result; to ignore a failure, write local _ = pcall(...))", file, line)
	return Raise(L, &unread)
}
