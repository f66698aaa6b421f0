package evidence

import (
	"errors"
	"maps"
	"slices"
	"time"
	"vtlua/host/base/fault"
)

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

	r.addOtherFailures(&result, id, scanFailure)
	result.conclude()
	result = redacted(r.secrets, result)
	result.Dir = r.dir
	return &result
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
	err = fault.Identified(err)
	r.mu.Lock()
	running := slices.Clone(r.running)
	r.mu.Unlock()
	for _, step := range slices.Backward(running) {
		_ = step.End(errors.Join(err, fault.New(fault.Interrupted, "the run ended during this step")))
	}
	for _, one := range fault.Split(err) {
		if phase, unrecorded := r.unrecorded(one); unrecorded {
			_ = r.Begin(phase, "runner failed", StepOptions{Purpose: OutsideSteps}).End(one)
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
	phase := Preflight
	if last := r.lastEnded(); last != nil {
		phase = last.result.Phase
	}
	return phase, !slices.ContainsFunc(r.ended, func(s *Step) bool {
		return fault.Includes(s.result.err, err) && s.result.exitCode >= exitCode(Scenario, err)
	})
}
