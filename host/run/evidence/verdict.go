package evidence

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"vtlua/host/base/fault"
)

// The exit codes. Of several, the highest holds.
const (
	exitFailed  = 1
	exitUsage   = 2
	exitRefused = 3
)

// The names of steps that only carry an error into the result.
const (
	// RunnerFailed holds a failure outside any step.
	RunnerFailed = "runner failed"
	// BeforeScenario, with a step's name, gives that step's uncaught refusal its phase.
	BeforeScenario = "before the scenario of "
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

// ExitCode is the run's exit code. Before Finish it is that of an interruption.
func (r *Report) ExitCode() int { return r.Result().ExitCode }

// Result is the run as it stands.
func (r *Report) Result() *Result {
	r.mu.Lock()
	result := r.result
	result.Provenance, result.Notes = maps.Clone(result.Provenance), maps.Clone(result.Notes)
	result.Plugins, result.PinOrigins = maps.Clone(result.Plugins), maps.Clone(result.PinOrigins)
	result.Steps = make([]StepResult, len(r.ended), len(r.ended)+1)
	for i, step := range r.ended {
		result.Steps[i] = step.result
	}
	if !result.Finished {
		result.Seconds = seconds(time.Since(r.started))
	}
	id, scanFailure := r.begun, r.scanFailure
	r.mu.Unlock()

	// Whatever else keeps the run from passing becomes a step too, so that Passed
	// agrees with the steps and a reader of JUnit sees it.
	fail := func(phase Phase, name string, err error) {
		id++
		step := StepResult{Name: name, Phase: phase, ID: id, StartSeconds: result.Seconds}
		r.judge(&step, err)
		result.Steps = append(result.Steps, step)
	}
	if err := r.Err(); err != nil {
		fail(Cleanup, "write the evidence", err)
	}
	if scanFailure != nil && !result.explainsScan() {
		fail(Cleanup, "scan run logs", scanFailure)
	}
	if !result.Finished {
		fail(Scenario, "finish the run", fault.New(fault.Interrupted, "the run did not finish: vtlua is still running, or was killed").
			WithFix("after a kill, `vtlua recover` undoes what the run left"))
	}
	if !slices.ContainsFunc(result.Steps, func(s StepResult) bool { return !s.Passed || s.executed(Scenario) }) {
		fail(Scenario, "execute a test or step", fault.New(fault.Failed, "no test or step was executed, and that is no pass").
			WithFix("check the paths and filters, and that not every test is pending"))
	}
	result.conclude()
	result = redacted(r.secrets, result)
	result.Dir = r.dir
	return &result
}

// explainsScan reports whether a step has failed for one of the failed logs.
func (r *Result) explainsScan() bool {
	for _, scan := range r.Logs {
		if scan.Failed && slices.ContainsFunc(r.Steps, func(s StepResult) bool { return !s.Passed && strings.Contains(s.Error, scan.Role) }) {
			return true
		}
	}
	return false
}

func (s StepResult) executed(phase Phase) bool { return s.Phase == phase && !s.Skipped }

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

// Write replaces result.json and junit.xml with the run as it stands. It takes
// time by the number of steps, so it is for milestones and not for every test.
func (r *Report) Write() error {
	r.writing.Lock()
	defer r.writing.Unlock()
	return r.write(r.Result())
}

func (r *Report) write(result *Result) error {
	text, _ := encode(result, "  ") // a Result always encodes
	// A pass in result.json promises its JUnit file.
	if r.Render(JUnitFile, junit(result)) == nil || !result.Passed {
		_ = r.replace(r.abs(ResultFile), text) // remembered, and the old one is no pass
	}
	return r.Err()
}

// Finish ends the run, after its cleanup, and returns the final result. err is
// a failure outside any step, or nil; one that a step holds is not repeated.
func (r *Report) Finish(err error) *Result {
	r.mu.Lock()
	running := slices.Clone(r.running)
	r.mu.Unlock()
	for _, step := range slices.Backward(running) {
		_ = step.End(errors.Join(err, fault.New(fault.Interrupted, "the run ended during this step")))
	}
	for _, one := range fault.Split(err) {
		if phase, unrecorded := r.unrecorded(one); unrecorded {
			_ = r.Begin(phase, RunnerFailed, StepOptions{}).End(one)
		}
	}
	r.closeFiles()
	r.checkIntact()
	r.update(func(result *Result) { result.Finished, result.Seconds = true, seconds(time.Since(r.started)) })

	r.writing.Lock()
	defer r.writing.Unlock()
	for {
		sound := r.Err() == nil
		result := r.Result()
		r.publish(Event{Kind: Concluded, Result: result})
		if !sound || r.Err() == nil {
			_ = r.write(result) // remembered
		}
		if !sound || r.Err() == nil {
			r.publish(Event{Kind: RunEnded, Result: result})
			return result
		}
	}
}

// unrecorded reports whether err says more than the steps do, and its phase.
func (r *Report) unrecorded(err error) (Phase, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	message := r.secrets.Redact(fault.From(err).Message)
	phase := Preflight
	if last := r.lastEnded(); last != nil {
		phase = last.result.Phase
	}
	return phase, !slices.ContainsFunc(r.ended, func(s *Step) bool {
		return !s.result.Passed && strings.Contains(s.result.Error, message) && s.result.exitCode >= exitCode(Scenario, err)
	})
}
