// Package session stages, starts, enters and closes the games of a spec, and
// checks them around each test. The files and processes are package computer's,
// and the commands are those of the packages in game.
package session

import (
	"context"
	"slices"
	"sync"
	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/game/console"
	"vtlua/host/machine"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/host/session/computer"
	"vtlua/host/session/gamelog"
	"vtlua/host/session/remote"
)

// Games holds the open games of one run. Its methods are for the script's
// goroutine; only the run's cleanup may come from another.
type Games struct {
	Inputs   Inputs
	Expected gamelog.Expected

	computers computers

	mu       sync.Mutex
	open     []*Game
	given    []Given
	numbered *evidence.Report // the report in which boots counts the servers' boots
	boots    int
}

// Given is what one game was staged with.
type Given struct {
	Session *spec.Session
	Game    *spec.Game
	computer.Facts
}

// New makes sure that whatever is open closes when the run ends.
func New(r *run.Run) *Games {
	games := &Games{computers: computers{machine: func() (*machine.Machine, error) { return r.Machine() }, stager: r.StagerOn, claim: r.Claim, inPlace: r.InPlace,
		hosts: remote.Hosts{Staging: true, InPlace: r.InPlace}}}
	r.Defer(games.computers.hosts.Close)
	r.Defer(func(ctx context.Context) { games.CloseAll(ctx, nil) })
	return games
}

// List is the games that are not closed, the oldest first.
func (games *Games) List() []*Game {
	games.mu.Lock()
	defer games.mu.Unlock()
	return slices.Clone(games.open)
}

// Given lists what the games of the latest Nest were staged with, the oldest first.
func (games *Games) Given() []Given { return games.given }

// CloseAll closes every game but those of keep, which may be nil.
func (games *Games) CloseAll(ctx context.Context, keep *Session) {
	// A client that outlived its server would log the loss as an error.
	for _, holders := range []bool{false, true} {
		for _, g := range slices.Backward(games.List()) {
			if g.session != keep && g.Spec.HoldsWorld() == holders {
				_ = g.close(ctx) // its steps hold the errors
			}
		}
	}
}

// Nest runs body as a run within the run, with a report of its own in a
// sub-folder. It shares no game or log expectation with what follows.
func (games *Games) Nest(ctx context.Context, folder, name string, body func(context.Context) error) (*evidence.Result, error) {
	if err := mayOpen(ctx); err != nil {
		return nil, err
	}
	if len(games.List()) > 0 {
		return nil, Refusal(fault.New(fault.Refused, "another game of this run is open, and %s needs the machine to itself", name).WithFix("close that game first"))
	}
	ctx, scope, err := run.Nest(ctx, folder, name)
	if err != nil {
		return nil, err
	}
	expected := len(games.Expected)
	games.given = nil
	err = body(ctx)
	games.CloseAll(ctx, nil)
	games.Expected = games.Expected[:expected]
	return scope.Finish(err), nil
}

func mayOpen(ctx context.Context) error {
	if console.Polling(ctx) {
		return fault.New(fault.Refused, "vt.eventually must not start a game, since it would repeat that")
	}
	return run.In(ctx).Run.MayOpen()
}

// serverBoot numbers the servers' boots in a report.
func (games *Games) serverBoot(report *evidence.Report) int {
	games.mu.Lock()
	defer games.mu.Unlock()
	if report != games.numbered {
		games.numbered, games.boots = report, 0
	}
	games.boots++
	return games.boots
}
