package vm

import (
	"context"
	"errors"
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

// IsBadArgument reports whether what was just raised says that a function of vtlua's was called wrongly,
// or one of Lua's library with a nil. The verdict on a plan or a project is not that.
func IsBadArgument(L *lua.LState, raised lua.LValue) bool {
	if e := ErrorOf(raised); e != nil {
		return e.Kind == fault.Invalid && e.Data[fault.Phase] == nil && !errors.Is(e, errReadOnly)
	}
	return raised == Of(L).libraryError
}

// IsPlainAssert reports whether what was just raised came from Lua's own assert.
func IsPlainAssert(L *lua.LState, raised lua.LValue) bool { return raised == Of(L).asserted }

// MistakeCaught is the failure of a check that expected an error, and got the test's own mistake.
func MistakeCaught(raised lua.LValue) error {
	fix := "correct it"
	if e := ErrorOf(raised); e != nil && e.Fix != "" {
		fix += " (" + e.Fix + ")"
	}
	return fault.New(fault.Invalid, "the function failed by a mistake of its own: %s", ErrorText(raised)).
		WithFix("%s; if that error is the one you expect, write assert.error_matches(fn, pattern)", fix)
}

// ErrorText is what was raised, with its place and without its fix.
func ErrorText(raised lua.LValue) string {
	if e := ErrorOf(raised); e != nil {
		return (&fault.Error{Where: e.Where, Message: e.Message}).Error()
	} else if text, ok := asString(raised); ok {
		return text
	}
	return Pretty(raised)
}

// CallStatements counts the calls in fn's own body that are statements or that it returns.
func CallStatements(fn *lua.LFunction) (count int) {
	for _, instruction := range fn.Proto.Code {
		// Bits 9 to 17 of a call are the number of its results plus 1.
		if op := int(instruction >> 26); op == lua.OP_TAILCALL || op == lua.OP_CALL && instruction>>9&0x1ff == 1 {
			count++
		}
	}
	return count
}
