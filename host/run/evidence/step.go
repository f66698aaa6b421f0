package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"vtlua/host/base/fault"
)

// A step keeps only the end of its commands and log lines in memory.
const (
	tailCommands = 20
	tailLogLines = 40 // of one boot
	tailLogs     = 12
	tailPrinted  = 4 << 10 // bytes
	tailBytes    = 500     // of one command, reply or line
)

// Step is a part of a run that passes or fails. Steps may nest and overlap.
type Step struct {
	report *Report
	id     int
	began  time.Time
	// Guarded by report.mu.
	result  StepResult
	printed []byte
}

// Begin starts a step, which End or Skip must end.
func (r *Report) Begin(phase Phase, name string, options StepOptions) *Step {
	step := &Step{report: r, began: time.Now()}
	r.mu.Lock()
	r.begun++
	// On a machine that is not the real one, a passed boot or check must not read as the mod's.
	inTest := options.Test || slices.ContainsFunc(r.running, func(s *Step) bool { return s.result.Test })
	if r.result.Machine != "" && (options.Boot || phase == Scenario && options.File != "" && !inTest) {
		options.Title = cmp.Or(options.Title, name) + " (" + r.result.Machine + ")"
	}
	step.id = r.begun
	step.result = StepResult{
		Name: r.secrets.Redact(name), Phase: phase, StepOptions: redacted(r.secrets, options),
		ID: r.begun, StartSeconds: seconds(step.began.Sub(r.started)),
	}
	for _, outer := range r.running {
		if outer.result.Phase == Scenario {
			step.result.Parent = outer.result.ID
		}
	}
	r.running = append(r.running, step)
	began := step.result
	r.mu.Unlock()
	r.publish(Event{Kind: StepBegan, Step: &began})
	return step
}

// End ends the step, as failed unless err is nil, and returns err. Only the
// first End or Skip counts.
func (s *Step) End(err error) error {
	err = fault.Identified(err)
	s.end(func(result *StepResult) {
		if s.report.judge(result, err); err == nil {
			return
		}
		origins := fmt.Sprint(fault.Origins(err))
		if result.CausedBy = s.report.causes[origins]; result.CausedBy == 0 {
			s.report.causes[origins] = result.ID
		}
	})
	return err
}

// Skip ends the step as not executed: a pending test, or one that could not run.
func (s *Step) Skip(reason string) {
	s.end(func(result *StepResult) {
		result.Passed, result.Skipped, result.SkipReason = true, true, s.report.secrets.Redact(reason)
	})
}

func (s *Step) end(judge func(*StepResult)) {
	r := s.report
	r.mu.Lock()
	at := slices.Index(r.running, s)
	if at < 0 {
		r.mu.Unlock()
		return
	}
	r.running = slices.Delete(r.running, at, at+1)
	r.ended = append(r.ended, s)
	s.result.Seconds = seconds(time.Since(s.began))
	if s.result.Printed = string(s.printed); len(s.printed) > tailPrinted {
		s.result.Printed = "[truncated] " + strings.ToValidUTF8(string(s.printed[len(s.printed)-tailPrinted:]), "")
	}
	s.printed = nil
	judge(&s.result)
	ended := s.result
	r.mu.Unlock()
	r.publish(Event{Kind: StepEnded, Step: &ended})
}

// ID is the step's in its report. s may be nil.
func (s *Step) ID() int {
	if s == nil {
		return 0
	}
	return s.id
}

// Log adds the lines that one boot of an actor logged during the step, in the log
// that is kept at path. It may follow End, because the game writes its log late.
func (s *Step) Log(actor, path string, lines []string) {
	r := s.report
	excerpt := LogExcerpt{Actor: actor, File: r.relative(path), Earlier: max(0, len(lines)-tailLogLines)}
	for _, line := range lines[excerpt.Earlier:] {
		excerpt.Lines = append(excerpt.Lines, r.excerpt(line))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(lines) > 0 {
		s.result.Logs = appendTail(s.result.Logs, excerpt, tailLogs)
	}
}

// print keeps the end of what the step's script prints.
func (s *Step) print(text string) {
	if s.printed = append(s.printed, text[max(0, len(text)-2*tailPrinted):]...); len(s.printed) > 2*tailPrinted {
		s.printed = append(s.printed[:0], s.printed[len(s.printed)-tailPrinted-1:]...)
	}
}

// innermost is the running step that began last, of those that concern actor.
func (r *Report) innermost(actor string) *Step {
	for _, step := range slices.Backward(r.running) {
		if step.concerns(actor) {
			return step
		}
	}
	return nil
}

func (s *Step) concerns(actor string) bool {
	return actor == "" || s.result.Actor == "" || s.result.Actor == actor
}

func (r *Report) lastEnded() *Step {
	if len(r.ended) == 0 {
		return nil
	}
	return r.ended[len(r.ended)-1]
}

// excerpt redacts first: a cut could leave half a secret, which no mask finds.
func (r *Report) excerpt(text string) string {
	if text = r.secrets.Redact(text); len(text) > tailBytes {
		return strings.ToValidUTF8(text[:tailBytes], "") + " [truncated]"
	}
	return strings.Clone(text)
}

// appendTail never writes to an element again, so results may share the slice.
func appendTail[T any](tail []T, item T, limit int) []T {
	return append(tail[max(0, len(tail)-limit+1):], item)
}

func seconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1e6 }
