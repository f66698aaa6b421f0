package assertions

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/lua/vm"
)

// spyAssertions follow assert.spy(s) or assert.stub(s).
var spyAssertions = map[string]func(L *lua.LState, name string, s *spy) verdict{
	"called":           called,
	"called_at_least":  counted("at least ", 1, func(calls, n int) bool { return calls >= n }),
	"called_at_most":   counted("at most ", 0, func(calls, n int) bool { return calls <= n }),
	"called_more_than": counted("more than ", 0, func(calls, n int) bool { return calls > n }),
	"called_less_than": counted("fewer than ", 1, func(calls, n int) bool { return calls < n }),
	"called_with":      with("calls", "call with"),
	"returned_with":    with("returnvals", "return of"),
}

// subjectOf reads the argument of assert.spy.
func subjectOf(L *lua.LState) *spy {
	s, ok := tagged[*spy](L.Get(1))
	if !ok {
		vm.Raise(L, vm.Mistake("assert.spy needs a spy or a stub, not %s", vm.Pretty(L.Get(1))).
			WithFix("make one with spy.on, spy.new or stub; one that an earlier test made has been reverted"))
	}
	return s
}

func (s *spy) judge(L *lua.LState, name string) verdict {
	if s.expired {
		vm.Raise(L, vm.Mistake("the spy on %s was reverted with the test or block that made it, and sees no more calls", vm.Pretty(s.key)).
			WithFix("make it in this test, in before_each, or in setup"))
	}
	v := spyAssertions[name](L, name, s)
	if s.history(L, "calls").Len() == 0 {
		v.doubt = func() error { return s.doubtName(L) }
	}
	return v
}

// doubtName refuses a stub that was never called because its name is misspelt.
func (s *spy) doubtName(L *lua.LState) error {
	if s.owner == nil || s.original != lua.LNil {
		return nil
	}
	others := slices.DeleteFunc(functionNames(L, s.owner), func(name string) bool {
		_, isSpy := tagged[*spy](L.GetField(s.owner, name))
		return isSpy
	})
	// A longer or shorter name, such as on_close beside on_closed_all, is another function.
	if nearest := fault.Nearest(s.key.String(), others); nearest != "" && max(len(nearest)-len(s.key.String()), len(s.key.String())-len(nearest)) <= 1 {
		return vm.Mistake("the table had no function %s, so its stub proves nothing by not being called", vm.Pretty(s.key)).
			WithFix("did you mean %s? If not, give the table that function before you stub it", nearest)
	}
	return nil
}

// shownHistory lists the last calls or returns.
func shownHistory(all [][]lua.LValue) string {
	const most = 10
	text := fmt.Sprintf("got %d", len(all))
	if len(all) > most {
		text += fmt.Sprintf(", the last %d", most)
	}
	if len(all) > 0 {
		text += ":"
	}
	for _, values := range all[max(len(all)-most, 0):] {
		text += "\n  " + strings.ReplaceAll(listed(values), "\n", "\n  ")
	}
	return text
}

func called(L *lua.LState, name string, s *spy) verdict {
	if L.GetTop() > 0 {
		return counted("", 0, func(calls, n int) bool { return calls == n })(L, name, s)
	}
	return verdict{holds: s.history(L, "calls").Len() > 0, explain: func(not string) string {
		if not != "" {
			return "expected no call, " + shownHistory(s.recorded(L, "calls"))
		}
		return "expected a call, got 0"
	}}
}

// counted refuses a count below least, for which the verdict is the same whatever was called.
func counted(relation string, least int, holds func(calls, n int) bool) func(*lua.LState, string, *spy) verdict {
	return func(L *lua.LState, name string, s *spy) verdict {
		n, ok := L.Get(1).(lua.LNumber)
		if !ok || n != lua.LNumber(int(n)) || int(n) < least || L.GetTop() > 1 {
			vm.Raise(L, vm.Mistake("%s needs one whole number from %d up, not %s", name, least, listed(vm.Arguments(L, 1))).
				WithFix(`for arguments, write called_with(...); for a message, assert.spy(s, "why")`))
		}
		return verdict{holds: holds(s.history(L, "calls").Len(), int(n)), explain: func(not string) string {
			return fmt.Sprintf("expected the number of calls %sto be %s%d, %s", not, relation, int(n), shownHistory(s.recorded(L, "calls")))
		}}
	}
}

func with(history, what string) func(*lua.LState, string, *spy) verdict {
	return func(L *lua.LState, _ string, s *spy) verdict {
		expected, all := expect(L), s.recorded(L, history)
		fits := func(values []lua.LValue) bool { return expected.fits(L, values, s.originals) }
		holds := slices.ContainsFunc(all, fits)
		return verdict{holds: holds, doubt: when(!holds, func() error { return s.doubtOther(L, expected, all) }), explain: func(not string) string {
			article := "a"
			if not != "" {
				article, all = "no", slices.DeleteFunc(all, func(values []lua.LValue) bool { return !fits(values) })
			}
			return fmt.Sprintf("expected %s %s %s, %s", article, what, listed(expected), shownHistory(all))
		}}
	}
}

// doubtOther refuses a call that escapes was_not.called_with only by its self,
// by nils at its end, or by numbers that are strings.
func (s *spy) doubtOther(L *lua.LState, expected expectation, all [][]lua.LValue) error {
	alike := func(values []lua.LValue) bool {
		for len(values) > len(expected) && values[len(values)-1] == lua.LNil {
			values = values[:len(values)-1]
		}
		for len(values) < len(expected) && expected[len(values)] == lua.LNil {
			values = append(slices.Clip(values), lua.LNil)
		}
		return len(values) == len(expected) && !slices.ContainsFunc(expected.differences(L, values, s.originals), func(d difference) bool {
			return !spells(d.expected, d.actual) && !spells(d.actual, d.expected)
		})
	}
	for _, values := range all {
		if alike(values) {
			return fault.New(fault.Assertion, "%s differs from %s only in nils at the end, or in that a value is a string", listed(values), listed(expected)).
				WithFix("write the values as they are passed")
		}
		if len(values) > 0 && s.isSelf(L, values[0]) && alike(values[1:]) {
			return fault.New(fault.Assertion, "the function was called with a colon and %s, so its first argument is the object", listed(values[1:])).
				WithFix("put match._ before the other arguments")
		}
	}
	return nil
}

// isSelf reports whether a recorded value is an object of which s is a method.
func (s *spy) isSelf(L *lua.LState, recorded lua.LValue) bool {
	table, _ := recorded.(*lua.LTable)
	if s.originals[table] != nil {
		table = s.originals[table]
	}
	return s.owner != nil && slices.Contains(lineage(L, table), s.owner)
}
