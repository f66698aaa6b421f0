package console

import (
	"context"
	"slices"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/base/secret"
)

// This file applies the rules of commands to requests that reach the same game
// over another connection: the bridge's.

// Timeout is the time that a request has, unless it names another.
func (a *Actor) Timeout() time.Duration { return a.opts.Timeout }

// Secrets must neither be sent to the game nor reach a script.
func (a *Actor) Secrets() *secret.Set { return a.opts.Secrets }

// DeclaredReadOnly lists the project's read_only names, in lower case.
func (a *Actor) DeclaredReadOnly() []string { return slices.Clip(a.readOnly) }

// Sent records a request in the trace.
func (a *Actor) Sent(ctx context.Context, t Trip) {
	a.journal.marked = time.Time{}
	a.opts.Trace(ctx, t)
}

// Unanswered is the error for a request that was sent and got no usable reply.
// For a mutation it is fatal.
func (a *Actor) Unanswered(name string, read bool, cause error) error {
	c := command{request: request{text: name, timeout: a.opts.Timeout}, name: name}
	if read {
		c.traits = readOnly
	}
	if fault.Is(cause, fault.Failed) {
		if gone := a.unreachable(cause); fault.Is(gone, fault.Exited) {
			cause = gone
		}
	}
	return a.fail(a.abandon(c, cause))
}
