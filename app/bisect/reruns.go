package bisect

import (
	"context"
	"slices"

	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/host/session"
	"vtlua/lua/runner"
)

// rerunSeconds is how long the test's runs may take in one boot: about half of what the boot costs.
const rerunSeconds = 30

// again has the test whose failure is sought run again, while that costs no boot and little time.
func (b *bisection) again(current *session.Current) func(context.Context, runner.Info, bool) bool {
	return func(ctx context.Context, info runner.Info, failed bool) bool {
		if up, _ := current.Up(); !b.reruns.Wanted(info.Rerun+1) || up != nil && !up.Usable() {
			return false
		}
		scope, wanted := run.In(ctx), b.wanted
		if len(b.boots) == 0 && (failed || info.Rerun > 0) {
			wanted = chooseFailure(scope.Report.Result(), nil)
		}
		isWanted := func(s evidence.StepResult) bool {
			return s.Name == wanted.test.Name && s.File == wanted.test.File && s.Line == wanted.test.Line
		}
		if wanted.test == nil || !isWanted(evidence.StepResult{Name: scope.Run.Secrets.Redact(info.Name), StepOptions: evidence.StepOptions{File: info.File, Line: info.Line}}) {
			return false
		}
		steps, seconds := scope.Report.Result().Steps, 0.0
		for _, step := range steps {
			if !isWanted(step) {
				continue
			} else if slices.ContainsFunc(steps, func(s evidence.StepResult) bool { return s.Boot && s.ID > step.ID }) {
				return false
			}
			seconds += step.Seconds
		}
		return seconds/float64(info.Rerun+1)+seconds < rerunSeconds
	}
}

// splitRuns parts a boot's result where the test began to run again. Without reruns it is the one part.
func splitRuns(result *evidence.Result) []*evidence.Result {
	var starts []int
	for _, step := range result.Steps {
		if step.Rerun > 0 {
			starts = append(starts, step.ID)
		}
	}
	if starts == nil {
		return []*evidence.Result{result}
	}
	parts := make([]*evidence.Result, len(starts)+1)
	for i := range parts {
		parts[i] = &evidence.Result{Passed: true}
	}
	for _, step := range result.Steps {
		i, _ := slices.BinarySearch(starts, step.ID+1)
		if part := parts[i]; step.Phase != evidence.Cleanup {
			part.Steps, part.Passed = append(part.Steps, step), part.Passed && step.Passed
		}
	}
	return parts
}
