package assertions

import (
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/lua/vm"
)

// A matcher judges an argument by its copy from the time of the call, or by
// the value itself where identity counts.
type matcher func(L *lua.LState, copied, itself lua.LValue) bool

// A matcherMaker makes one from the running function's arguments.
type matcherMaker func(L *lua.LState, name string) matcher

// uncalled tags a link of match, such as match.is_string, that is no matcher yet.
type uncalled string

func builtinMatchers() map[string]matcherMaker {
	makers := map[string]matcherMaker{
		"ref":     reference,
		"all_of":  composite(func(matched, of int) bool { return matched == of }),
		"any_of":  composite(func(matched, _ int) bool { return matched > 0 }),
		"none_of": composite(func(matched, _ int) bool { return matched == 0 }),
		"equal":   judged(1, 1), "equals": judged(1, 1), "same": sameMatcher, "near": judged(2, 2),
		"match": judged(1, 3), "matches": judged(1, 3), "unique": judged(0, 1),
	}
	for _, name := range strings.Fields("truthy falsy true false nil boolean number string table function userdata thread") {
		makers[name] = judged(0, 0)
	}
	return makers
}

func countArguments(L *lua.LState, name string, least, most int) {
	if L.GetTop() < least || L.GetTop() > most {
		vm.Raise(L, vm.Mistake("match.%s%s has too few or too many arguments", name, listed(vm.Arguments(L, 1))).
			WithFix("it takes those of the assertion of that name, without the value and the message"))
	}
}

// judged makes a matcher of the assertion of the same name.
func judged(least, most int) matcherMaker {
	return func(L *lua.LState, name string) matcher {
		countArguments(L, name, least, most)
		if _, isPosition := vm.ToNumber(L.Get(2)); most == 3 && !isPosition && L.Get(2) != lua.LNil { // the assertion would take it for a message
			vm.Raise(L, vm.Mistake("argument 2 of match.%s must be a position", name).WithFix("write match.%s(pattern [, init [, plain]])", name))
		}
		a, args := assertions[name], vm.Arguments(L, 1)
		judge := L.NewFunction(func(L *lua.LState) int { return vm.Return(L, lua.LBool(a.judge(L).holds)) })
		holds := func(L *lua.LState, value lua.LValue) bool {
			return invoke(L, judge, slices.Insert(slices.Clone(args), min(least, 1), value)...)[0] == lua.LTrue
		}
		holds(L, L.CreateTable(0, 0)) // refuses bad arguments now, since a spy that is never called would hide them
		return func(L *lua.LState, copied, itself lua.LValue) bool {
			if name == "equal" || name == "equals" {
				return holds(L, itself)
			}
			return (name != "unique" || copied.Type() == lua.LTTable) && holds(L, copied)
		}
	}
}

func sameMatcher(L *lua.LState, name string) matcher {
	countArguments(L, name, 1, 1)
	expected := expect(L)
	return func(L *lua.LState, copied, _ lua.LValue) bool { return expected.fits(L, []lua.LValue{copied}, nil) }
}

func reference(L *lua.LState, name string) matcher {
	countArguments(L, name, 1, 1)
	object := L.Get(1)
	if object == lua.LNil || object.Type() == lua.LTBool || lua.LVCanConvToString(object) {
		vm.Raise(L, vm.Mistake("match.ref needs a table, a function or an object, not %s", vm.Pretty(object)).WithFix("pass the plain value, without match"))
	}
	return func(_ *lua.LState, _, itself lua.LValue) bool { return itself == object }
}

func composite(holds func(matched, of int) bool) matcherMaker {
	return func(L *lua.LState, name string) matcher {
		parts := make([]matcher, max(L.GetTop(), 1))
		for i := range parts {
			if parts[i], _ = tagged[matcher](L.Get(i + 1)); parts[i] == nil {
				vm.Raise(L, vm.Mistake("argument %d of match.%s must be a matcher, not %s", i+1, name, vm.Pretty(L.Get(i+1))).
					WithFix("write match.%s(match.is_string(), match.equal(5))", name))
			}
		}
		return func(L *lua.LState, copied, itself lua.LValue) bool {
			matched := 0
			for _, part := range parts {
				if part(L, copied, itself) {
					matched++
				}
			}
			return holds(matched, len(parts))
		}
	}
}

// register is assert:register("matcher", name, make), where make(state, arguments) returns a predicate.
func (l *Library) register(L *lua.LState) int {
	words, factory := wordsOf(L.Get(3).String()), L.Get(4)
	name, _ := splitModifiers(words)
	if L.Get(2) != lua.LString("matcher") || name != strings.Join(words, "_") || name == "" || !callable(L, factory) {
		vm.Raise(L, vm.Mistake("assert:register takes only a matcher, whose name has no modifier such as is or not").
			WithFix(`write assert:register("matcher", "even", fn); for an assertion of your own, write a function that asserts`))
	}
	l.matchers[name] = func(L *lua.LState, _ string) matcher {
		predicate := append(invoke(L, factory, L.CreateTable(0, 0), vm.Pack(L, vm.Arguments(L, 1))), lua.LNil)[0]
		if !callable(L, predicate) {
			vm.Raise(L, vm.Mistake("the matcher %s must return a function, not %s", name, vm.Pretty(predicate)).WithFix("return function(value) ... end"))
		}
		return func(L *lua.LState, copied, _ lua.LValue) bool {
			return lua.LVAsBool(append(invoke(L, predicate, copied), lua.LNil)[0])
		}
	}
	return 0
}

func (m matcher) table(L *lua.LState, shown string) *lua.LTable {
	table := L.CreateTable(0, 0)
	tag(L, table, m, func(L *lua.LState) int { return vm.Return(L, lua.LBool(m(L, L.Get(2), L.Get(2)))) })
	showAs(table, shown)
	return table
}

// matchLink is match itself, or what the words after it lead to.
func (l *Library) matchLink(L *lua.LState, written string, words []string) *lua.LTable {
	name, negated := splitModifiers(words)
	table := L.CreateTable(0, 0)
	tag(L, table, uncalled(written), func(L *lua.LState) int {
		if L.Remove(1); l.matchers[name] == nil {
			vm.Raise(L, vm.Mistake("%s matches nothing", written).WithFix("end it with a matcher, as in match.is_not.string()"))
		}
		shown := written + listed(vm.Arguments(L, 1))
		m := l.matchers[name](L, name)
		return vm.Return(L, matcher(func(L *lua.LState, copied, itself lua.LValue) bool { return m(L, copied, itself) != negated }).table(L, shown))
	})
	showAs(table, written)
	L.SetField(table.Metatable, "__index", L.NewFunction(func(L *lua.LState) int {
		key := L.Get(2).String()
		next := slices.Concat(words, wordsOf(key))
		if name, _ := splitModifiers(next); name != "" && l.matchers[name] == nil {
			vm.Raise(L, vm.Mistake("there is no matcher %q", key).WithFix("%s", suggest(key, slices.Collect(maps.Keys(l.matchers)))))
		}
		return vm.Return(L, l.matchLink(L, written+"."+key, next))
	}))
	return table
}

func (l *Library) match(L *lua.LState) *lua.LTable {
	match := l.matchLink(L, "match", nil)
	match.RawSetString("_", matcher(func(*lua.LState, lua.LValue, lua.LValue) bool { return true }).table(L, "match._"))
	return match
}

// An expectation is a list of values, which may be or hold matchers.
type expectation []lua.LValue

// expect takes the running function's arguments as they are now.
func expect(L *lua.LState) expectation {
	tables := map[*lua.LTable]*lua.LTable{}
	values := copies(L, vm.Arguments(L, 1), tables)
	check := func(_, value lua.LValue) {
		if written, ok := tagged[uncalled](value); ok {
			vm.Raise(L, vm.Mistake("%s is not a matcher until it is called", written).WithFix("write %s()", written))
		}
	}
	for _, value := range values {
		check(nil, value)
	}
	for table := range tables {
		table.ForEach(check)
	}
	return values
}

func (e expectation) fits(L *lua.LState, values []lua.LValue, originals map[*lua.LTable]*lua.LTable) bool {
	return len(values) == len(e) && len(e.differences(L, values, originals)) == 0
}

// differences compares e with as many values.
func (e expectation) differences(L *lua.LState, values []lua.LValue, originals map[*lua.LTable]*lua.LTable) []difference {
	d := differ{L: L, compared: map[[2]*lua.LTable]bool{}, matching: true, originals: originals}
	for i, expected := range e {
		d.path = []lua.LValue{lua.LNumber(i + 1)}
		d.compare(expected, values[i])
	}
	return d.differences
}

// listed shows values as the arguments of a call.
func listed(values []lua.LValue) string {
	const most = 20
	var parts []string
	for _, value := range values[:min(len(values), most)] {
		parts = append(parts, vm.Pretty(value))
	}
	if len(values) > most {
		parts = append(parts, "...")
	}
	return "(" + strings.Join(parts, ", ") + ")"
}
