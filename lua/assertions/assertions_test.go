package assertions_test

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/lua/assertions"
	"vtlua/lua/vm"
	"vtlua/stdlib"
	"vtlua/stdlib/reference"
)

func run(t *testing.T, source string) error {
	v := vm.New(vm.Options{})
	defer v.Close()
	assertions.Install(v)
	v.L.Register("refuse", func(L *lua.LState) int { return vm.Raise(L, fault.New(fault.Refused, "no entry").WithFix("knock")) })
	fn, err := v.LoadString("a.lua", source)
	if err == nil {
		_, err = v.Call(t.Context(), fn)
	}
	return err
}

func TestVerdictsAreThoseOfLuassert(t *testing.T) {
	if err := run(t, `function describe(_, body) body() end; it = describe; dofile "testdata/assertions_spec.lua"`); err != nil {
		t.Error(err)
	}
}

func TestErrorsOfTheHostAreMatchedByTheirMessage(t *testing.T) {
	if err := run(t, `assert.equal("refused", assert.has_error(refuse, "no entry").kind); assert.error_matches(refuse, "^no entry")`); err != nil {
		t.Error(err)
	}
}

func TestMessages(t *testing.T) {
	for kind, cases := range map[fault.Kind]map[string]string{
		fault.Assertion: {
			`assert(false, "plain")`:                   "plain",
			`assert.equal(0.3, 0.1 + 0.2, "sum")`:      "sum\nexpected 0.3, got 0.30000000000000004",
			`assert.are_not.equal("\27", "\27")`:       `expected not "\027", got "\027"`,
			`assert.equal({}, {})`:                     "expected {}, got {}\nassert.equal asks for the very same table; assert.same compares contents",
			`assert.same({a = {1, 2}}, {a = {1}, 5})`:  "the tables differ:\n  a[2]: expected 2, got nil\n  [1]: expected nil, got 5\ngot: { 5, a = { 1 } }",
			`assert.near(1, nil, 0.5)`:                 "expected 1 +/- 0.5, got nil",
			`assert.is_string(1)`:                      "expected a string, got 1",
			`assert.has_error(print)`:                  "expected an error, and there was none",
			`assert.has_no.errors(refuse)`:             "expected no error, got <refused error: no entry>",
			`return assert.message("m").truthy(false)`: "m\nexpected truthy, got false",
		},
		fault.Invalid: {
			`assert.is_tru(true)`:  "there is no assertion \"is_tru\"\n  fix: did you mean is_true?",
			`assert.are.sane(1)`:   "there is no assertion \"sane\"\n  fix: did you mean same?",
			`assert.is_not(false)`: "assert.is.not asserts nothing\n  fix: end it with an assertion, as in assert.is_not.equal(a, b)",
			`assert.equal(1)`: "assert.equal needs 2 arguments, and got 1\n" +
				"  fix: write assert.equal(expected, actual); a call that returns nothing needs parentheses to count as nil",
			`assert.has_error(5)`: "argument 1 of assert.has_error must be a function, not 5",
			`local a, b = {}, {} for _ = 1, 1e4 do a, b = {a}, {b} end assert.same(a, b)`: "tables nest deeper than 10000 levels\n  fix: compare their parts",
		},
	} {
		for source, want := range cases {
			if err := run(t, source); fault.KindOf(err) != kind || err.Error() != "a.lua:1: "+want {
				t.Errorf("%s\n%s: %v", source, fault.KindOf(err), err)
			}
		}
	}
}

func TestDefinitionsAgree(t *testing.T) {
	text, err := fs.ReadFile(stdlib.Definitions(), "assert.lua")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range assertions.Names() {
		if !regexp.MustCompile(`(?m)^(function )?assert\.(is_)?` + name + `\b`).Match(text) {
			t.Errorf("%s has no definition", name)
		}
	}
	for _, defined := range regexp.MustCompile(`(?m)^(?:function )?(assert\.\w+)`).FindAllSubmatch(text, -1) {
		if err := run(t, "return "+string(defined[1])); err != nil {
			t.Error(err)
		}
	}
}

func TestSpiesStubsAndMocks(t *testing.T) {
	if err := run(t, `function describe(_, body) body() end; it = describe; dofile "testdata/spies_spec.lua"`); err != nil {
		t.Error(err)
	}
}

func TestASpyCannotPassByMistake(t *testing.T) {
	const door = `local Door = {open = function() end}; local door = setmetatable({}, {__index = Door}); local s = spy.on(Door, "open"); `
	for source, want := range map[string]string{
		`spy.on(door, "opne")`:                                                    "no function \"opne\" to spy on\n  fix: did you mean open?",
		`spy.on(io.stdout, "write")`:                                              "replaces a function in a Lua table",
		`spy.new(door.shut)`:                                                      "spy.new needs a function, not nil",
		`assert.stub(stub(string, "fromat")).was_not.called()`:                    "did you mean format?",
		`stub(math, "pi")`:                                                        "stub needs a function",
		`stub().returns(1):returns(2)`:                                            "called with a colon",
		`assert.spy(print).was_not.called()`:                                      "needs a spy or a stub",
		`assert.was_not.called()`:                                                 "mixes the assertions",
		`assert.spy(s).truthy(1)`:                                                 "mixes the assertions",
		`assert.spy(s).was_not()`:                                                 "asserts nothing",
		`assert.spy(s).was_not:called()`:                                          "called with a colon",
		`assert.spy(s).was_not.caled()`:                                           "did you mean called?",
		`assert.spy(s).was_not.hit()`:                                             "the valid names are called, called_at_least,",
		`assert.spy(s).was_not.called("why")`:                                     "needs one whole number",
		`s() assert.spy(s).was.called(count)`:                                     "needs one whole number from 0 up, not (nil)",
		`assert.spy(s).was.called_at_least(0)`:                                    "from 1 up",
		`s("a") assert.spy(s).was_not.called_with(match.is_string)`:               "write match.is_string()",
		`s{"a"} assert.spy(s).was_not.called_with{match.is_string}`:               "write match.is_string()",
		`s("a") assert.spy(s).was.called_with(match.is_string("b"))`:              "too few or too many arguments",
		`assert.spy(s).was_not.called_with(match.is_strng())`:                     "did you mean is_string?",
		`assert.spy(s).was_not.called_with(match.near("a", 1))`:                   "must be a number",
		`s{"a"} assert.spy(s).was_not.called_with{match.is_string()}`:             "expected no call with ({ match.is_string() }), got 1:\n  ({ \"a\" })",
		`s(door) assert.spy(s).was_not.called_with(match.equal(door))`:            "expected no call with",
		`door:open(1) assert.spy(s).was_not.called_with(1)`:                       "called with a colon and (1)",
		`s("1") assert.spy(s).was_not.called_with(1)`:                             "in that a value is a string",
		`s(1, nil) assert.spy(s).was_not.called_with(1)`:                          "only in nils at the end",
		`Door.class = Door assert.spy(mock.revert(mock(Door)).open).was.called()`: "needs a spy or a stub",
		`s(1) s.calls = {} assert.spy(s).was.called()`:                            "expected a call, got 0",
		`s(1) s(2) assert.spy(s, "why").was.called(1)`:                            "why\nexpected the number of calls to be 1, got 2:\n  (1)\n  (2)",
	} {
		if err := run(t, door+source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n%v", source, err)
		}
	}
}

func TestDefinitionsOfSpiesAgree(t *testing.T) {
	for class, value := range map[string]string{"vt.LuaSpy": "spy.new()", "vt.Stub": "stub()", "vt.Spies": "spy", "vt.Stubs": "stub", "vt.Mocks": "mock"} {
		defined := strings.Join(reference.Read().Members(class), " ")
		if err := run(t, `local names = {} for name in pairs(`+value+`) do names[#names + 1] = name end table.sort(names)
			assert.equal("`+defined+`", table.concat(names, " "))`); err != nil {
			t.Errorf("%s: %v", class, err)
		}
	}
}
