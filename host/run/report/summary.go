package report

import (
	"fmt"
	"slices"

	"vtlua/host/base/fault"
	"vtlua/host/run/evidence"
)

const reusedNote = "The world was reused from an earlier run, whose changes it still holds."

// totals counts the tests of a run or, if it has none, its steps.
func totals(result *evidence.Result) string {
	noun, counted := "test", func(s evidence.StepResult) bool { return s.Test }
	if !slices.ContainsFunc(result.Steps, counted) {
		noun, counted = "step", func(s evidence.StepResult) bool { return s.Phase == evidence.Scenario || !s.Passed }
	}
	var passed, failed, skipped, inner, others int
	for _, step := range result.Steps {
		switch {
		case step.Purpose == evidence.PhaseMark || step.Purpose == evidence.Unfinished:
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
	text := fault.Count(passed, noun) + " passed"
	if failed > 0 {
		text += fmt.Sprintf(", %d failed", failed)
	} else {
		others += inner // no failed test stands for them
	}
	if skipped > 0 {
		text += fmt.Sprintf(", %d skipped", skipped)
	}
	if others > 0 {
		text += ", " + fault.Count(others, "other step") + " failed"
	}
	return text + " in " + duration(result.Seconds)
}

func last[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }
