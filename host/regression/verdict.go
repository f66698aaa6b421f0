package regression

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/run/evidence"
	"vtlua/host/run/report"
)

const compareStep = "compare the arms"

// stepError is a failed step of an arm, as an error of the run around it.
func stepError(b *build, step evidence.StepResult) error {
	return &fault.Error{Kind: step.Kind, Where: b.name + ": " + step.Name, Message: step.Error}
}

// failures are an arm's failed steps that count, without one that only passes on
// the error of a step in it or of its boot.
func failures(b *build, result *evidence.Result, counts func(evidence.StepResult) bool) error {
	const most = 10
	var shown []string
	var all []error
	for _, step := range result.Steps {
		if step.Passed || !counts(step) || slices.ContainsFunc(shown, func(cause string) bool { return strings.HasSuffix(step.Error, cause) }) {
			continue
		}
		if len(all) == most {
			return errors.Join(append(all, fault.New(fault.Failed, "%s: its own report has more failures", b.name))...)
		}
		shown, all = append(shown, step.Error), append(all, stepError(b, step))
	}
	return errors.Join(all...)
}

func failure(b *build, result *evidence.Result) error {
	return failures(b, result, func(evidence.StepResult) bool { return true })
}

// obstacle is what kept an arm from being tried, and so says nothing of its build.
func obstacle(b *build, result *evidence.Result) error {
	return failures(b, result, func(s evidence.StepResult) bool {
		return s.Phase == evidence.Preflight || slices.Contains([]fault.Kind{fault.Interrupted, fault.Syntax, fault.Usage}, s.Kind) ||
			s.Phase == evidence.Setup && slices.Contains([]fault.Kind{fault.Invalid, fault.Refused, fault.Pins}, s.Kind)
	})
}

// isScan reports whether a step judged the logs: errors in them are the build's,
// and no fault of the cleanup.
func isScan(s evidence.StepResult) bool {
	return s.Phase == evidence.Cleanup && s.Name == "scan run logs"
}

// unsound reports a failure that spoils the run whichever arm had it.
func unsound(s evidence.StepResult) bool {
	return s.Kind == fault.Pins || s.Kind == fault.UnknownOutcome || s.Phase == evidence.Cleanup && !isScan(s) && s.Kind != fault.Exited
}

// failedByItself reports whether an arm failed, and only by its scenario's
// checks or by its logs.
func failedByItself(result *evidence.Result) bool {
	return !result.Passed && !slices.ContainsFunc(result.Steps, func(s evidence.StepResult) bool {
		return !s.Passed && !isScan(s) && (s.Phase != evidence.Scenario || outcomeOf(s) != report.Failed)
	})
}

// compare runs both arms. verdict is why the comparison did not pass, and err
// why there is none.
func (r *Regression) compare(expectFix []string, run func(*build) (*evidence.Result, error)) (c *report.Comparison, verdict, err error) {
	parent, candidate := r.pair()
	if parent == candidate {
		return nil, nil, fault.At("mod.arms", fault.New(fault.Refused, "a comparison needs two arms, and there is only %s", parent.name).
			WithFix("add an arm, or run this one from a script with vt.regression"))
	}
	results := map[*build]*evidence.Result{}
	for _, b := range r.builds {
		if b != parent && b != candidate {
			continue
		}
		if results[b], err = run(b); err != nil {
			return nil, nil, err
		}
		if r.unequal != nil {
			return nil, nil, r.unequal
		}
		if err := obstacle(b, results[b]); err != nil {
			return nil, nil, err
		}
	}
	before, after := results[parent], results[candidate]
	if after.Passed && !r.loaded[candidate] {
		return nil, nil, fault.New(fault.Refused, "no test ran on a game that holds the build, so there is nothing to compare").
			WithFix("select a test that calls session.use for a session with the project's mod")
	}
	c = &report.Comparison{Name: r.name, Parent: armOf(parent, before), Candidate: armOf(candidate, after),
		Rows: rows(before, after), NewFindings: newFindings(before, after), Notice: after.Notice}
	verdicts := []error{failure(candidate, after), failures(parent, before, unsound), checkFixes(c.Rows, expectFix)}
	if after.Passed { // else its failure may be why it left tests out
		verdicts = append(verdicts, checkDropped(c.Rows))
	}
	if parent.hashes == candidate.hashes && (before.Passed != after.Passed || slices.ContainsFunc(c.Rows, func(row report.Row) bool { return row.Parent != row.Candidate })) {
		verdicts = append(verdicts, fault.New(fault.Failed, "one build gave two results, so the tests are not repeatable"), failure(parent, before))
	}
	verdict = errors.Join(verdicts...)
	if c.Passed = verdict == nil; !c.Passed {
		c.Reason = verdict.Error()
	} else if err := failures(parent, before, func(s evidence.StepResult) bool { return !isRow(before)(s) || outcomeOf(s) == report.Errored }); err != nil {
		c.Reason = headlines(err) // the table does not show it
	}
	return c, verdict, nil
}

// headlines leaves out the details and fixes, which nobody needs for an old build.
func headlines(err error) string {
	var lines []string
	for _, one := range fault.Split(err) {
		first, _, _ := strings.Cut(one.Error(), "\n")
		lines = append(lines, first)
	}
	return strings.Join(lines, "\n")
}

func armOf(b *build, result *evidence.Result) report.Arm {
	return report.Arm{Name: b.name, Version: b.versions, SHA256: b.hashes.SHA256, Folder: filepath.Base(result.Dir), Passed: result.Passed, ExitCode: result.ExitCode}
}

// MatchFixes finds, for each name given with --expect-fix, the tests of that
// name or else those whose name holds it. One that matches none is an error.
func MatchFixes(tests, wanted []string) (map[string]bool, error) {
	matched := map[string]bool{}
	var unknown []error
	for _, want := range wanted {
		exact, found := slices.Contains(tests, want), false
		for _, test := range tests {
			if test == want || !exact && want != "" && strings.Contains(test, want) {
				matched[test], found = true, true
			}
		}
		if !found {
			err := fault.New(fault.Usage, "the expected fix %q matches no selected test", want)
			if len(tests) > 0 {
				err = err.WithFix("did you mean %q?", fault.Nearest(want, tests))
			}
			unknown = append(unknown, err)
		}
	}
	return matched, errors.Join(unknown...)
}

// notFixed says why each outcome of the parent shows no fix.
var notFixed = map[report.Outcome]string{
	report.Passed:  "the parent passes it too",
	report.Errored: "the parent ended it with an error, such as a crash or a timeout, and only a failed assertion or a refusal in the test shows the fault",
	report.Skipped: "the parent skipped it",
	report.NotRun:  "the parent did not run it",
	report.Failed:  "the candidate does not pass it",
}

func checkFixes(rows []report.Row, wanted []string) error {
	var tests []string
	for _, row := range rows {
		tests = append(tests, row.Test)
	}
	expected, err := MatchFixes(tests, wanted)
	all := []error{err}
	for _, row := range rows {
		if expected[row.Test] && row.Change != report.Fixed {
			all = append(all, fault.New(fault.Failed, "%q was expected to be fixed, and %s", row.Test, notFixed[row.Parent]))
		}
	}
	return errors.Join(all...)
}
