package evidence

import (
	"slices"

	"vtlua/host/base/fault"
)

// Warning is something that may go wrong, and that fails nothing by itself.
type Warning struct {
	Where string `json:",omitempty"`
	Text  string
	Fix   string `json:",omitempty"`
}

// Warn records and publishes each error that err joins as a warning. A run has
// each warning once, however many of its games give cause for it.
func (r *Report) Warn(err error) {
	for _, one := range fault.Split(err) {
		e := fault.From(one)
		warning, isNew := redacted(r.secrets, Warning{e.Where, e.Message, e.Fix}), false
		r.update(func(result *Result) {
			if isNew = !slices.Contains(result.Warnings, warning); isNew {
				result.Warnings = append(result.Warnings, warning)
			}
		})
		if isNew {
			r.publish(Event{Kind: Warned, Warning: &warning})
		}
	}
}

func (w Warning) String() string {
	return (&fault.Error{Where: w.Where, Message: w.Text, Fix: w.Fix}).Error()
}
