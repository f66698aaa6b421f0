// Package logs reads the logs that BepInEx and Unity write. A Follower waits
// for lines while the game runs; Rules judge a whole log, or one test's part.
//
// ValheimCLI echoes each command into the log, with an id that counts from 1 in
// each process. The log is flushed late, so time cannot say which test wrote a
// line; the last echo before the line does.
package logs

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"vtlua/host/base/fault"
)

// Severity says whether a finding fails the run.
type Severity string

// The two severities.
const (
	Failure Severity = "Failure"
	Warning Severity = "Warning"
)

// Rule is one entry of `log_scan`. It changes a built-in pattern or adds one.
type Rule struct {
	Severity Severity `json:"severity,omitempty"`
	Expected []string `json:"expected,omitempty"`
	Causes   []Known  `json:"causes,omitempty"`
	Line     string   `json:"line,omitempty"`
	Frame    string   `json:"frame,omitempty"`
	Reason   string   `json:"reason"`
}

// vanillaFailures is what a client without the mod logs when the server sends it the mod's things.
var vanillaFailures = []string{"missing-prefab-hash", "rpc-method-missing"}

type pattern struct {
	name        string
	severity    Severity
	line, frame *expression
	cause       string
	when        func(*scanner, *place) bool
	yields, own bool
	rule        Rule // as the author wrote it
}

// Rules are compiled patterns. They never change, and goroutines may share them.
type Rules struct {
	patterns []pattern // built-in, the author's by name, then the unmatched three
	sieve    *sieve

	loggedException, unityError int // in patterns; -1 where the author has taken the name
}

// Compile checks a `log_scan` table and returns every problem, joined, each at
// its pattern's name. A nil table gives the default rules.
func Compile(table map[string]Rule) (*Rules, error) {
	var own []definition
	var problems []error
	kept := slices.DeleteFunc(slices.Clone(builtIn), func(d definition) bool { return d.yields && table[d.name].Line != "" })
	known := slices.Concat(kept, unmatched)
	for _, name := range slices.Sorted(maps.Keys(table)) {
		rule := table[name]
		fixed := slices.ContainsFunc(known, func(d definition) bool { return d.name == name })
		problems = append(problems, fault.At(name, rule.check(name, fixed)))
		if !fixed {
			own = append(own, definition{name: name, line: rule.Line, frame: rule.Frame})
		}
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	r := &Rules{}
	for i, d := range slices.Concat(kept, own, unmatched) {
		p := pattern{
			name: d.name, severity: d.severity, line: newExpression(d.line), frame: newExpression(d.frame), rule: table[d.name],
			cause: d.cause, when: d.when, yields: d.yields, own: i >= len(kept) && d.line != "",
		}
		p.rule.Causes = slices.Clone(p.rule.Causes)
		p.rule.Expected = slices.Clone(p.rule.Expected)
		if p.rule.Severity != "" {
			p.severity = p.rule.Severity.canonical()
		}
		r.patterns = append(r.patterns, p)
	}
	r.sieve = newSieve(r.patterns)
	r.loggedException, r.unityError = slices.Index(names(kept), loggedException), slices.Index(names(kept), unityError)
	return r, nil
}

// canonical is "" for what is no severity.
func (s Severity) canonical() Severity {
	for _, known := range []Severity{Failure, Warning} {
		if strings.EqualFold(string(s), string(known)) {
			return known
		}
	}
	return ""
}

func (r Rule) check(name string, fixed bool) error {
	var problems []error
	refuse := func(wrong bool, field, message, fix string) {
		if wrong {
			problems = append(problems, fault.At(field, fault.New(fault.Invalid, "%s", message).WithFix("%s", fix)))
		}
	}
	refuse(blank(name), "", "a pattern needs a name", `name it, as in ["my-mod-error"]`)
	refuse(blank(r.Reason), "reason", "is required", "say why this run treats the pattern differently")
	refuse(r.Severity != "" && r.Severity.canonical() == "", "severity", "is "+luaString(string(r.Severity)), `use "Failure" or "Warning"`)
	refuse(name == unknownError && r.Severity.canonical() == Warning, "severity",
		"unknown errors cannot become warnings", "list each known error's whole first line under expected")
	for _, text := range r.Expected {
		problems = append(problems, fault.At("expected", checkExpected(name, text)))
	}
	for _, cause := range r.Causes {
		refuse(cause == Known{}, "causes", "has an empty entry", "copy the entry that the failure printed")
	}
	switch {
	case fixed:
		refuse(r.Line != "" || r.Frame != "", "", "a built-in pattern's line and frame are fixed", "add a pattern under a new name")
		refuse(r.Severity == "" && len(r.Expected)+len(r.Causes) == 0, "", "changes nothing", "give severity, expected or causes")
	case r.Line == "":
		refuse(true, "", "is no built-in pattern, and has no line",
			fault.SuggestOr(name, names(slices.Concat(builtIn, unmatched)), "a new pattern needs line, a regular expression"))
	default:
		refuse(r.Severity == "", "severity", "is required for a new pattern", `use "Failure" or "Warning"`)
		for _, field := range [][2]string{{"line", r.Line}, {"frame", r.Frame}} {
			if _, err := regexp.Compile(field[1]); err != nil {
				refuse(true, field[0], "Go cannot compile this pattern: "+err.Error(), "use RE2 syntax, which has no lookaround and no backreferences")
			}
		}
	}
	return errors.Join(problems...)
}

func names(definitions []definition) (all []string) {
	for _, d := range definitions {
		all = append(all, d.name)
	}
	return all
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// checkExpected refuses a text that would excuse every line, or could excuse none.
func checkExpected(name, text string) error {
	switch {
	case blank(text):
		return fault.New(fault.Invalid, "an empty text would expect every line").WithFix("give a part of the line")
	case strings.Contains(text, "\n"):
		return fault.New(fault.Invalid, "a text of several lines matches no line").WithFix("give one line's text")
	case name == unknownError && parseHeader([]byte(text)).level != errorLevel:
		return fault.New(fault.Invalid, "%s is not the whole first line of an error", luaString(text)).
			WithFix(`copy it from the log with its header, as in "[Error  :     Doors] no hinge"`)
	}
	return nil
}

// Vanilla gives the rules of a client without the mod, for which a missing
// prefab or RPC is a failure. Expected texts still hold.
func (r *Rules) Vanilla() *Rules {
	vanilla := new(*r)
	vanilla.patterns = slices.Clone(r.patterns)
	for _, name := range vanillaFailures {
		vanilla.find(name).severity = Failure
	}
	return vanilla
}

func (r *Rules) find(name string) *pattern {
	for i := range r.patterns {
		if r.patterns[i].name == name {
			return &r.patterns[i]
		}
	}
	return nil
}

// Expectation excuses lines as a rule's expected text does, but is made while
// the game runs.
type Expectation struct {
	Pattern, Text, Reason string

	// It holds for lines whose last echo is FromEcho to ToEcho, both included.
	// Lines before the first echo have 0, and a ToEcho of 0 sets no end.
	FromEcho, ToEcho int
}

// Expect checks the arguments of evidence.expect_log. The result holds for the
// whole log until the caller limits it.
func (r *Rules) Expect(name, text, reason string) (Expectation, error) {
	err := checkExpected(name, text)
	if r.find(name) == nil {
		var known []string
		for _, p := range r.patterns {
			known = append(known, p.name)
		}
		err = fault.New(fault.Invalid, "there is no log pattern %s", luaString(name)).WithFix("%s", fault.Suggest(name, known))
	} else if blank(reason) {
		err = fault.New(fault.Invalid, "an expected log line needs a reason").WithFix("say why the line is right in this test")
	}
	return Expectation{Pattern: name, Text: text, Reason: reason}, err
}
