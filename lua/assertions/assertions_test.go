package assertions_test

import (
	"io/fs"
	"regexp"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/lua/assertions"
	"vtlua/lua/vm"
	"vtlua/stdlib"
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
