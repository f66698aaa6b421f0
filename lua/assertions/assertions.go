// Package assertions is the global assert: Lua's own when called, and luassert's
// assertions when indexed, as in assert.are_not.same(a, b). Verdicts are
// luassert's, except that a chain which would assert nothing is an error. It also
// has luassert's spy, stub, mock and match.
package assertions

import (
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/lua/vm"
)

// Library is the assertions, spies and matchers of one interpreter.
type Library struct {
	scope    *Scope
	matchers map[string]matcherMaker
}

// Install sets the globals assert, spy, stub, mock and match, which require
// also finds under luassert's names.
func Install(v *vm.VM) *Library {
	l := &Library{scope: new(Scope), matchers: builtinMatchers()}
	assert := chain{}.table(v.L, func(L *lua.LState) int {
		L.Remove(1)
		return vm.Assert(L)
	})
	v.L.SetFuncs(assert, map[string]lua.LGFunction{"register": l.register, "snapshot": l.snapshot})
	for name, value := range map[string]*lua.LTable{
		"assert": assert,
		"match":  l.match(v.L),
		"spy":    constructor(v.L, l.spyFunctions()),
		"stub":   constructor(v.L, l.stubFunctions()),
		"mock":   constructor(v.L, l.mockFunctions()),
	} {
		v.L.SetGlobal(name, value)
		v.Provide(strings.TrimSuffix("luassert."+name, ".assert"), value)
	}
	return l
}

// constructor makes a table of the functions, which calls their new when it is called itself.
func constructor(L *lua.LState, funcs map[string]lua.LGFunction) *lua.LTable {
	table := L.SetFuncs(L.CreateTable(0, len(funcs)), funcs)
	tag(L, table, funcs, func(L *lua.LState) int {
		L.Remove(1)
		return funcs["new"](L)
	})
	return table
}

// Names lists the assertions and their aliases, without modifiers.
func Names() []string { return slices.Sorted(maps.Keys(assertions)) }

// modifiers tells of each whether it negates.
var modifiers = map[string]bool{"is": false, "are": false, "was": false, "has": false, "does": false, "message": false,
	"spy": false, "stub": false, "not": true, "no": true}

// chain is what has been written after assert so far.
type chain struct {
	words   []string
	message lua.LValue
	spy     *spy // of assert.spy(s)
}

// table gives each link a table in which the next links are cached.
func (c chain) table(L *lua.LState, call lua.LGFunction) *lua.LTable {
	table := L.CreateTable(0, 0)
	table.Metatable = L.SetFuncs(L.CreateTable(0, 2), map[string]lua.LGFunction{
		"__call": call,
		"__index": func(L *lua.LState) int {
			key := L.Get(2).String()
			next := c
			next.words = slices.Concat(c.words, wordsOf(key))
			if name, _ := splitModifiers(next.words); name != "" && assertions[name].judge == nil && spyAssertions[name] == nil {
				vm.Raise(L, vm.Mistake("there is no assertion %q", key).WithFix("%s", suggest(key, c.choices())))
			}
			link := next.link(L, table)
			table.RawSetString(key, link)
			return vm.Return(L, link)
		},
	})
	return table
}

// choices lists the assertions that can end c.
func (c chain) choices() []string {
	if c.spy != nil {
		return slices.Collect(maps.Keys(spyAssertions))
	}
	return Names()
}

func wordsOf(key string) []string {
	return strings.FieldsFunc(strings.ToLower(key), func(r rune) bool { return r == '_' })
}

// splitModifiers finds the assertion or matcher among words, which is "" while there are only modifiers.
func splitModifiers(words []string) (name string, negated bool) {
	var rest []string
	for _, word := range words {
		if negates, isModifier := modifiers[word]; isModifier {
			negated = negated != negates
		} else {
			rest = append(rest, word)
		}
	}
	return strings.Join(rest, "_"), negated
}

// link makes the table that follows previous.
func (c chain) link(L *lua.LState, previous lua.LValue) *lua.LTable {
	name, negated := splitModifiers(c.words)
	return c.table(L, func(L *lua.LState) int {
		self := L.Get(1)
		L.Remove(1)
		switch {
		case L.Get(1) == previous: // which would be judged in place of the author's value
			return vm.Raise(L, vm.Mistake("assert.%s was called with a colon", strings.Join(c.words, ".")).
				WithFix("write only dots in an assertion, as in assert.is_not.equal(a, b)"))
		case name != "":
			return c.assert(L, name, negated)
		case L.ResultsDropped(): // assert.spy(s) or assert.message(text), with nothing after it
		case c.spy == nil && (slices.Contains(c.words, "spy") || slices.Contains(c.words, "stub")):
			next := chain{c.words, c.message, subjectOf(L)}
			if L.Get(2) != lua.LNil {
				next.message = L.Get(2)
			}
			return vm.Return(L, next.link(L, self))
		case slices.Contains(c.words, "message") && c.message == nil && L.GetTop() <= 1:
			return vm.Return(L, chain{c.words, L.Get(1), c.spy}.link(L, self))
		}
		return vm.Raise(L, vm.Mistake("assert.%s asserts nothing", strings.Join(c.words, ".")).
			WithFix("end it with an assertion, as in assert.is_not.equal(a, b)"))
	})
}

func (c chain) judge(L *lua.LState, name string) verdict {
	a, ofValues := assertions[name]
	switch {
	case ofValues == (c.spy != nil):
		vm.Raise(L, vm.Mistake("assert.%s mixes the assertions of values and of spies", strings.Join(c.words, ".")).
			WithFix("write assert.spy(s).was.called(), or assert.equal(a, b)"))
	case c.spy != nil:
		return c.spy.judge(L, name)
	case L.GetTop() < a.arguments:
		vm.Raise(L, vm.Mistake("assert.%s needs %d arguments, and got %d", name, a.arguments, L.GetTop()).
			WithFix("write assert.%s(%s); a call that returns nothing needs parentheses to count as nil", name, a.usage))
	}
	return a.judge(L)
}

func (c chain) assert(L *lua.LState, name string, negated bool) int {
	v := c.judge(L, name)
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
		return vm.ReturnAll(L, v.results)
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

// suggest is the fix for an unknown key. It keeps the modifiers that key starts with.
func suggest(key string, names []string) string {
	spelled := slices.Collect(maps.Keys(modifiers))
	for i, name := range names {
		if slices.Contains([]string{"nil", "true", "false", "function"}, name) { // which cannot follow a dot
			names[i] = "is_" + name
		}
		spelled = append(spelled, names[i])
		for _, prefix := range []string{"is_", "is_not_", "are_", "are_not_", "was_", "was_not_", "not_", "has_", "has_no_"} {
			spelled = append(spelled, prefix+name)
		}
	}
	// Judged without its modifiers, a key is not near an assertion just for sharing them.
	if bare, _ := splitModifiers(wordsOf(key)); fault.Nearest(bare, slices.Concat(names, spelled)) != "" || fault.Nearest("is_"+bare, names) != "" {
		if nearest := fault.Nearest(key, spelled); nearest != "" {
			return "did you mean " + nearest + "?"
		}
	}
	return fault.Choices(key, names)
}
