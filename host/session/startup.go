package session

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/formats/logs"
	"vtlua/host/game/console"
	"vtlua/host/game/transit"
	"vtlua/host/game/wire"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
	"vtlua/host/run/evidence"
)

// startOwned launches the game and waits until it is pinned. Only the waits end
// with waits: a mutation that was cut short would be an unknown outcome.
func (m *Member) startOwned(ctx, waits context.Context, b *Boot, prefix string) error {
	m.report().Progress(m.Name(), "booting", evidence.NoFraction)
	life, err := m.launch(waits, b, prefix)
	if err != nil {
		return err
	}
	if err := m.awaitStart(waits, life, b); err != nil {
		return m.inKeptLog(b, err)
	}
	location, err := b.Actor.Location(ctx)
	if err != nil {
		return err
	}
	if !machine.Inside(location, string(m.files.Loader)) {
		return fault.New(fault.Refused, "the game on port %d runs %s, and is not the one that this run started", m.port(), location).WithFix("quit that game")
	}
	return m.ready(ctx, b)
}

// inKeptLog moves an error's place from a live log, which will be gone, to its
// copy in the evidence. Such an error stands for the scan of that log too.
func (m *Member) inKeptLog(b *Boot, err error) error {
	e := *fault.From(err)
	e.Where = strings.NewReplacer(b.log.Path(), m.Name()+" BepInEx log "+b.kept.bepinex, b.unity.Path(), m.Name()+" Unity log "+b.kept.unity).Replace(e.Where)
	if e.Where == fault.From(err).Where {
		return err
	}
	b.doomed.Store(true)
	return &e
}

// awaitStart waits for BepInEx, for ValheimCLI, and for the menu or the server's
// world. Each wait ends with the process, and at a log line that dooms the start.
func (m *Member) awaitStart(ctx, life context.Context, b *Boot) (err error) {
	var limit time.Duration
	loaderLimit, state := time.Minute, wire.MainMenu
	if m.Server != nil {
		limit, state = seconds(m.Server.StartupSeconds), wire.InWorldNoPlayer
	} else {
		limit, loaderLimit = seconds(m.Client.StartSeconds), m.Client.BepInExTimeout()
	}
	began := time.Now()
	watched, stopWatching := m.watchLogs(ctx, b)
	defer func() { // the wait that such a line ends may have rewrapped it
		if doom := stopWatching(); doom != nil && !fault.Fatal(err) {
			err = doom
		}
	}()
	starting, cancel := console.Within(watched, limit, "the %s did not start", m.Name())
	defer cancel()
	if err := m.awaitPlugin(starting, life, b, began.Add(min(limit, loaderLimit))); err != nil {
		return err
	}
	if err := m.connect(starting, life, b); err != nil {
		return err
	}
	a := b.Actor
	a.FollowLog(b.log)
	if m.Server != nil {
		// Generating the world has a deadline of its own.
		if err := transit.AwaitServer(watched, a, limit-time.Since(began), m.progress); err != nil {
			return err
		}
		starting, cancel = console.Within(watched, limit, "the server did not finish loading its world")
		defer cancel()
	}
	if err := a.AwaitState(starting, state); err != nil {
		return err
	}
	// The log says why a plugin is missing; the pins would say only that it is.
	if err := stopWatching(); err != nil {
		return err
	}
	pinning, cancel := console.Within(ctx, limit, "the %s's console did not answer", m.Name())
	defer cancel()
	return m.pin(console.Patient(pinning), a)
}

// watchLogs ends its context at a line that dooms the start: plugins may load,
// and Steam may fail, after ValheimCLI has begun to listen. stop reads the logs
// once more, and returns that failure.
func (m *Member) watchLogs(ctx context.Context, b *Boot) (_ context.Context, stop func() error) {
	ctx, cancel := context.WithCancelCause(ctx)
	var failures [2]error
	var watchers sync.WaitGroup
	// Steam's failure is in BepInEx's log only where that mirrors Unity's.
	for i, log := range []*logs.Follower{b.log, b.unity} {
		watchers.Go(func() {
			if failures[i] = log.Doomed(ctx, m.Client != nil); failures[i] != nil {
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
func (m *Member) awaitPlugin(ctx, life context.Context, b *Boot, loaderDeadline time.Time) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(life, func() { cancel(context.Cause(life)) })()
	if err := m.awaitLoader(ctx, b, loaderDeadline); err != nil {
		return err
	}
	_, err := b.log.Listening(ctx, m.Client != nil)
	if fault.Is(err, fault.Timeout) {
		return fault.New(fault.Timeout, "%s: ValheimCLI has not said that it listens, and the log ends:%s", fault.From(err).Message, indent(b.log.Tail(5)))
	}
	return err
}

// awaitLoader waits in slices, because a crash of the preloader leaves only a
// file of its own, and the game goes on.
func (m *Member) awaitLoader(ctx context.Context, b *Boot, deadline time.Time) error {
	for limit := time.Until(deadline).Round(time.Second); ; {
		slice, stop := context.WithTimeout(ctx, 250*time.Millisecond)
		_, err := b.log.Wait(slice, b.log.Start(), func(logs.Line) bool { return true })
		stop()
		switch crash := m.preloaderLog(b); {
		case err == nil:
			return nil
		case crash != "":
			return m.preloaderCrashed(fault.Refused, b, crash)
		case ctx.Err() != nil && !fault.Is(fault.Ended(ctx), fault.Timeout):
			return fault.Ended(ctx)
		case time.Now().After(deadline):
			return fault.New(fault.Refused, "the %s runs without BepInEx: the loader wrote no log line within %v s", m.Name(), limit.Seconds()).
				WithFix("check Doorstop and BepInEx in %s, or %s", m.loader(), install.GetLoader)
		case ctx.Err() != nil:
			return fault.Ended(ctx)
		}
	}
}
