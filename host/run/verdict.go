package run

import (
	"errors"
	"slices"

	"vtlua/host/base/fault"
)

// Fatal records an error that fails the run even if a script catches it.
func (r *Run) Fatal(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.fatal = append(r.fatal, err)
}

// Verdict is the outcome of a step whose body returned err: the fatal errors
// since the last verdict come first, whatever the body made of them.
func (r *Run) Verdict(err error) error {
	r.mu.Lock()
	all := r.fatal
	r.fatal = nil
	r.mu.Unlock()
	if len(all) == 0 {
		return err
	}
	for _, own := range fault.Split(err) {
		// The script's copy of a fatal error knows the line at which it struck.
		if same := indexOf(all, own); same >= 0 {
			all[same] = own
		} else {
			all = append(all, own)
		}
	}
	if len(all) == 1 {
		return all[0]
	}
	return errors.Join(all...)
}

// Claim takes err off the fatal errors that await a verdict, and reports
// whether it was among them. The caller must fail a step with it.
func (r *Run) Claim(err error) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	at := indexOf(r.fatal, err)
	if at >= 0 {
		r.fatal = slices.Delete(r.fatal, at, at+1)
	}
	return at >= 0
}

func indexOf(fatal []error, err error) int {
	return slices.IndexFunc(fatal, func(one error) bool { return fault.Fatal(err) && fault.From(err).Message == fault.From(one).Message })
}
