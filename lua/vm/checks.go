package vm

import (
	"context"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
)

// NoteAssertion counts an assertion that held.
func NoteAssertion(L *lua.LState) { Of(L).assertions++ }

// CallCheck is Call for an author's check. It also reports whether any
// assertion held meanwhile.
func (v *VM) CallCheck(ctx context.Context, fn lua.LValue, args ...lua.LValue) (results []lua.LValue, asserted bool, err error) {
	before := v.assertions
	results, err = v.Call(ctx, fn, args...)
	return results, v.assertions != before, err
}

// CallTest is Call for the body of a test or a step, where `return count == 1`
// must not pass whatever the count.
func (v *VM) CallTest(ctx context.Context, fn lua.LValue, args ...lua.LValue) ([]lua.LValue, error) {
	before := v.falseAssertions
	v.testBodies++
	defer func() { v.testBodies-- }()
	results, err := v.Call(ctx, fn, args...)
	// `return assert.is_false(x)` returns false too, since assertions return their arguments.
	if len(results) > 0 && results[0] == lua.LFalse && v.falseAssertions == before {
		return nil, fault.New(fault.Assertion, "the function returned false").
			WithFix("assert what must hold, as in assert.equal(1, count); to pass a false on, keep it in a variable")
	}
	return results, err
}

// NoteFalseResult says that an assertion which held is returning false.
func NoteFalseResult(L *lua.LState) { Of(L).falseAssertions++ }

// ReturnsValue reports whether any return statement of fn's own has a value.
func ReturnsValue(fn *lua.LFunction) bool {
	return !fn.IsG && slices.ContainsFunc(fn.Proto.Code, func(instruction uint32) bool {
		// The opcode is the top 6 bits. The low 9 are the number of values plus 1, or 0 for any number.
		return int(instruction>>26) == lua.OP_RETURN && instruction&0x1ff != 1
	})
}

// SpellsFalse reports whether value is false as the game and its settings print it, which to Lua is true.
func SpellsFalse(value lua.LValue) bool {
	return value == lua.LString("False") || value == lua.LString("false")
}

// FalseAsText is the failure of a check that would pass because of SpellsFalse.
func FalseAsText(value lua.LValue) error {
	return fault.New(fault.Assertion, "got the text %s, which Lua takes for true as it does any text", Pretty(value)).
		WithFix(`compare it, as in assert.equal("True", value); to check only that it is there, write assert.is_string(value)`)
}

// Mistake is the error for a misspelt name or a misused call.
func Mistake(format string, args ...any) *fault.Error {
	return fault.New(fault.Invalid, format, args...).AsMistake()
}

// IsMistake reports whether what was just raised is a fault.Error's Mistake, or
// the interpreter's own error, such as for calling or indexing nil.
func IsMistake(L *lua.LState, raised lua.LValue) bool {
	if e := ErrorOf(raised); e != nil {
		return e.Mistake
	}
	return raised == Of(L).runtimeError
}
