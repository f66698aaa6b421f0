package assertions

import (
	"regexp"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/lua/vm"
)

// This file refuses what luassert would pass for a reason that its author did
// not mean. Most are negations, which any misunderstanding makes true.

func when(condition bool, doubt func() error) func() error {
	if condition {
		return doubt
	}
	return nil
}

// doubtUnequal refuses values that differ only in a way that always holds.
func doubtUnequal(L *lua.LState, a, b lua.LValue) error {
	if a.Type() == lua.LTTable && b.Type() == lua.LTTable && len(diff(L, a, b)) == 0 {
		return fault.New(fault.Assertion, "expected tables that differ, and both are %s", vm.Pretty(b)).
			WithFix("assert.not_same compares contents; for two tables that only must not be one, write assert.is_false(rawequal(a, b))")
	}
	if spells(a, b) || spells(b, a) {
		return fault.New(fault.Assertion, "%s and %s differ only in that one is a string", vm.Pretty(a), vm.Pretty(b)).
			WithFix("compare two strings, or convert with tonumber; a reply's fields are strings")
	}
	return nil
}

// spells reports whether text is a number or a boolean as the game prints it.
func spells(text, value lua.LValue) bool {
	if text.Type() != lua.LTString {
		return false
	}
	n, isNumber := vm.ToNumber(text)
	return isNumber && value == lua.LNumber(n) || value.Type() == lua.LTBool && strings.EqualFold(text.String(), value.String())
}

// doubtAbsent refuses a pattern such as "wood-pole", which does not match its own text, and a regular expression.
func (s search) doubtAbsent(L *lua.LState, actual lua.LValue) error {
	if !s.plain && (strings.ContainsAny(s.pattern, `|\{`) || strings.Contains(s.pattern, "(?")) {
		if expression, err := regexp.Compile(s.pattern); err == nil && expression.FindString(vm.ToString(L, actual)) != "" {
			return fault.New(fault.Assertion, "%s would match %s as a regular expression, but is read as a Lua pattern", s, vm.Pretty(actual)).
				WithFix("a Lua pattern has %%d, %%a and %%s, and no | or {n}: assert each choice by itself")
		}
	}
	if s.plain = true; s.in(L, actual) == nil {
		return nil
	}
	return fault.New(fault.Assertion, "%s holds the text %s, which matches nothing only because it is read as a Lua pattern", vm.Pretty(actual), s).
		WithFix("for plain text write assert.not_matches(text, actual, 1, true)")
}

func mistakeCaught(raised lua.LValue) error {
	fix := "correct it"
	if e := vm.ErrorOf(raised); e != nil && e.Fix != "" {
		fix += " (" + e.Fix + ")"
	}
	return vm.Mistake("the function failed by a mistake of its own: %s", vm.Pretty(raised)).
		WithFix("%s; if that error is the one you expect, write assert.error_matches(fn, pattern)", fix)
}

// otherErrorCaught is for has_no.errors(fn, "my message"), whose second argument is the expected error.
func otherErrorCaught(raised lua.LValue) error {
	return fault.New(fault.Assertion, "%s", contrast("no error", raised)).
		WithFix("a message of your own is the third argument, after nil; to allow other errors, write assert.no.error_matches(fn, pattern)")
}
