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

// Problem is what two errors have in common when they report the same thing.
type Problem struct {
	Kind                Kind
	Where, Message, Fix string
}

// ProblemOf is the Problem that a single error reports.
func ProblemOf(err error) Problem {
	e := From(err)
	return Problem{e.Kind, e.Where, e.Message, e.Fix}
}

// Distinct joins errors, and leaves out each that repeats a Problem: the games
// and sessions of a project share most of their inputs.
func Distinct(problems ...error) error {
	seen := map[Problem]bool{}
	return errors.Join(slices.DeleteFunc(Split(errors.Join(problems...)), func(err error) bool {
		problem := ProblemOf(err)
		repeated := seen[problem]
		seen[problem] = true
		return repeated
	})...)
}
