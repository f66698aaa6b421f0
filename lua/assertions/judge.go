package assertions

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/lua/vm"
)

type assertion struct {
	arguments int // the fewest
	usage     string
	judge     func(L *lua.LState) verdict
}

type verdict struct {
	holds   bool
	unfit   bool         // the value cannot be judged, so the negation fails too
	message lua.LValue   // the author's
	results []lua.LValue // nil returns the arguments
	explain func(not string) string
	// doubt is asked before the assertion passes, and finds a pass that proves nothing.
	doubt func() error
}

var assertions = map[string]assertion{
	"equal":              {2, "expected, actual", equal},
	"equals":             {2, "expected, actual", equal},
	"same":               {2, "expected, actual", same},
	"near":               {3, "expected, actual, tolerance", near},
	"match":              {2, "pattern, actual", matches},
	"matches":            {2, "pattern, actual", matches},
	"unique":             {1, "list", unique},
	"error":              {1, "fn", raises},
	"errors":             {1, "fn", raises},
	"error_match":        {2, "fn, pattern", raisesMatching},
	"error_matches":      {2, "fn, pattern", raisesMatching},
	"match_error":        {2, "fn, pattern", raisesMatching},
	"matches_error":      {2, "fn, pattern", raisesMatching},
	"returned_arguments": {1, "count, ...", returned},
	"truthy":             {1, "value", isTruthy("truthy", lua.LVAsBool)},
	"falsy":              {1, "value", isTruthy("falsy", lua.LVIsFalse)},
	"true":               {judge: is("true", func(v lua.LValue) bool { return v == lua.LTrue })},
	"false":              {judge: is("false", func(v lua.LValue) bool { return v == lua.LFalse })},
	"nil":                {judge: is("nil", func(v lua.LValue) bool { return v == lua.LNil })},
	"boolean":            {judge: isType(lua.LTBool)},
	"number":             {judge: isType(lua.LTNumber)},
	"string":             {judge: isType(lua.LTString)},
	"table":              {judge: isType(lua.LTTable)},
	"function":           {judge: isType(lua.LTFunction)},
	"userdata":           {judge: isType(lua.LTUserData)},
	"thread":             {judge: isType(lua.LTThread)},
}

// contrast puts long values one under the other.
func contrast(expected string, actual lua.LValue) string {
	got := vm.Pretty(actual)
	if len(expected)+len(got) > 70 || strings.Contains(expected+got, "\n") {
		return "expected: " + expected + "\n     got: " + got
	}
	return "expected " + expected + ", got " + got
}

func is(what string, test func(lua.LValue) bool) func(*lua.LState) verdict {
	return func(L *lua.LState) verdict {
		actual := L.Get(1)
		return verdict{holds: test(actual), message: L.Get(2), explain: func(not string) string { return contrast(not+what, actual) }}
	}
}

func isTruthy(what string, test func(lua.LValue) bool) func(*lua.LState) verdict {
	return func(L *lua.LState) verdict {
		v, actual := is(what, test)(L), L.Get(1)
		v.doubt = when(vm.SpellsFalse(actual) && L.ResultsDropped(), func() error { return vm.FalseAsText(actual) })
		return v
	}
}

func isType(t lua.LValueType) func(*lua.LState) verdict {
	return is("a "+t.String(), func(v lua.LValue) bool { return v.Type() == t })
}

func equal(L *lua.LState) verdict {
	expected, actual := L.Get(1), L.Get(2)
	holds := L.Equal(expected, actual)
	return verdict{holds: holds, message: L.Get(3), doubt: when(!holds, func() error { return doubtUnequal(L, expected, actual) }), explain: func(not string) string {
		text := contrast(not+vm.Pretty(expected), actual)
		if not == "" && expected.Type() == lua.LTTable && actual.Type() == lua.LTTable {
			text += "\nassert.equal asks for the very same table; assert.same compares contents"
		}
		return text
	}}
}

func same(L *lua.LState) verdict {
	expected, actual := L.Get(1), L.Get(2)
	if expected.Type() != lua.LTTable || actual.Type() != lua.LTTable {
		return equal(L)
	}
	differences := diff(L, expected, actual)
	return verdict{holds: len(differences) == 0, message: L.Get(3), explain: func(not string) string {
		if not != "" {
			return "expected tables that differ, and both are " + vm.Pretty(actual)
		}
		return "the tables differ:\n" + render(differences) + "\ngot: " + vm.Pretty(actual)
	}}
}

func badArgument(L *lua.LState, position int, name, want string) {
	vm.Raise(L, fault.New(fault.Invalid, "argument %d of assert.%s must be %s, not %s", position, name, want, vm.Pretty(L.Get(position))))
}

func near(L *lua.LState) verdict {
	number := func(position int) float64 {
		n, ok := vm.ToNumber(L.Get(position))
		if !ok {
			badArgument(L, position, "near", "a number")
		}
		return n
	}
	expected, tolerance := number(1), number(3)
	actual, ok := vm.ToNumber(L.Get(2))
	return verdict{holds: actual >= expected-tolerance && actual <= expected+tolerance, unfit: !ok, message: L.Get(4),
		explain: func(not string) string {
			return contrast(fmt.Sprintf("%s%s +/- %s", not, vm.Pretty(L.Get(1)), vm.Pretty(L.Get(3))), L.Get(2))
		}}
}

// search reads a pattern and the optional init, plain and message from
// position 3 on, where the message is the first that can be nothing else.
type search struct {
	pattern string
	init    int
	plain   bool
	message lua.LValue
}

func searchAt(L *lua.LState, position int, name string) search {
	pattern, ok := L.Get(position).(lua.LString)
	if !ok {
		badArgument(L, position, name, "a pattern")
	}
	if pattern == "" {
		vm.Raise(L, vm.Mistake("the pattern of assert.%s is empty, and would match any text", name).WithFix("give the text to look for"))
	}
	s := search{pattern: string(pattern), init: 1}
	options := []lua.LValue{}
	for i := 3; i <= max(L.GetTop(), 5); i++ {
		value := L.Get(i)
		if _, numeric := vm.ToNumber(value); s.message == nil && !numeric && value != lua.LNil && value.Type() != lua.LTBool {
			s.message = value
		} else {
			options = append(options, value)
		}
	}
	if init, ok := vm.ToNumber(options[0]); ok {
		s.init = int(max(min(init, 1<<40), -1<<40))
	} else if options[0] != lua.LNil {
		badArgument(L, 3, name, "a position")
	}
	s.plain = lua.LVAsBool(options[1])
	return s
}

func (s search) in(L *lua.LState, value lua.LValue) []lua.LValue {
	return vm.Match(L, vm.ToString(L, value), s.pattern, s.init, s.plain)
}

func (s search) String() string { return vm.Pretty(lua.LString(s.pattern)) }

func matches(L *lua.LState) verdict {
	s, actual := searchAt(L, 1, "matches"), L.Get(2)
	v := verdict{unfit: !vm.HasText(actual) && actual.Type() != lua.LTNumber, message: s.message,
		explain: func(not string) string { return contrast(fmt.Sprintf("%sa match of %s", not, s), actual) }}
	if !v.unfit {
		v.results = append([]lua.LValue{}, s.in(L, actual)...)
		v.holds = len(v.results) > 0
		v.doubt = when(!v.holds, func() error { return s.doubtAbsent(L, actual) })
	}
	return v
}

// catch calls the first argument. It returns Go's nil, or the error, which as
// a string has lost its position; and whether that is the script's own mistake.
func catch(L *lua.LState, name string) (raised lua.LValue, mistake bool) {
	if !callable(L, L.Get(1)) {
		badArgument(L, 1, name, "a function")
	}
	_, raised = vm.Try(L, L.Get(1))
	mistake = raised != nil && vm.IsMistake(L, raised)
	if text, ok := raised.(lua.LString); ok {
		if rest := vm.Match(L, string(text), "^.-:%d+: (.*)", 1, false); rest != nil {
			return rest[0], mistake
		}
	}
	return raised, mistake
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

func raises(L *lua.LState) verdict {
	raised, mistake := catch(L, "has_error")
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
	case mistake && expected == lua.LNil:
		v.doubt = func() error { return mistakeCaught(raised) }
	case raised != nil && !v.holds:
		v.doubt = func() error { return otherErrorCaught(raised) }
	}
	return v
}

func raisesMatching(L *lua.LState) verdict {
	s := searchAt(L, 2, "error_matches")
	raised, _ := catch(L, "error_matches")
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
	return v
}

func returned(L *lua.LState) verdict {
	count := lua.LNumber(L.GetTop() - 1)
	return verdict{holds: vm.ToString(L, L.Get(1)) == count.String(), explain: func(not string) string {
		return contrast(not+vm.Pretty(L.Get(1))+" values", count)
	}}
}

func unique(L *lua.LState) verdict {
	list, ok := L.Get(1).(*lua.LTable)
	if !ok {
		badArgument(L, 1, "unique", "a table")
	}
	deep, message := L.Get(3), L.Get(2)
	if message.Type() == lua.LTBool || message == lua.LNil {
		deep, message = message, deep
	}
	twice := repeated(L, list, deep == lua.LTrue)
	return verdict{holds: twice == nil, message: message, explain: func(not string) string {
		if twice == nil {
			return contrast("a repeated value", list)
		}
		return "expected unique values, and " + vm.Pretty(twice) + " is repeated"
	}}
}

// repeated compares in pairs only the values that can be equal without being the same.
func repeated(L *lua.LState, list *lua.LTable, deep bool) lua.LValue {
	seen := map[lua.LValue]bool{}
	var objects []lua.LValue
	for _, key := range vm.Keys(list) {
		value := list.RawGet(key)
		if seen[value] {
			return value
		}
		seen[value] = true
		if deep && value.Type() == lua.LTTable || L.GetMetaField(value, "__eq") != lua.LNil {
			for _, other := range objects {
				if vm.Poll(L); L.Equal(value, other) || deep && len(diff(L, value, other)) == 0 {
					return value
				}
			}
			objects = append(objects, value)
		}
	}
	return nil
}
