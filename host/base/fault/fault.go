// Package fault holds the one error type of vtlua. An error says what went
// wrong, where, and how to fix it; its kind decides whether a script may catch
// it and which exit code it gives.
package fault

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Kind is what a script reads as `err.kind`.
type Kind string

// The kinds of error.
const (
	Invalid    Kind = "invalid"    // bad input: a plan, an option, an argument, a file
	Refused    Kind = "refused"    // the game or a rule said no
	Timeout    Kind = "timeout"    // a wait or a read ran out of time
	Incomplete Kind = "incomplete" // a reading that may complete later; never an empty result
	Flying     Kind = "flying"     // support cannot be measured while the player flies
	Support    Kind = "support"    // the player does not stand where it should

	Pins           Kind = "pins"            // the game is not the one that was pinned
	UnknownOutcome Kind = "unknown_outcome" // a mutation may or may not have happened
	Exited         Kind = "exited"          // a game process ended, or a client lost its world

	Assertion   Kind = "assertion"   // an assertion of a test failed
	Script      Kind = "script"      // any other Lua error
	Syntax      Kind = "syntax"      // a script does not parse
	Usage       Kind = "usage"       // the command line is wrong
	Interrupted Kind = "interrupted" // Ctrl-C
	Failed      Kind = "failed"      // everything else: I/O, a cleanup, a log scan, a panic
)

// Error is an error for a person to act on.
type Error struct {
	Kind    Kind
	Where   string // a file, "file:line", a field's path, or several joined by ": "
	Message string
	Fix     string
	Data    map[string]any // further fields for scripts, such as "readings"
	// Mistake says that the script is wrong, whatever the mod does: it names a command, a prefab
	// or a field that there is not, asks the wrong game, or passes an argument of the wrong type.
	Mistake bool
	cause   error
	origins []Origin
}

// Traceback is the key in an error's Data of the author's frames: a string
// with one "file:line" a line, innermost first.
const Traceback = "traceback"

// New formats an error. A %w in format keeps that error as the cause, and
// with it its Origin.
func New(kind Kind, format string, args ...any) *Error {
	formatted := fmt.Errorf(format, args...)
	cause := errors.Unwrap(formatted)
	return &Error{Kind: kind, Message: formatted.Error(), cause: cause, origins: originsFor(cause)}
}

// WithFix returns a copy of e that says what to do about it.
func (e *Error) WithFix(format string, args ...any) *Error {
	c := *e
	c.Fix = fmt.Sprintf(format, args...)
	return &c
}

// WithKind returns a copy of e of another kind.
func (e *Error) WithKind(kind Kind) *Error {
	c := *e
	c.Kind = kind
	return &c
}

// AsMistake returns a copy of e with Mistake set.
func (e *Error) AsMistake() *Error {
	c := *e
	c.Mistake = true
	return &c
}

// WithData returns a copy of e with one more field for scripts.
func (e *Error) WithData(key string, value any) *Error {
	c := *e
	c.Data = map[string]any{key: value}
	for k, v := range e.Data {
		if k != key {
			c.Data[k] = v
		}
	}
	return &c
}

func (e *Error) Error() string {
	text := e.Message
	if e.Where != "" {
		text = e.Where + ": " + text
	}
	if e.Fix != "" {
		text += "\n  fix: " + e.Fix
	}
	return text
}

func (e *Error) Unwrap() error { return e.cause }

// From gives any error the shape of an Error; nil stays nil. Of joined errors
// the first decides the kind, and the message holds them all.
func From(err error) *Error {
	if err == nil {
		return nil
	}
	if e, ok := err.(*Error); ok { //nolint:errorlint // only an unwrapped Error is complete as it is
		return e
	}
	return &Error{Kind: KindOf(err), Message: err.Error(), cause: err, origins: originsFor(err)}
}

// At puts a place in front of err's own; nil stays nil. Each of several joined
// errors gets the place.
func At(place string, err error) error {
	if err == nil || place == "" {
		return err
	}
	if all := Split(err); len(all) > 1 {
		for i := range all {
			all[i] = At(place, all[i])
		}
		return errors.Join(all...)
	}
	c := *From(Split(err)[0])
	c.Where = strings.TrimSuffix(place+": "+c.Where, ": ")
	return &c
}

// Split lists the errors that errors.Join put together, in order.
func Split(err error) []error {
	if err == nil {
		return nil
	}
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return []error{err}
	}
	var all []error
	for _, e := range joined.Unwrap() {
		all = append(all, Split(e)...)
	}
	return all
}

// KindOf is the kind of the first Error in err, and "" for nil.
func KindOf(err error) Kind {
	var e *Error
	switch {
	case err == nil:
		return ""
	case errors.As(err, &e):
		return e.Kind
	case errors.Is(err, context.DeadlineExceeded):
		return Timeout
	case errors.Is(err, context.Canceled):
		return Interrupted
	}
	return Failed
}

// Is reports whether err is of one of the kinds.
func Is(err error, kinds ...Kind) bool {
	kind := KindOf(err)
	for _, k := range kinds {
		if k == kind {
			return true
		}
	}
	return false
}

// Fatal reports whether err fails the run even when a script catches it.
func Fatal(err error) bool { return KindOf(err).Fatal() }

// Fatal reports whether errors of this kind are fatal.
func (k Kind) Fatal() bool { return k == Pins || k == UnknownOutcome || k == Exited }

// Ended is why ctx is done, as an Error, and nil while it is not. Whoever
// cancels a context or gives it a deadline supplies an Error as the cause.
func Ended(ctx context.Context) error {
	if ctx.Err() == nil {
		return nil
	}
	return From(context.Cause(ctx))
}
