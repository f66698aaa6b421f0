package session

import (
	"context"
	"slices"
	"sync"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/formats/logs"
)

// loadingPhases are those in which a game stays for good when a mod has interrupted its loading.
var loadingPhases = []string{"unknown", "loading", "generating_locations", "opening_server"}

// unlessStuck ends its context once the log shows that an exception interrupted the game's
// loading, and the game has then drawn frames without progress for a twentieth of limit.
// That exception fails the run in any case, so giving up early changes no verdict.
// stop returns it, if it ended the context.
func (g *Game) unlessStuck(ctx context.Context, b *boot, from logs.Position, limit time.Duration) (_ context.Context, stop func() *fault.Error) {
	ctx, cancel := context.WithCancelCause(ctx)
	var stuck *fault.Error
	var watcher sync.WaitGroup
	watcher.Go(func() {
		if thrown := b.log.AwaitInterruptedLoading(ctx, from, g.Spec.Rules); thrown != nil && b.standsStill(ctx, limit/20) {
			stuck = thrown
			cancel(thrown)
		}
	})
	return ctx, func() *fault.Error {
		cancel(nil)
		watcher.Wait()
		return stuck
	}
}

// standsStill waits until the loading has made no progress for d. It is false if ctx or the game ends first.
func (b *boot) standsStill(ctx context.Context, d time.Duration) bool {
	var last [3]string
	since := time.Now()
	for b.console.Pause(ctx, 250*time.Millisecond) == nil {
		status, err := b.console.Status(ctx)
		if err != nil {
			return false
		}
		blocked, _ := b.console.Stalled(status) // the wait itself reports a hang
		if now := [3]string{status["phase"], status["locationProgress"], status["locationCount"]}; now != last || blocked || !slices.Contains(loadingPhases, status["phase"]) {
			last, since = now, time.Now()
		} else if time.Since(since) >= d {
			return true
		}
	}
	return false
}
