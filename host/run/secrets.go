package run

import (
	"vtlua/host/base/fault"
)

// RedactError is err without passwords, for an error that quotes a log and may
// reach a script.
func (r *Run) RedactError(err error) error {
	if err == nil || !r.Secrets.Contains(err.Error()) {
		return err
	}
	e := *fault.From(err)
	e.Message, e.Fix = r.Secrets.Redact(e.Message), r.Secrets.Redact(e.Fix)
	return &e
}
