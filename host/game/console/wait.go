package console

import (
	"context"
	"fmt"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/game/wire"
)

// Within gives ctx a deadline whose error says what did not happen in time.
func Within(ctx context.Context, limit time.Duration, format string, args ...any) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, fault.New(fault.Timeout, "%s within %v s", fmt.Sprintf(format, args...), limit.Seconds()))
}

// Poll calls try until it returns anything but an Incomplete error, whose
// message a timeout then carries. The pauses grow to interval, and a change of
// the game's state ends one early.
func (a *Actor) Poll(ctx context.Context, interval time.Duration, try func(context.Context) error) error {
	ctx, release := a.Bind(ctx)
	defer release()
	last := ""
	for pause := min(time.Millisecond, interval); ; pause = min(2*pause, interval) {
		_, changed := a.Pushed()
		err := try(ctx)
		switch {
		case fault.Is(err, fault.Incomplete):
			last = fault.From(err).Message
		case fault.Is(err, fault.Timeout) && ctx.Err() != nil:
			return a.explain(a.Ended(ctx), last, frozenAfter)
		default:
			return err
		}
		select {
		case <-changed:
		case <-time.After(pause):
		case <-ctx.Done():
			return a.explain(a.Ended(ctx), last, frozenAfter)
		}
	}
}

// Pause waits for d, unless the game or ctx ends first.
func (a *Actor) Pause(ctx context.Context, d time.Duration) error {
	ctx, release := a.Bind(ctx)
	defer release()
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return a.Ended(ctx)
	}
}

type patientKey struct{}

// LongestStall is how long a world's generation may block the game thread. It
// takes about a minute.
const LongestStall = 10 * time.Minute

// Stalled reports whether the game thread is blocked, and is an error once that
// has lasted longer than any world takes.
func (a *Actor) Stalled(status wire.Fields) (bool, error) {
	idle := IdleFor(status)
	if idle > LongestStall {
		a.frozen.Store(true)
		return true, fault.New(fault.Timeout, "the %s hangs in the phase %s: the game thread has been frozen for %.0f s", a.opts.Name, status["phase"], idle.Seconds()).
			WithData(frozenKey, idle.Seconds())
	}
	return idle >= frozenAfter, nil
}

// Patient marks a wait for a world to load, which blocks the game thread for
// long. Under it a read that expired before it started is sent again, once the
// game draws frames again.
func Patient(ctx context.Context) context.Context { return context.WithValue(ctx, patientKey{}, true) }

// awaitFrames waits until the game thread runs, and reports whether it had to.
func (a *Actor) awaitFrames(ctx context.Context) (stalled bool, err error) {
	err = a.Poll(ctx, 250*time.Millisecond, func(ctx context.Context) error {
		status, err := a.Status(ctx)
		if err != nil {
			return err
		}
		blocked, err := a.Stalled(status)
		if err == nil && (blocked || IdleFor(status) < 0) {
			stalled = true
			return fault.New(fault.Incomplete, "the game is busy in the phase %s", status["phase"])
		}
		return err
	})
	return stalled, err
}

type pollingKey struct{}

// ForPolling is ctx for work that may be repeated, and so must not mutate.
func ForPolling(ctx context.Context) context.Context {
	return context.WithValue(ctx, pollingKey{}, true)
}

// Polling reports whether ctx refuses mutations.
func Polling(ctx context.Context) bool { return ctx.Value(pollingKey{}) != nil }
