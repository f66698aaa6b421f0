package evidence

import (
	"cmp"
	"slices"
	"strings"
	"vtlua/host/base/fault"
	"vtlua/host/formats/logs"
)

// This file alone judges a run from its steps. Whatever shows, stores or compares
// a run asks here.

// The exit codes. Of several, the highest holds.
const (
	exitFailed  = 1
	exitUsage   = 2
	exitRefused = 3
)

// exitCode is what a failure in a phase calls for.
func exitCode(phase Phase, err error) int {
	code := 0
	for _, one := range fault.Split(err) {
		switch {
		case fault.Is(one, fault.Syntax, fault.Usage):
			code = max(code, exitUsage)
		case phase == Preflight,
			fault.Is(one, fault.Pins, fault.UnknownOutcome, fault.Interrupted),
			phase == Setup && fault.Is(one, fault.Invalid, fault.Refused):
			code = max(code, exitRefused)
		default:
			code = max(code, exitFailed)
		}
	}
	return code
}

// ExitCodeOf is the exit code for an error outside any run; 0 for nil.
func ExitCodeOf(err error) int { return exitCode(Preflight, err) }

// Outcome is how one step ended.
type Outcome string

// The outcomes.
const (
	Passed  Outcome = "passed"
	Failed  Outcome = "failed"
	Errored Outcome = "error" // ended by something other than its own check, such as a crash or a timeout
	Skipped Outcome = "skipped"
	NotRun  Outcome = "not run"
)

// Outcome tells a step that found a fault from one that never got to look.
func (s StepResult) Outcome() Outcome {
	switch {
	case s.Skipped:
		return Skipped
	case s.Passed:
		return Passed
	case s.is(fault.Assertion, fault.Refused):
		return Failed
	}
	return Errored
}

func (s StepResult) is(kinds ...fault.Kind) bool { return slices.Contains(kinds, s.Kind) }

// Prevented reports a failure that kept the mod from being tried, and so says nothing about it.
func (s StepResult) Prevented() bool {
	return !s.Passed && s.Phase == Preflight || s.is(fault.Interrupted, fault.Syntax, fault.Usage) ||
		s.Phase == Setup && s.is(fault.Invalid, fault.Refused, fault.Pins)
}

// Untrustworthy reports a failure after which no result of the run can be relied on.
func (s StepResult) Untrustworthy() bool {
	return s.is(fault.Pins, fault.UnknownOutcome) || !s.Passed && s.Phase == Cleanup && s.Purpose != LogScan && !s.is(fault.Exited)
}

// FailedByItsChecks reports whether the run failed, and only by its scenario's checks or by its logs.
func (r *Result) FailedByItsChecks() bool {
	return !r.Passed && !r.has(func(s StepResult) bool {
		return !s.Passed && s.Purpose != LogScan && (s.Phase != Scenario || s.Outcome() != Failed)
	})
}

func (r *Result) has(match func(StepResult) bool) bool { return slices.ContainsFunc(r.Steps, match) }

// Verdict is a run in one word.
type Verdict string

// The verdicts.
const (
	RunPassed      Verdict = "PASSED"
	RunFailed      Verdict = "FAILED"
	RunRefused     Verdict = "REFUSED"
	RunInterrupted Verdict = "INTERRUPTED"
)

// Verdict is the run in one word.
func (r *Result) Verdict() Verdict {
	switch {
	case r.Passed:
		return RunPassed
	case r.has(func(s StepResult) bool { return s.is(fault.Interrupted) }):
		return RunInterrupted
	case r.ExitCode == exitRefused && !r.has(func(s StepResult) bool { return s.is(fault.Pins, fault.UnknownOutcome) }):
		return RunRefused
	}
	return RunFailed
}

// Failure is one error, and the steps that it failed. The first is the cause.
type Failure []*StepResult

// Failures groups the steps that have failed so far, so that an error which a
// step passed on to the one around it, or a boot to all its tests, counts once.
func (r *Result) Failures() (all []Failure) {
	places := map[int]int{} // the ID of a cause → its place in all
	for i := range r.Steps {
		step := &r.Steps[i]
		if step.Passed || step.Purpose == PhaseMark || step.Purpose == Unfinished {
			continue
		}
		cause := cmp.Or(step.CausedBy, step.ID)
		if _, known := places[cause]; !known {
			places[cause], all = len(all), append(all, nil)
		}
		all[places[cause]] = append(all[places[cause]], step)
	}
	return all
}

// FailsFile reports whether the run fails a test file beyond the file's own
// tests: a failing log line was written during it, or a line or a cleanup that
// belongs to no file has failed.
func (r *Result) FailsFile() func(file string) bool {
	all := r.has(func(s StepResult) bool { return !s.Passed && s.Phase == Cleanup && s.Purpose != LogScan }) ||
		slices.ContainsFunc(r.Logs, func(log logs.Result) bool { return log.Problem != nil })
	files, blamed := map[int]string{}, map[string]bool{}
	for _, step := range r.Steps {
		files[step.ID] = step.File
	}
	for _, finding := range r.Findings {
		if finding.Failed {
			all, blamed[files[finding.Step]] = all || files[finding.Step] == "", true
		}
	}
	return func(file string) bool { return all || blamed[file] }
}

// addOtherFailures makes a step of whatever else keeps the run from passing, so that
// Passed agrees with the steps and a reader of JUnit sees it. id is the last one used.
func (r *Report) addOtherFailures(result *Result, id int, scanFailure error) {
	fail := func(phase Phase, name string, purpose Purpose, err error) {
		id++
		step := StepResult{Name: name, Phase: phase, StepOptions: StepOptions{Purpose: purpose}, ID: id, StartSeconds: result.Seconds}
		r.judge(&step, err)
		result.Steps = append(result.Steps, step)
	}
	if err := r.Err(); err != nil {
		fail(Cleanup, "write the evidence", "", err)
	}
	// A scan is skipped when the game's start has failed on that log already.
	if scanFailure != nil && !(result.has(func(s StepResult) bool { return s.Purpose == LogScan && s.Outcome() != Passed }) && len(result.Failures()) > 0) {
		fail(Cleanup, ScanStep, LogScan, scanFailure)
	}
	if !result.Finished {
		fail(Scenario, "finish the run", Unfinished, fault.New(fault.Interrupted, "the run did not finish: vtlua is still running, or was killed").
			WithFix("after a kill, `vtlua recover` undoes what the run left"))
	}
	// One shard of several may have nothing to do. Their merged result is held to this rule.
	partial := result.Shard != nil && result.Shard.Of > 1
	if !partial && !result.has(func(s StepResult) bool { return !s.Passed || s.Phase == Scenario && !s.Skipped }) {
		fail(Scenario, "execute a test or step", "", fault.New(fault.Failed, "no test or step was executed, and that is no pass").
			WithFix("check the paths and filters, and that not every test is pending"))
	}
}

func (r *Report) judge(step *StepResult, err error) {
	if step.Passed = err == nil; step.Passed {
		return
	}
	step.err, step.Error, step.Kind = err, r.secrets.Redact(err.Error()), fault.KindOf(err)
	step.Where = r.secrets.Redact(fault.From(err).Where)
	if frames, _ := fault.From(fault.Split(err)[0]).Data[fault.Traceback].(string); frames != "" {
		step.CalledFrom = strings.Split(r.secrets.Redact(frames), "\n")[1:]
	}
	step.exitCode = exitCode(step.Phase, err)
}

func (r *Result) conclude() {
	executed, failed := map[Phase]bool{}, map[Phase]bool{}
	for _, step := range r.Steps {
		executed[step.Phase] = executed[step.Phase] || !step.Skipped
		if !step.Passed {
			failed[step.Phase] = true
			r.ExitCode = max(r.ExitCode, step.exitCode)
		}
	}
	r.Passed = len(failed) == 0
	r.PreflightPassed = !failed[Preflight]
	r.RuntimeReady = r.PreflightPassed && !failed[Setup]
	r.ScenarioPassed = r.RuntimeReady && executed[Scenario] && !failed[Scenario]
	r.CleanupVerified = executed[Cleanup] && !failed[Cleanup]
}
