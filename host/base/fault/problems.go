package fault

import (
	"errors"
	"slices"
)

// Problems collects all that is wrong with an input, so that one run lists it all.
type Problems []error

// Add notes err, unless it is nil, as a problem of the field.
func (p *Problems) Add(field string, err error) { *p = append(*p, Split(At(field, err))...) }

// Refuse notes that the field is invalid, if broken is true.
func (p *Problems) Refuse(broken bool, field, message, fix string) {
	if broken {
		p.Add(field, New(Invalid, "%s", message).WithFix("%s", fix))
	}
}

// Within refuses a value below low or above high.
func (p *Problems) Within(field string, value, low, high int) {
	if value < low || value > high {
		p.Add(field, New(Invalid, "%d is out of range", value).WithFix("give %d to %d", low, high))
	}
}

// Err joins the problems, and is nil without any.
func (p Problems) Err() error { return errors.Join(p...) }

// Distinct joins errors, and leaves out each that would tell the reader nothing
// new: the games and sessions of a project share most of their inputs.
func Distinct(problems ...error) error {
	seen := map[string]bool{}
	return errors.Join(slices.DeleteFunc(Split(errors.Join(problems...)), func(err error) bool {
		repeated := seen[err.Error()]
		seen[err.Error()] = true
		return repeated
	})...)
}
