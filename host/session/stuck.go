package session

import (
	"context"
	"slices"
	"sync"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/formats/logs"
	"vtlua/host/game/wire"
	"vtlua/host/run"
)

// loadedPhases are those in which a game has got to where it was going.
var loadedPhases = []string{"main_menu", "server_ready", "ready"}

// respawnDelay is how many seconds the game lets a returning player wait, however fast it loads.
const respawnDelay = 8

// loadingLog is a log in which an exception can end a game's loading.
type loadingLog struct {
	game    *Game
	log     *logs.Follower
	from    logs.Position
	methods logs.Loading
}

// loadWorld runs what takes the client into a world, and gives up early if an exception has
// ended the loading, on the client or on its server, which may be nil.
func (g *Game) loadWorld(ctx context.Context, server *Game, load func(context.Context) error) error {
	b, err := g.running()
	if err != nil {
		return err
	}
	var watched []loadingLog
	if b.log != nil { // an attached game's may be out of reach
		watched = append(watched, loadingLog{g, b.log, b.log.End(), logs.OwnLoading})
	}
	if server != nil {
		if b, closed := server.running(); closed == nil && b.log != nil {
			watched = append(watched, loadingLog{server, b.log, b.log.End(), logs.Admission})
		}
	}
	// A client shows less of its progress than a starting game does, so it gets a larger share of its time.
	ctx, stuck := b.unlessStuck(ctx, spec.Seconds(g.Spec.JoinSeconds)/10, watched...)
	err = load(ctx)
	thrown := stuck()
	if thrown == nil || err == nil || fault.Is(err, fault.Pins, fault.Exited) {
		return err
	}
	e := *fault.From(err) // a join that was cut short stays an unknown outcome
	if !e.Kind.Fatal() {
		e.Kind = thrown.Kind
	}
	e.Where, e.Message, e.Fix = "", thrown.Message, thrown.Fix // its place is the live log, which will be gone
	return &e
}

// unlessStuck ends its context once a log shows that an exception interrupted the game's
// loading, and the game has then drawn frames without progress for the time of patience.
// That exception fails the run in any case, so giving up early changes no verdict.
// stop returns it, if it ended the context.
func (b *boot) unlessStuck(ctx context.Context, patience time.Duration, watched ...loadingLog) (_ context.Context, stop func() *fault.Error) {
	ctx, cancel := context.WithCancelCause(ctx)
	var seen interruptions
	var stuck *fault.Error
	var watchers sync.WaitGroup
	for _, w := range watched {
		expected := w.game.session.all.Expected.During(run.In(ctx).Test)
		watchers.Go(func() { w.log.WatchLoading(ctx, w.from, w.methods, w.game.Spec.Rules, expected, seen.add) })
	}
	watchers.Go(func() {
		if stuck = b.awaitStandstill(ctx, &seen, patience); stuck != nil {
			cancel(stuck)
		}
	})
	return ctx, func() *fault.Error {
		cancel(nil)
		watchers.Wait()
		return stuck
	}
}

// interruptions are the exceptions that may be keeping a game from loading.
type interruptions struct {
	mu            sync.Mutex
	once, retried *fault.Error
	first, last   time.Time // of the retried one's present series
}

func (s *interruptions) add(one logs.Interruption) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case one.Retried && time.Since(s.last) > logs.FlushWait:
		s.retried, s.first, s.last = one.Err, time.Now(), time.Now()
	case one.Retried:
		s.last = time.Now()
	case s.once == nil:
		s.once = one.Err
	}
}

// get returns the first that the game does not retry, and the one that it does, with how long that has kept coming.
func (s *interruptions) get() (once, retried *fault.Error, lasted time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.once, s.retried, s.last.Sub(s.first)
}

// awaitStandstill returns the exception since which the loading has made no progress for
// the time of patience. It is nil if ctx or the game ends first.
func (b *boot) awaitStandstill(ctx context.Context, seen *interruptions, patience time.Duration) *fault.Error {
	var last progress
	var since time.Time
	for b.console.Pause(ctx, 250*time.Millisecond) == nil {
		once, retried, lasted := seen.get()
		if once == nil && retried == nil {
			continue
		}
		status, err := b.console.Status(ctx)
		if err != nil {
			return nil
		}
		blocked, _ := b.console.Stalled(status) // the wait itself reports a hang
		switch now := progressOf(status); {
		case now != last || blocked:
			last, since = now, time.Now()
		case time.Since(since) < patience:
		case lasted >= patience: // in any phase: a player whose loading throws exists, and is replaced in each frame
			return retried
		case once != nil && !slices.Contains(loadedPhases, now.phase):
			return once
		}
	}
	return nil
}

// progress is what changes in STATUS while a game loads.
type progress struct {
	phase, generated, locations, areaLoaded string
	waited                                  float64
}

func progressOf(status wire.Fields) progress {
	waited, _ := status.Number("respawnWait")
	return progress{status["phase"], status["locationProgress"], status["locationCount"], status["activeAreaLoaded"], min(waited, respawnDelay)}
}
