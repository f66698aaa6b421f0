package run

import (
	"os"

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

// HidePassword makes the value of an environment variable a secret, and hides
// the variable from scripts.
func (r *Run) HidePassword(variable string) {
	r.Secrets.Hide(variable)
	r.Secrets.Add(os.Getenv(variable))
}
