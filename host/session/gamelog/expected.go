package gamelog

import (
	"cmp"
	"slices"
	"sync"
	"vtlua/host/formats/logs"
	"vtlua/host/run"
)

// Expected is the calls of evidence.expect_log that are in force.
type Expected []expectation

type expectation struct {
	logs.Expectation
	in *run.Test
}

// covers reports whether the expectation holds during a test, which is nil between
// tests. A test's holds for that test; one made in a hook or a file's body holds
// for that file, and while the game boots and quits.
func (e expectation) covers(test *run.Test) bool {
	return e.in == test || !e.in.Test && (test == nil || test.File == e.in.File)
}

// Add excuses matching lines, for a test that may be nil. One of rules must know the pattern.
func (e *Expected) Add(test *run.Test, pattern, text, reason string, rules ...*logs.Rules) (first error) {
	for _, candidate := range rules {
		one, err := rulesOr(candidate).Expect(pattern, text, reason)
		if err == nil {
			*e = append(*e, expectation{one, cmp.Or(test, new(run.Test))})
			return nil
		}
		first = cmp.Or(first, err)
	}
	return first
}

// During are those that hold during a test, which is nil between tests.
func (e *Expected) During(test *run.Test) (holding []logs.Expectation) {
	for _, one := range *e {
		if one.covers(test) {
			holding = append(holding, one.Expectation)
		}
	}
	return holding
}

// KeepFiles drops all but what a hook or a file's body expects, which also
// holds while a game idles and quits.
func (e *Expected) KeepFiles() {
	*e = slices.DeleteFunc(*e, func(one expectation) bool { return one.in.Test || one.in.File == "" })
}

// Forget drops what these test files expected when they last ran.
func (e *Expected) Forget(files []string) {
	*e = slices.DeleteFunc(*e, func(one expectation) bool { return slices.Contains(files, one.in.File) })
}

var defaultRules = sync.OnceValue(func() *logs.Rules {
	rules, _ := logs.Compile(nil) // the built-in patterns compile
	return rules
})

func rulesOr(rules *logs.Rules) *logs.Rules {
	if rules == nil {
		return defaultRules()
	}
	return rules
}
