// Package assertions is the global assert: Lua's own when called, and luassert's
// assertions when indexed, as in assert.are_not.same(a, b). Verdicts are
// luassert's, except that a chain which would assert nothing is an error.
package assertions

import (
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/lua/vm"
)

// Install replaces the global assert, which require "luassert" then returns too.
func Install(v *vm.VM) {
	assert := chain{}.table(v.L, func(L *lua.LState) int {
		L.Remove(1)
		return vm.Assert(L)
	})
	v.L.SetGlobal("assert", assert)
	v.L.SetField(v.L.GetField(v.L.GetGlobal("package"), "loaded"), "luassert", assert)
}

// Names lists the assertions and their aliases, without modifiers.
func Names() []string { return slices.Sorted(maps.Keys(assertions)) }

// modifiers tells of each whether it negates.
var modifiers = map[string]bool{"is": false, "are": false, "was": false, "has": false, "does": false, "message": false, "not": true, "no": true}

// chain is what has been written after assert so far.
type chain struct {
	words   []string
	message lua.LValue
}

// table gives each link a table in which the next links are cached.
func (c chain) table(L *lua.LState, call lua.LGFunction) *lua.LTable {
	table := L.CreateTable(0, 0)
	table.Metatable = L.SetFuncs(L.CreateTable(0, 2), map[string]lua.LGFunction{
		"__call": call,
		"__index": func(L *lua.LState) int {
			key := L.Get(2).String()
			next := chain{slices.Concat(c.words, strings.FieldsFunc(strings.ToLower(key), func(r rune) bool { return r == '_' })), c.message}
			if _, _, ok := next.parse(); !ok {
				vm.Raise(L, vm.Mistake("there is no assertion %q", key).WithFix("did you mean %s?", nearest(key)))
			}
			link := next.link(L, table)
			table.RawSetString(key, link)
			return vm.Return(L, link)
		},
	})
	return table
}

// parse finds the chain's assertion, which is "" while there are only modifiers.
func (c chain) parse() (name string, negated, ok bool) {
	var words []string
	for _, word := range c.words {
		if negates, isModifier := modifiers[word]; isModifier {
			negated = negated != negates
		} else {
			words = append(words, word)
		}
	}
	name = strings.Join(words, "_")
	_, known := assertions[name]
	return name, negated, known || name == ""
}

// link makes the table that follows previous.
func (c chain) link(L *lua.LState, previous lua.LValue) *lua.LTable {
	name, negated, _ := c.parse()
	return c.table(L, func(L *lua.LState) int {
		self := L.Get(1)
		L.Remove(1)
		switch {
		case L.Get(1) == previous: // which would be judged in place of the author's value
			return vm.Raise(L, vm.Mistake("assert.%s was called with a colon", strings.Join(c.words, ".")).
				WithFix("write only dots in an assertion, as in assert.is_not.equal(a, b)"))
		case name != "":
			return c.assert(L, name, negated)
		case slices.Contains(c.words, "message") && c.message == nil && L.GetTop() <= 1:
			return vm.Return(L, chain{c.words, L.Get(1)}.link(L, self))
		}
		return vm.Raise(L, vm.Mistake("assert.%s asserts nothing", strings.Join(c.words, ".")).
			WithFix("end it with an assertion, as in assert.is_not.equal(a, b)"))
	})
}

func (c chain) assert(L *lua.LState, name string, negated bool) int {
	a := assertions[name]
	if L.GetTop() < a.arguments {
		vm.Raise(L, vm.Mistake("assert.%s needs %d arguments, and got %d", name, a.arguments, L.GetTop()).
			WithFix("write assert.%s(%s); a call that returns nothing needs parentheses to count as nil", name, a.usage))
	}
	v := a.judge(L)
	if v.holds != negated && !v.unfit {
		if v.doubt != nil {
			vm.Check(L, v.doubt())
		}
		vm.NoteAssertion(L)
		if v.results == nil {
			if L.Get(1) == lua.LFalse {
				vm.NoteFalseResult(L)
			}
			return L.GetTop()
		}
		for _, result := range v.results {
			L.Push(result)
		}
		return len(v.results)
	}
	not := ""
	if negated {
		not = "not "
	}
	text := v.explain(not)
	for _, message := range []lua.LValue{v.message, c.message} {
		if message != nil && message != lua.LNil {
			text = describe(L, message) + "\n" + text
			break
		}
	}
	return vm.Raise(L, fault.New(fault.Assertion, "%s", text))
}

func describe(L *lua.LState, message lua.LValue) string {
	if vm.HasText(message) {
		return vm.ToString(L, message)
	}
	return vm.Pretty(message)
}

// nearest keeps the modifiers that key starts with.
func nearest(key string) string {
	var known []string
	for name := range assertions {
		for _, prefix := range []string{"", "is_", "is_not_", "are_", "are_not_", "not_", "has_", "has_no_"} {
			if prefix != "" || !slices.Contains([]string{"nil", "true", "false", "function"}, name) {
				known = append(known, prefix+name)
			}
		}
	}
	return fault.Nearest(key, slices.AppendSeq(known, maps.Keys(modifiers)))
}
