package console

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/game/wire"
)

// stateLog is what the subscription has shown. Its epoch counts the changes.
type stateLog struct {
	now     string
	epoch   int
	seen    map[string]int // the epoch at which each state last began
	changed chan struct{}  // closed at the next change
}

func (a *Actor) subscribe(ctx context.Context) error {
	conn, err := a.pool.Dial(ctx)
	if err != nil {
		return err
	}
	state, err := conn.Subscribe(ctx)
	if err != nil {
		conn.Close()
		return fault.At("the "+a.opts.Name+" at "+a.opts.Address, err)
	}
	a.states = stateLog{seen: map[string]int{}, changed: make(chan struct{})}
	a.noteState(state)
	a.done.Go(func() {
		defer conn.Close()
		for {
			state, err := conn.NextState(a.life)
			if err != nil {
				a.awaitExit()
				a.end(fault.New(fault.Exited, "the %s at %s closed its connection: the game has quit, or ValheimCLI was unloaded", a.opts.Name, a.opts.Address))
				return
			}
			a.noteState(state)
		}
	})
	return nil
}

// awaitExit gives an owned process the moment that it needs, after its sockets
// have closed, to end and say how.
func (a *Actor) awaitExit() {
	if a.opts.Owned {
		select {
		case <-a.life.Done():
		case <-time.After(5 * time.Second):
		}
	}
}

func (a *Actor) noteState(state string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	s := &a.states
	s.now = state
	s.epoch++
	if slices.Contains(wire.States, state) {
		s.seen[state] = s.epoch
	}
	close(s.changed)
	s.changed = make(chan struct{})
}

// Pushed is the last state that the game pushed, and a channel that closes at
// the next. It proves no pins, so it is for showing and waking only.
func (a *Actor) Pushed() (state string, changed <-chan struct{}) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.states.now, a.states.changed
}

func (a *Actor) epoch() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.states.epoch
}

// State is the game's state, once the pins have been proven.
func (a *Actor) State(ctx context.Context) (string, error) {
	if err := a.Check(ctx); err != nil {
		return "", err
	}
	// A push may still be on its way; STATUS is as new as the check.
	status, err := a.Status(ctx)
	return status["state"], err
}

// AwaitState blocks until the game is in the state or passes through it. It
// checks no pins, so a boot can use it.
func (a *Actor) AwaitState(ctx context.Context, name string) error {
	ctx, release := a.Bind(ctx)
	defer release()
	for began := a.epoch(); ; {
		a.mu.Lock()
		s := a.states
		seen := maps.Clone(s.seen)
		a.mu.Unlock()
		if s.now == name || seen[name] > began {
			return nil
		}
		select {
		case <-s.changed:
		case <-ctx.Done():
			return a.explain(a.Ended(ctx), "it is "+s.now, frozenAfter)
		}
	}
}

// WaitState is AwaitState for a script. Waiting for the menu says that the
// client is meant to lose its world, as when a mod kicks it.
func (a *Actor) WaitState(ctx context.Context, name string, limit time.Duration) error {
	if !slices.Contains(wire.States, name) {
		return fault.New(fault.Invalid, "%q is not a state", name).WithFix("%s", fault.Suggest(name, wire.States))
	}
	if err := a.Err(); err != nil {
		return err
	}
	waiting, cancel := Within(ctx, limit, "the %s did not reach %s", a.opts.Name, name)
	defer cancel()
	if err := a.AwaitState(waiting, name); err != nil {
		return err
	}
	if name == wire.MainMenu {
		a.MayLeave()
	}
	return a.Check(ctx)
}

// Status reads STATUS on a connection of its own, which answers while the game
// thread is busy or frozen.
func (a *Actor) Status(ctx context.Context) (wire.Fields, error) {
	ctx, release := a.Bind(ctx)
	defer release()
	a.mu.Lock()
	conn := a.status
	a.status = nil
	a.mu.Unlock()
	var err error
	if conn == nil {
		if conn, err = a.pool.Dial(ctx); err != nil {
			return nil, a.fail(err)
		}
	}
	status, err := conn.Status(ctx)
	a.mu.Lock()
	if err == nil && a.status == nil && a.life.Err() == nil {
		a.status, conn = conn, nil
	}
	a.mu.Unlock()
	if conn != nil {
		conn.Close()
	}
	return status, a.fail(err)
}

// frozenAfter is the age of the last frame at which the game counts as frozen.
const frozenAfter = 2 * time.Second

// IdleFor is the age of the last frame, in a STATUS.
func IdleFor(status wire.Fields) time.Duration {
	ms, _ := status.Number("mainThreadIdleMs")
	return time.Duration(ms) * time.Millisecond
}

// Frozen reports whether a wait has failed because the game drew no frame, and no command has been answered since.
func (a *Actor) Frozen() bool { return a.frozen.Load() }

// frozenKey is the field of an error that says for how many seconds the game had drawn no frame.
const frozenKey = "frozen"

// explain adds to a timeout what the wait last saw, and whether the game has
// drawn no frame for at least the given time.
func (a *Actor) explain(err error, last string, frozen time.Duration) error {
	if !fault.Is(err, fault.Timeout, fault.UnknownOutcome) {
		return err
	}
	e := *fault.From(err)
	if last != "" {
		e.Message += ": " + last
	}
	if status, err := a.Status(context.Background()); err == nil && IdleFor(status) >= frozen && e.Data[frozenKey] == nil {
		a.frozen.Store(true)
		e = *e.WithData(frozenKey, IdleFor(status).Seconds())
		e.Message += fmt.Sprintf("; the game thread has been frozen for %.1f s", IdleFor(status).Seconds())
		if busy := status["busy"]; busy != "" && busy != "none" {
			e.Message += " (busy: " + busy + ")"
		}
	}
	return &e
}
