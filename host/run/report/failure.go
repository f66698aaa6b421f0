package report

import (
	"slices"
	"vtlua/host/run/evidence"
)

// failure is one error, as the terminal and the page show it.
type failure struct {
	cause *evidence.StepResult
	// subject is the test during which the cause failed, or else the cause.
	subject *evidence.StepResult
	title   string
	others  []*evidence.StepResult // that it failed too, beside those around it
}

func failuresOf(result *evidence.Result) (all []failure) {
	byID := map[int]*evidence.StepResult{}
	for i := range result.Steps {
		byID[result.Steps[i].ID] = &result.Steps[i]
	}
	for _, steps := range result.Failures() {
		f := failure{cause: steps[0], subject: steps[0], title: steps[0].Heading(), others: steps[1:]}
		title, around := f.title, []*evidence.StepResult{}
		// The scan at a restart covers the whole boot, and not the test that restarts.
		for outer := byID[f.cause.Parent]; outer != nil && f.cause.Purpose != evidence.LogScan; outer = byID[outer.Parent] {
			if title, around = outer.Heading()+" > "+title, append(around, outer); outer.Test {
				f.subject, f.title = outer, title
				f.others = slices.DeleteFunc(slices.Clone(f.others), func(s *evidence.StepResult) bool { return slices.Contains(around, s) })
			}
		}
		all = append(all, f)
	}
	return all
}

// logs are the subject's or, as logs are kept by test, those of the first other step that has any.
func (f failure) logs() []evidence.LogExcerpt {
	for _, step := range append([]*evidence.StepResult{f.subject}, f.others...) {
		if len(step.Logs) > 0 {
			return step.Logs
		}
	}
	return nil
}
