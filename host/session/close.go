package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/game/wire"
	"vtlua/host/run/evidence"
	"vtlua/host/stage"
)

// Close stops an owned game or detaches from an attached one, and undoes all
// that was staged for it. Each part is a Cleanup step, and runs whatever became
// of the one before.
func (m *Member) Close(ctx context.Context) error {
	m.life.Lock()
	defer m.life.Unlock()
	if m.closed {
		return nil
	}
	m.closed = true
	g := m.session.games
	defer g.Run.Hold()()
	defer func() { // not before, so that the run's end waits for this
		g.mu.Lock()
		defer g.mu.Unlock()
		g.members = slices.DeleteFunc(g.members, func(other *Member) bool { return other == m })
	}()

	mayStillHost := m.hosted != nil && !m.owned() && m.boot != nil && m.boot.ready.Load() && (g.Run.Abandoned() || !m.boot.atMenu(ctx))
	problems := []error{m.stop(ctx)}
	if m.effects == nil {
		return errors.Join(problems...)
	}
	if mayStillHost {
		m.hosted.Leave()
		m.report().Provenance("hostWorldLeftInPlace", m.hosted.Name)
	} else if m.hosted != nil {
		problems = append(problems, m.undo(ctx, "move the hosted world from the client's local worlds into the evidence", m.hosted.Effect,
			func(o stage.Outcome, _ error) { m.report().Provenance("hostWorldEvidence", o.Kept) }))
	}
	// Windows deletes no link to a file that runs, so profiles of one install go with the last of their games.
	if heir := m.twin(); heir != nil {
		if m.character != nil {
			problems = append(problems, m.undo(ctx, "put the client's character back", m.character.Effect, func(stage.Outcome, error) {}))
		}
		g.mu.Lock()
		defer g.mu.Unlock()
		heir.inherited = append(append(heir.inherited, m), m.inherited...)
		return errors.Join(problems...)
	}
	g.mu.Lock()
	all := append([]*Member{m}, m.inherited...)
	g.mu.Unlock()
	for _, closed := range all {
		problems = append(problems, closed.retire(ctx))
	}
	return errors.Join(problems...)
}

// twin is another open game with a profile of the same install, or nil.
func (m *Member) twin() *Member {
	for _, other := range m.session.games.Members() {
		if other != m && m.Staged != nil && other.Staged != nil && other.game.Dir == m.game.Dir {
			return other
		}
	}
	return nil
}

// retire removes the profile, and undoes the rest.
func (m *Member) retire(ctx context.Context) error {
	var problems []error
	if m.Staged != nil {
		problems = append(problems, m.undo(ctx, "remove the disposable install", m.Staged.Effect, func(o stage.Outcome, err error) {
			state := "removed"
			if exists(m.Staged.Dir) && err != nil {
				state = "kept, removal refused: " + fault.From(err).Message
			}
			m.report().Provenance("disposableInstall", state)
			m.report().Provenance(m.Name()+"SourceInstall", string(o.Source))
		}))
	} else if m.owned() && m.Client != nil && m.Client.InPlace {
		m.report().Provenance("clientSourceInstall", string(stage.NotApplicable))
	}
	return errors.Join(append(problems, m.cleanup("put back the user's files that the "+m.Name()+" touched", func() error { return m.effects.Undo(ctx) }))...)
}

func (m *Member) cleanup(name string, body func() error) error {
	return m.session.games.Run.Step(evidence.Cleanup, name, m.session.options(m.role()), body)
}

func (m *Member) undo(ctx context.Context, name string, effect *stage.Effect, record func(stage.Outcome, error)) error {
	return m.cleanup(name, func() error {
		outcome, err := effect.Undo(ctx)
		record(outcome, err)
		for _, note := range outcome.Notes {
			m.report().Print(note + "\n")
		}
		return err
	})
}

// CloseNow is Close for a script, whose deadline must not cut a teardown short.
func (m *Member) CloseNow(ctx context.Context) error {
	if m.session.games.Run.Polling() {
		return fault.New(fault.Refused, "vt.eventually must not close a game")
	}
	return cmp.Or(m.lastCheck(ctx), m.Close(m.session.games.Run.CleanupContext()))
}

// lastCheck proves the pins of a game that a script is about to stop, and which
// the check at the end of the test will therefore not see.
func (m *Member) lastCheck(ctx context.Context) error {
	b, closed := m.Boot()
	if closed != nil || b.broken.Load() || b.Actor.Err() != nil {
		return nil //nolint:nilerr // the run has those errors already
	}
	if server := cmp.Or(m.Joined, m.session.Server); server != nil && server.Process().Closed {
		b.Actor.MayLeave()
	}
	return b.Actor.Check(ctx)
}

// atMenu allows for the menu's push, which may follow the reply to a logout.
func (b *Boot) atMenu(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	return b.Actor.World() == "" && b.Actor.AwaitState(ctx, wire.MainMenu) == nil
}
