package session

import (
	"context"
	"fmt"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
)

// Patience is how long, and how often, Eventually tries.
type Patience struct{ Timeout, Interval time.Duration }

// DefaultPatience suits an effect that has only to cross the network.
var DefaultPatience = Patience{Timeout: 10 * time.Second, Interval: 100 * time.Millisecond}

// Eventually repeats try while it fails an assertion or gets an incomplete
// reading. No game takes a mutation meanwhile. A try is never cut short, and
// the last one starts when the time is up.
func Eventually(ctx context.Context, games *Games, p Patience, try func(context.Context) error) error {
	if p.Interval <= 0 {
		return fault.At("interval", fault.New(fault.Invalid, "must be more than 0 seconds"))
	}
	deadline := time.Now().Add(p.Timeout)
	for tries := 1; ; tries++ {
		left := time.Until(deadline)
		err := try(console.ForPolling(ctx))
		if !fault.Is(err, fault.Assertion, fault.Incomplete) {
			return err
		}
		if left <= 0 {
			last := *fault.From(err)
			last.Message += fmt.Sprintf("\n(still so after %v s and %d tries)", p.Timeout.Seconds(), tries)
			if last.Kind == fault.Incomplete {
				last.Kind, last.Fix = fault.Timeout, "if it needs longer, pass { timeout = seconds }"
			}
			return &last
		}
		if err := Pause(ctx, games, min(p.Interval, time.Until(deadline))); err != nil {
			return err
		}
	}
}

// Pause waits, unless ctx or one of the games ends first.
func Pause(ctx context.Context, games *Games, d time.Duration) error {
	for _, g := range games.List() {
		if c, closed := g.Console(); closed == nil && c.Err() == nil {
			var release func()
			ctx, release = c.Bind(ctx)
			defer release()
		}
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return fault.Ended(ctx)
	}
}
