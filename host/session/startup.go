package session

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/formats/logs"
	"vtlua/host/game/console"
	"vtlua/host/game/transit"
	"vtlua/host/game/wire"
	"vtlua/host/machine/install"
)

// startOwned launches the game and waits until it is pinned. Only the waits end
// with waits: a mutation that was cut short would be an unknown outcome.
func (g *Game) startOwned(ctx, waits context.Context, b *boot) (err error) {
	life, err := g.launch(waits, b)
	if err != nil {
		return err
	}
	defer func() {
		// A game that crashes closes its socket a moment before it is seen to exit.
		if fault.Is(err, fault.Refused, fault.Failed) && !b.failedByLog.Load() {
			select {
			case <-life.Done():
				err = fault.Ended(life)
			case <-waits.Done():
			case <-time.After(time.Second):
			}
		}
	}()
	if err := g.awaitStart(waits, life, b); err != nil {
		return g.inKeptLog(b, err)
	}
	location, err := b.console.Location(ctx)
	if err != nil {
		return err
	}
	if ours, err := g.staged.Holds(location); err != nil {
		return err
	} else if !ours {
		return fault.New(fault.Refused, "the game on port %d runs %s, and is not the one that this run started", g.Spec.Port, location).WithFix("quit that game")
	}
	return g.ready(ctx, b.console)
}

// inKeptLog moves an error's place from a live log, which will be gone, to its
// copy in the evidence. Such an error stands for the scan of that log too.
func (g *Game) inKeptLog(b *boot, err error) error {
	e := *fault.From(err)
	e.Where = strings.NewReplacer(b.log.Path(), g.Name()+" BepInEx log "+b.logs.Kept.BepInEx, b.logs.Unity.Path(), g.Name()+" Unity log "+b.logs.Kept.Unity).Replace(e.Where)
	if e.Where == fault.From(err).Where {
		return err
	}
	b.failedByLog.Store(true)
	return &e
}

// awaitStart waits for BepInEx, for ValheimCLI, and for the menu or the server's
// world. Each wait ends with the process, and at a log line that ends all hope of a start.
func (g *Game) awaitStart(ctx, life context.Context, b *boot) (err error) {
	limit, loaderLimit, state := spec.Seconds(g.Spec.StartSeconds), spec.Seconds(g.Spec.BepInExSeconds), wire.MainMenu
	if g.Spec.IsServer() {
		state = wire.InWorldNoPlayer
	}
	began := time.Now()
	watched, stopWatching := g.watchLogs(ctx, b)
	defer func() { // the wait that such a line ends may have rewrapped it
		if logged := stopWatching(); logged != nil && !fault.Fatal(err) {
			err = logged
		}
	}()
	starting, cancel := console.Within(watched, limit, "the %s did not start", g.Title())
	defer cancel()
	if err := g.awaitPlugin(starting, life, b, began.Add(min(limit, loaderLimit))); err != nil {
		return err
	}
	if err := g.connect(starting, life, b); err != nil {
		return err
	}
	a := b.console
	a.FollowLog(b.log)
	if g.Spec.IsServer() {
		starting = watched // generating the world has a deadline of its own
	}
	starting, stuck := b.unlessStuck(starting, limit/20, loadingLog{g, b.log, b.log.Start(), logs.OwnLoading})
	defer func() {
		if thrown := stuck(); thrown != nil && err != nil && !fault.Fatal(err) {
			err = thrown
		}
	}()
	if g.Spec.IsServer() {
		if err := transit.AwaitServer(starting, a, limit-time.Since(began), g.generating(ctx)); err != nil {
			return err
		}
		starting, cancel = console.Within(starting, limit, "the server did not finish loading its world")
		defer cancel()
	}
	if err := a.AwaitState(starting, state); err != nil {
		return err
	}
	// The log says why a plugin is missing; the pins would say only that it is.
	if err := stopWatching(); err != nil {
		return err
	}
	pinning, cancel := console.Within(ctx, limit, "the %s's console did not answer", g.Title())
	defer cancel()
	if err = g.pin(console.Patient(pinning), a); fault.Is(err, fault.Refused, fault.Failed) {
		// The line that says why may not have been flushed yet.
		late, cancel := context.WithTimeout(ctx, logs.FlushWait)
		defer cancel()
		return cmp.Or(b.log.AwaitStartFailure(late, !g.Spec.IsServer()), err)
	}
	return err
}

// watchLogs ends its context at a line that ends all hope of a start: plugins may load,
// and Steam may fail, after ValheimCLI has begun to listen. stop reads the logs
// once more, and returns that failure.
func (g *Game) watchLogs(ctx context.Context, b *boot) (_ context.Context, stop func() error) {
	ctx, cancel := context.WithCancelCause(ctx)
	var failures [2]error
	var watchers sync.WaitGroup
	// Steam's failure is in BepInEx's log only where that mirrors Unity's.
	for i, log := range []*logs.Follower{b.log, b.logs.Unity} {
		watchers.Go(func() {
			if failures[i] = log.AwaitStartFailure(ctx, !g.Spec.IsServer()); failures[i] != nil {
				cancel(failures[i])
			}
		})
	}
	return ctx, func() error {
		cancel(nil)
		watchers.Wait()
		return cmp.Or(failures[:]...)
	}
}

// awaitPlugin waits for BepInEx's first line and then for ValheimCLI's.
func (g *Game) awaitPlugin(ctx, life context.Context, b *boot, loaderDeadline time.Time) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(life, func() { cancel(context.Cause(life)) })()
	if err := g.awaitLoader(ctx, b, loaderDeadline); err != nil {
		return err
	}
	_, err := b.log.Listening(ctx, !g.Spec.IsServer())
	if fault.Is(err, fault.Timeout) {
		return fault.New(fault.Timeout, "%s: ValheimCLI has not said that it listens, and the log ends:%s", fault.From(err).Message, indent(b.log.Tail(5)))
	}
	return err
}

// awaitLoader waits in slices, because a crash of the preloader leaves only a
// file of its own, and the game goes on.
func (g *Game) awaitLoader(ctx context.Context, b *boot, deadline time.Time) error {
	for limit := time.Until(deadline).Round(time.Second); ; {
		slice, stop := context.WithTimeout(ctx, 250*time.Millisecond)
		_, err := b.log.Wait(slice, b.log.Start(), func(logs.Line) bool { return true })
		stop()
		switch crash := b.process.PreloaderLog(); {
		case err == nil:
			return nil
		case crash != "":
			return g.preloaderCrashed(fault.Refused, b, crash)
		case ctx.Err() != nil && !fault.Is(fault.Ended(ctx), fault.Timeout):
			return fault.Ended(ctx)
		case time.Now().After(deadline):
			return fault.New(fault.Refused, "the %s runs without BepInEx: the loader wrote no log line within %v s", g.Title(), limit.Seconds()).
				WithFix("check Doorstop and BepInEx in %s, or %s", g.Facts.Loader, install.GetLoader)
		case ctx.Err() != nil:
			return fault.Ended(ctx)
		}
	}
}
