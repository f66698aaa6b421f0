package report

import (
	"fmt"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/run/evidence"
)

const reusedNote = "The world was reused from an earlier run, whose changes it still holds."

// verdict is the run in one word.
func verdict(result *evidence.Result) string {
	has := func(kinds ...fault.Kind) bool {
		return slices.ContainsFunc(result.Steps, func(s evidence.StepResult) bool { return slices.Contains(kinds, s.Kind) })
	}
	switch {
	case result.Passed:
		return "PASSED"
	case has(fault.Interrupted):
		return "INTERRUPTED"
	case result.ExitCode == 3 && !has(fault.Pins, fault.UnknownOutcome):
		return "REFUSED"
	}
	return "FAILED"
}

// totals counts the tests of a run or, if it has none, its steps.
func totals(result *evidence.Result) string {
	noun, counted := "test", func(s evidence.StepResult) bool { return s.Test }
	if !slices.ContainsFunc(result.Steps, counted) {
		noun, counted = "step", func(s evidence.StepResult) bool { return s.Phase == evidence.Scenario || !s.Passed }
	}
	var passed, failed, skipped, inner, others int
	for _, step := range result.Steps {
		switch {
		case onlyMarksPhase(&step):
		case !counted(step):
			if !step.Passed && step.Phase == evidence.Scenario {
				inner++
			} else if !step.Passed {
				others++
			}
		case step.Skipped:
			skipped++
		case step.Passed:
			passed++
		default:
			failed++
		}
	}
	text := count(passed, noun) + " passed"
	if failed > 0 {
		text += fmt.Sprintf(", %d failed", failed)
	} else {
		others += inner // no failed test stands for them
	}
	if skipped > 0 {
		text += fmt.Sprintf(", %d skipped", skipped)
	}
	if others > 0 {
		text += ", " + count(others, "other step") + " failed"
	}
	return text + " in " + duration(result.Seconds)
}

// onlyMarksPhase reports a step whose error the test or script around it has too.
func onlyMarksPhase(step *evidence.StepResult) bool {
	return step.Phase != evidence.Scenario && strings.HasPrefix(step.Name, evidence.BeforeScenario)
}

// failure is one error, and the steps that it failed. The first is the cause.
type failure []*evidence.StepResult

// maxCauses bounds the failed boots that each later error is compared with.
const maxCauses = 50

// failures groups the failed steps, so that an error which a step passed on to
// the one around it, or a boot to all its tests, is shown once.
func failures(result *evidence.Result) []failure {
	var all []failure
	var boots []int            // failures outside the scenario
	inner := map[int]int{}     // a step's ID → the last failure inside it
	byText := map[string]int{} // an error → its first failure
	for i := range result.Steps {
		step := &result.Steps[i]
		if step.Passed || onlyMarksPhase(step) {
			continue
		}
		at, shared := byText[step.Error]
		shared = shared && step.CommandCount == 0 && len(step.LogLines) == 0
		if within, ok := inner[step.ID]; ok && repeats(step, all[within][0]) {
			at, shared = within, true
		} else if boot := slices.IndexFunc(boots, func(b int) bool { return repeats(step, all[b][0]) }); boot >= 0 {
			at, shared = boots[boot], true
		}
		if !shared {
			at, all = len(all), append(all, nil)
			byText[step.Error] = at
			if step.Phase != evidence.Scenario && len(boots) < maxCauses {
				boots = append(boots, at)
			}
		}
		all[at] = append(all[at], step)
		inner[step.Parent] = at
	}
	return all
}

// repeats reports whether step's error is cause's, with at most a place or a
// few words in front.
func repeats(step, cause *evidence.StepResult) bool {
	message := cause.Error
	if step.Phase == evidence.Scenario && cause.Phase != evidence.Scenario {
		message = strings.TrimPrefix(message, cause.Where+": ")
	}
	front, ok := strings.CutSuffix(step.Error, message)
	return ok && (front == "" || strings.HasSuffix(front, ": ") && !strings.Contains(front, "\n"))
}

// logLines are the cause's or, as logs are kept by test, those of the first
// step around it that has any.
func (f failure) logLines() []evidence.LogLine {
	for _, step := range f {
		if len(step.LogLines) > 0 {
			return step.LogLines
		}
	}
	return nil
}

func last[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }
