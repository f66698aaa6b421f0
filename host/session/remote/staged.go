package remote

import (
	"context"
	"errors"
	"net"

	"vtlua/host/config/spec"
	"vtlua/host/session/computer"
	"vtlua/host/session/remote/link"
	"vtlua/host/stage"
)

// staged is a game's share of a host.
type staged struct {
	*agentEnd
	computer *Computer
	id       int
	spec     *spec.Game
	facts    computer.Facts
	evidence move
	givenUp  bool // its stop has failed with the lost link, after which the agent undoes the rest
}

func (s *staged) Facts() computer.Facts { return s.facts }

func (s *staged) Verify() error {
	_, err := ask(context.Background(), s.connection, verifyCall, s.id)
	return err
}

func (s *staged) SetAdmins(entries []string) error {
	_, err := ask(context.Background(), s.connection, adminsCall, admins{s.id, entries})
	return err
}

func (s *staged) Holds(path string) (bool, error) {
	return ask(context.Background(), s.connection, knowsCall, question{ID: s.id, Path: path})
}

func (s *staged) IsStanding(path string) bool {
	is, _ := knowsCall.Do(context.Background(), s.link, question{s.id, path, true}) // the next command meets any error again
	return is
}

func (s *staged) Console(ctx context.Context) (net.Conn, error) {
	_, conn, err := consoleCall.Open(ctx, s.link, s.id)
	return conn, s.local(err)
}

func (s *staged) Remove(stillHosted bool) (undos []computer.Undo) {
	if s.givenUp {
		return nil
	}
	parts, err := ask(context.Background(), s.connection, removeCall, removal{s.id, stillHosted})
	if err != nil {
		return []computer.Undo{{Part: computer.UserFiles, Game: s.spec, Do: func(context.Context) (stage.Outcome, error) { return stage.Outcome{}, err }}}
	}
	s.holding.Lock()
	defer s.holding.Unlock()
	s.closed = append(s.closed, s.evidence)
	for _, p := range parts {
		undos = append(undos, computer.Undo{Part: p.Part, Game: s.games[p.Of].spec, Do: func(ctx context.Context) (stage.Outcome, error) { return s.undo(ctx, p.Undo) }})
	}
	return undos
}

func (s *staged) undo(ctx context.Context, n int) (stage.Outcome, error) {
	outcome, err := undoCall.Do(ctx, s.link, n)
	if err == nil { // else the game may still be writing there
		err = s.collectClosed()
	}
	if errors.Is(err, link.ErrLost) {
		return stage.Outcome{Source: stage.Unknown, Remains: true}, s.lost()
	}
	outcome.Kept = s.path(outcome.Kept)
	for i, note := range outcome.Notes {
		outcome.Notes[i] = "on " + s.host.Name + ", " + s.text(note)
	}
	return outcome, s.local(err)
}
