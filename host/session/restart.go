package session

import (
	"context"

	"vtlua/host/base/fault"
)

func (m *Member) mayRestart() error {
	b, err := m.Boot()
	switch {
	case err != nil:
		return err
	case !m.owned():
		return fault.New(fault.Refused, "the %s is attached, and vtlua never stops a game that it did not start", m.Name()).WithFix("use an owned session")
	case b.Actor.Err() != nil:
		return b.Actor.Err()
	}
	return m.session.games.Run.MayOpen()
}

// Restart stops an owned game, which saves as it quits, and starts a new process.
func (m *Member) Restart(ctx context.Context) error {
	if err := m.mayRestart(); err != nil {
		return err
	}
	if err := m.lastCheck(ctx); err != nil {
		return err
	}
	m.life.Lock()
	old := m.boot
	err := m.stop(m.session.games.Run.CleanupContext())
	m.life.Unlock()
	if err != nil {
		return err
	}
	// A game that crashed or drifted as it was being stopped ends the test here.
	if err := old.Actor.Err(); fault.Fatal(err) {
		return err
	}
	if err = m.start(ctx, ctx); err != nil {
		_ = m.Close(m.session.games.Run.CleanupContext()) // its steps hold the errors
	}
	return err
}

// Restart saves the world and serves it from a new process: a host that only
// left to its menu would keep the mod's static memory.
func (s *Session) Restart(ctx context.Context) error {
	host := s.Host()
	if host == nil && !s.Client.owned() {
		host = s.Client // which refuses, and says why
	} else if host == nil {
		return fault.New(fault.Refused, "the session has no server to restart")
	}
	if err := host.mayRestart(); err != nil {
		return err
	}
	if _, err := host.Save(ctx); err != nil {
		return err
	}
	inWorld := s.Client != nil && s.Client.InWorld()
	if inWorld && host != s.Client {
		if err := s.Client.Leave(ctx); err != nil {
			return err
		}
	}
	if err := host.Restart(ctx); err != nil || !inWorld {
		return err
	}
	return s.Enter(ctx)
}

// Rejoin takes the client out to its menu and back in.
func (s *Session) Rejoin(ctx context.Context) error {
	if s.Client == nil {
		return fault.New(fault.Refused, "the session has no client to rejoin")
	}
	if p := s.Client.Client; p.HostWorld == nil && !p.Joins() {
		return fault.New(fault.Refused, "no plan says how the client would get back into a world, so it does not leave").WithFix("use the game's own menu")
	}
	if s.Client.InWorld() {
		if err := s.Client.Leave(ctx); err != nil {
			return err
		}
	}
	return s.Enter(ctx)
}
