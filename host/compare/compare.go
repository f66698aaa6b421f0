package compare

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

func anyStep(evidence.StepResult) bool { return true }

// failures are an arm's, as errors of the run around it: each once, as the first step that counts has it.
func (o outcome) failures(counts func(evidence.StepResult) bool) error {
	const most = 10
	var all []error
	for _, failure := range o.Failures() {
		i := slices.IndexFunc(failure, func(s *evidence.StepResult) bool { return counts(*s) })
		if i >= 0 && len(all) == most {
			return errors.Join(append(all, fault.New(fault.Failed, "%s: its own report has more failures", o.Arm))...)
		} else if i >= 0 {
			all = append(all, fault.At(o.Arm+": "+failure[i].Heading(), fault.New(failure[i].Kind, "%s", failure[i].Error)))
		}
	}
	return errors.Join(all...)
}

// compare pairs the steps that are rows. verdict is why the comparison does not pass.
func compare(name string, parent, candidate outcome, expectFix []string, isRow func(evidence.StepResult) bool) (c *report.Comparison, verdict error) {
	before, after := parent.Result, candidate.Result
	c = &report.Comparison{Name: name, Parent: parent.summary(), Candidate: candidate.summary(),
		Rows: rows(before, after, isRow), NewFindings: newFindings(before, after), Notice: after.Notice}
	verdicts := []error{candidate.failures(anyStep), parent.failures(evidence.StepResult.Untrustworthy), checkFixes(c.Rows, expectFix)}
	if after.Passed { // else its failure may be why it left tests out
		verdicts = append(verdicts, checkDropped(c.Rows))
	}
	if parent.hashes == candidate.hashes && (before.Passed != after.Passed || slices.ContainsFunc(c.Rows, func(row report.Row) bool { return row.Parent != row.Candidate })) {
		verdicts = append(verdicts, fault.New(fault.Failed, "one build gave two results, so the tests are not repeatable"), parent.failures(anyStep))
	}
	verdict = errors.Join(verdicts...)
	if c.Passed = verdict == nil; !c.Passed {
		c.Reason = verdict.Error()
	} else if err := parent.failures(func(s evidence.StepResult) bool { return !isRow(s) || s.Outcome() == evidence.Errored }); err != nil {
		c.Reason = headlines(err) // the table does not show it
	}
	return c, verdict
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

func (o outcome) summary() report.Arm {
	return report.Arm{Name: o.Arm, Version: o.versions, SHA256: o.hashes.SHA256, Folder: filepath.Base(o.Dir), Passed: o.Passed, ExitCode: o.ExitCode}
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
				err = err.WithFix("%s", fault.Suggest(want, tests))
			}
			unknown = append(unknown, err)
		}
	}
	return matched, errors.Join(unknown...)
}

// notFixed says why each outcome of the parent shows no fix.
var notFixed = map[evidence.Outcome]string{
	evidence.Passed:  "the parent passes it too",
	evidence.Errored: "the parent ended it with an error, such as a crash or a timeout, and only a failed assertion or a refusal in the test shows the fault",
	evidence.Skipped: "the parent skipped it",
	evidence.NotRun:  "the parent did not run it",
	evidence.Failed:  "the candidate does not pass it",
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
