package vm

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/lua/vm/compile"
)

// This file holds the operators that the compiler puts into assertions, and
// finds the values that are true to Lua although they say no.

// Written is how the first two arguments of an assertion are written.
type Written [2]compile.Form

func writtenOperator(L *lua.LState) int {
	v, forms := Of(L), L.CheckString(1)
	v.written = Written{}
	for i := range min(len(forms), len(v.written)) {
		v.written[i] = compile.Form(forms[i])
	}
	return L.GetTop() - 1
}

// TakeWritten must be an assertion's first act, since the next one may not be told its forms.
func TakeWritten(L *lua.LState) Written {
	written := Of(L).written
	Of(L).written = Written{}
	return written
}

func listOperator(L *lua.LState) int {
	table, ok := L.Get(1).(*lua.LTable)
	if !ok || table.Len() > 0 || table.RawGetString("n") != lua.LNil {
		return 1
	}
	shape := shapeOf(table)
	if _, names := Members(table); len(names) > 0 && (table.Metatable == lua.LNil || shape != nil && shape.form == namesForm) {
		Raise(L, Mistake("%s is a dictionary, in which # and ipairs find nothing", Pretty(table)).
			WithFix("loop with pairs, or compare with assert.same; if it is a list too, write table.getn(t)"))
	}
	return 1
}

func fieldsOperator(L *lua.LState) int {
	if text, ok := L.Get(1).(lua.LString); ok && L.GetTable(text, L.Get(2)) == lua.LNil {
		Raise(L, Mistake("%s is a string, which has no field %s", Pretty(text), Pretty(L.Get(2))).
			WithFix("#text is its length, and text:sub(1, 1) its first byte; for an object's id, read the object as with world.creatures"))
	}
	return push(L, L.Get(1))
}

func equalOperator(L *lua.LState) int {
	Check(L, DiffersAsText(L.Get(1), L.Get(2)))
	return push(L, lua.LBool(L.Equal(L.Get(1), L.Get(2))))
}

// DiffersAsText is the failure for a number or a boolean that is compared with its own text, or nil.
func DiffersAsText(a, b lua.LValue) error {
	if !Spells(a, b) && !Spells(b, a) {
		return nil
	}
	return fault.New(fault.Assertion, "%s and %s differ only in that one is a string", Pretty(a), Pretty(b)).
		WithFix("compare two strings, or convert with tonumber; a reply's fields and 64-bit numbers are strings")
}

// Spells reports whether text is a number or a boolean as the game prints it.
func Spells(text, value lua.LValue) bool {
	switch {
	case text.Type() != lua.LTString:
		return false
	case value.Type() == lua.LTNumber:
		n, ok := ToNumber(text)
		return ok && value == lua.LNumber(n)
	}
	return value.Type() == lua.LTBool && strings.EqualFold(text.String(), value.String())
}

// Compares is the failure of an assertion of one value that is given two to compare, or nil.
func (w Written) Compares() error {
	if w[1] == compile.Scalar || w[0].IsLiteral() && w[1] != compile.Unknown && !w[1].IsLiteral() {
		return Mistake("this assertion judges only its first argument, and takes the second for a message").
			WithFix("to compare them, write assert.equal(expected, actual); a message comes last")
	}
	return nil
}

// FalselyTrue is the failure for a value that passes as true only by Lua's rules, or nil.
func (w Written) FalselyTrue(L *lua.LState, value lua.LValue) error {
	untrue := func(what, fix string) error {
		return fault.New(fault.Assertion, "got %s, which Lua takes for true", what).WithFix("%s", fix)
	}
	fn, _ := value.(*lua.LFunction)
	switch {
	case SpellsFalse(value):
		return FalseAsText(value)
	case w[0] == compile.Unknown || w[0] == compile.Parameter: // a helper that checks that it was given something
		return nil
	case value == lua.LNumber(0) && (w[0] == compile.Result || w == Written{compile.Variable}):
		return untrue("0", "compare it, as in assert.is_true(count > 0); to check only that it is there, write assert.is_number(value)")
	case IsEmptyResult(value):
		return untrue("an empty result", "count it, as in assert.equal(1, #list); if it may be empty, write assert.is_table(list)")
	case w[0] == compile.Lambda || fn != nil && fn.Env == Of(L).methodEnv:
		return Mistake("got a function that is not called, which Lua takes for true").
			WithFix("call it, as in player:IsDead(); to check only that it is there, write assert.is_function(value)")
	}
	if class, ok := describedBy(value).(interface{ untrue(self any) error }); ok {
		return class.untrue(value.(*lua.LUserData).Value)
	}
	return nil
}

// IsEmptyResult reports whether value is a list or a dictionary of vtlua's in which nothing was found.
func IsEmptyResult(value lua.LValue) bool {
	shape := shapeOf(value)
	return shape != nil && shape.form != recordForm && IsEmpty(value)
}

// NewMethod is L.NewFunction for what a script may mistake for a property.
// Its mark is its Env, which a Go function does not use.
func NewMethod(L *lua.LState, fn lua.LGFunction) *lua.LFunction {
	method := L.NewFunction(fn)
	method.Env = Of(L).methodEnv
	return method
}
