// Package plan holds what a run is told about its clients and servers, and
// refuses a plan that could not work before anything starts.
//
// A plan is a plain struct, made in three steps: NewClient or NewServer gives
// the defaults, decode.Into fills in what the author wrote, and Validate reports
// every problem with its field and fix. ReadClient and ReadServer do all three.
// A project decodes onto the defaults itself, adds what its author leaves out,
// and then validates; it may embed a plan in a larger struct.
package plan

import (
	"errors"
	"strings"
	"unicode"

	"vtlua/host/base/fault"
)

// The two modes of a client or server.
const (
	Owned  = "owned"  // the run launches and stops it
	Attach = "attach" // its operator does; the run only connects
)

const loopback = "127.0.0.1"

// problems collects what Validate finds.
type problems []error

func (p *problems) add(field string, err error) {
	if err != nil {
		*p = append(*p, fault.At(field, err))
	}
}

// refuse adds a problem when broken is true.
func (p *problems) refuse(broken bool, field, message, fix string) {
	if broken {
		p.add(field, fault.New(fault.Invalid, "%s", message).WithFix("%s", fix))
	}
}

func (p *problems) within(field string, value, low, high int) {
	if value < low || value > high {
		p.add(field, fault.New(fault.Invalid, "%d is out of range", value).WithFix("give %d to %d", low, high))
	}
}

func (p problems) err() error { return errors.Join(p...) }

// given is a field's name and whether the plan sets it.
type given struct {
	field string
	set   bool
}

// exclude refuses each of fields that is set.
func (p *problems) exclude(why string, fields ...given) {
	for _, f := range fields {
		p.refuse(f.set, f.field, why, "leave out "+f.field)
	}
}

func isLocal(host string) bool { return host == loopback || strings.EqualFold(host, "localhost") }

// splits reports whether text would not stay one word of a command.
func splits(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
}

func clonePointer[T any](p *T) *T {
	if p == nil {
		return nil
	}
	c := *p
	return &c
}
