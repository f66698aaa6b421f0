package assertions

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/lua/vm"
	"vtlua/lua/vm/compile"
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
func doubtUnequal(L *lua.LState, written vm.Written, a, b lua.LValue) error {
	if a.Type() == lua.LTTable && b.Type() == lua.LTTable && len(diff(L, a, b)) == 0 {
		return fault.New(fault.Assertion, "expected tables that differ, and both are %s", vm.Pretty(b)).
			WithFix("assert.not_same compares contents; for two tables that only must not be one, write assert.is_false(rawequal(a, b))")
	}
	if err := cmp.Or(vm.DiffersAsText(a, b), doubtBoolean(written[1], a, b), doubtBoolean(written[0], b, a)); err != nil {
		return err
	}
	if spelt := written[0].IsLiteral() && written[1].IsLiteral(); !spelt && (neverEqual(a, b) || neverEqual(b, a)) {
		return vm.Mistake("a %s never equals a %s: %s and %s", a.Type(), b.Type(), vm.Pretty(a), vm.Pretty(b)).
			WithFix("compare a field, a length or a call's result; to rule out a type, write assert.is_not_%s(value)", b.Type())
	}
	return nil
}

// doubtBoolean refuses to tell a boolean from the same as a setting spells it or a ZDO keeps it.
func doubtBoolean(form compile.Form, boolean, value lua.LValue) error {
	switch {
	case boolean.Type() != lua.LTBool || form.IsLiteral() || form == compile.Unknown:
		return nil
	case boolean == lua.LTrue && value == lua.LNumber(1), boolean == lua.LFalse && value == lua.LNumber(0):
		return fault.New(fault.Assertion, "%s and %s differ only in that one is a number", boolean, value).
			WithFix("compare two numbers; the game keeps a bool in a ZDO as 1 or 0")
	}
	return vm.DiffersAsText(boolean, value)
}

// doubtDifferences refuses tables that differ only in holding numbers as text.
func doubtDifferences(differences []difference) (err error) {
	for _, d := range differences {
		if err = fault.At(d.path, vm.DiffersAsText(d.expected, d.actual)); err == nil {
			break
		}
	}
	return err
}

// neverEqual leaves out nil and false, which stand for a missing value of any type.
func neverEqual(value, other lua.LValue) bool {
	switch value.Type() {
	case lua.LTBool:
		return other.Type() == lua.LTFunction
	case lua.LTString:
		if _, numeric := vm.ToNumber(value); !numeric && other.Type() == lua.LTNumber {
			return true
		}
	case lua.LTTable:
		return other.Type() == lua.LTUserData
	case lua.LTNumber:
	default:
		return false
	}
	return other.Type() == lua.LTTable || other.Type() == lua.LTFunction || other.Type() == lua.LTUserData
}

// doubtNils refuses two values that are equal by both being missing, unless one is
// written as nil, or is a helper's parameter and so may have been.
func doubtNils(written vm.Written) error {
	if slices.ContainsFunc(written[:], func(f compile.Form) bool { return f == compile.Unknown || f == compile.Nil || f == compile.Parameter }) {
		return nil
	}
	return fault.New(fault.Assertion, "both values are nil, as they would be for a misspelt name").
		WithFix("if nil is right, write assert.is_nil(actual); if it is one of several cases, assert.same({ expected }, { actual })")
}

// doubtPresent refuses is_not_nil for a call whose answer is never nil, but empty.
func doubtPresent(written vm.Written, value lua.LValue) error {
	if written[0] == compile.Result && vm.IsEmptyResult(value) {
		return fault.New(fault.Assertion, "got an empty result, which is not nil").
			WithFix("count it, as in assert.equal(1, #list); if it may be empty, write assert.is_table(list)")
	}
	return nil
}

// doubtAbsent refuses a pattern such as "wood-pole", which does not match its own text.
// It also refuses a regular expression, and the arguments in the wrong order.
func (s search) doubtAbsent(L *lua.LState, written vm.Written, actual lua.LValue) error {
	text := vm.ToString(L, actual)
	if written[1] == compile.Text && !written[0].IsLiteral() && text != "" && strings.Contains(s.pattern, text) {
		return vm.Mistake("%s holds %s, but the pattern comes first, and then the text", s, vm.Pretty(actual)).WithFix("write assert.not_matches(%s, text)", vm.Pretty(actual))
	}
	if !s.plain && (strings.ContainsAny(s.pattern, `|\{`) || strings.Contains(s.pattern, "(?")) {
		if expression, err := regexp.Compile(s.pattern); err == nil && expression.FindString(text) != "" {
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
