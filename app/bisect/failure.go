package bisect

import (
	"cmp"
	"slices"
	"strings"

	"vtlua/app/bisect/search"
	"vtlua/host/base/fault"
	"vtlua/host/run/evidence"
)

// failure is the one failure of the first boot that the search follows: a step's or a log's.
type failure struct {
	Text    string // for people
	step    *evidence.StepResult
	test    *evidence.StepResult // which step is, or is part of; or nil
	finding *evidence.Finding
	session string
}

// chooseFailure prefers a test or a crash to a log line, of which a pack often has
// many, and a line that blames the user's mod to one that blames another.
func chooseFailure(result *evidence.Result, own []string) failure {
	steps := result.Failures()
	findings := slices.DeleteFunc(slices.Clone(result.Findings), func(f evidence.Finding) bool { return !f.Failed || f.Folded })
	i := slices.IndexFunc(steps, func(f evidence.Failure) bool {
		return f[0].Phase == evidence.Scenario || f[0].Kind == fault.Exited || f[0].Kind == fault.Timeout
	})
	if i >= 0 || len(findings) == 0 {
		all := steps[max(i, 0)]
		f := failure{Text: all[0].Heading() + ": " + firstLine(all[0].Error), step: all[0]}
		for _, step := range all {
			f.session = cmp.Or(f.session, step.Session)
			if step.Test && f.test == nil {
				f.test = step
			}
		}
		return f
	}
	finding := findings[max(0, slices.IndexFunc(findings, func(f evidence.Finding) bool { return slices.Contains(own, f.GUID) }))]
	return failure{Text: "the " + finding.Role + ": " + firstLine(finding.Text), finding: &finding}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// in says whether a boot, or one run of the test in it, shows this failure. Wording does not count: it
// holds positions, times and generated names.
func (f failure) in(result *evidence.Result) search.Outcome {
	switch {
	case f.finding != nil && slices.ContainsFunc(result.Findings, f.isFinding),
		f.step != nil && slices.ContainsFunc(result.Steps, f.isStep):
		return search.Fails
	case result.Passed,
		f.finding != nil && result.FailedByItsChecks(),
		f.step != nil && slices.ContainsFunc(result.Steps, func(s evidence.StepResult) bool { return f.atStep(s) && s.Outcome() == evidence.Passed }):
		return search.Passes
	}
	return search.Unknown
}

func (f failure) isFinding(other evidence.Finding) bool {
	identity := func(f evidence.Finding) [6]string {
		return [...]string{f.Pattern, cmp.Or(f.GUID, f.Mod), f.Plugin, f.Exception, f.Missing, f.Frame}
	}
	return other.Failed && identity(other) == identity(*f.finding)
}

func (f failure) atStep(s evidence.StepResult) bool {
	return s.Phase == f.step.Phase && s.Name == f.step.Name && s.File == f.step.File && s.Line == f.step.Line
}

func (f failure) isStep(s evidence.StepResult) bool {
	// Outside a script, an error's place is a file of that one boot.
	return !s.Passed && f.atStep(s) && s.Kind == f.step.Kind && (s.Phase != evidence.Scenario || s.Where == f.step.Where)
}
