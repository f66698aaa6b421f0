package session

import (
	"cmp"
	"context"
	"slices"
	"vtlua/host/base/fault"
	"vtlua/host/run"
)

func (g *Game) mayRestart(ctx context.Context) error {
	c, err := g.Console()
	switch {
	case err != nil:
		return err
	case !g.Spec.Owned():
		return fault.New(fault.Refused, "the %s is attached, and vtlua never stops a game that it did not start", g.Title()).WithFix("use an owned session")
	}
	return cmp.Or(c.Err(), mayOpen(ctx))
}

// Restart stops an owned game, which saves as it quits, and starts a new process.
func (g *Game) Restart(ctx context.Context) error {
	if err := g.mayRestart(ctx); err != nil {
		return err
	}
	if err := g.lastCheck(ctx); err != nil {
		return err
	}
	g.life.Lock()
	old := g.boot
	err := g.stop(run.In(ctx).Cleanup())
	g.life.Unlock()
	if err != nil {
		return err
	}
	// A game that crashed or drifted as it was being stopped ends the test here.
	if err := old.console.Err(); fault.Fatal(err) {
		return err
	}
	if err = g.start(ctx, ctx); err != nil {
		_ = g.close(ctx) // its steps hold the errors
	}
	return err
}

// Restart saves the world and serves it from a new process: a host that only
// left to its menu would keep the mod's static memory.
func (s *Session) Restart(ctx context.Context) error {
	holder := s.Holder()
	if holder == nil && s.Games[0].Spec.Owned() {
		return fault.New(fault.Refused, "the session has no server to restart")
	}
	if err := cmp.Or(holder, s.Games[0]).mayRestart(ctx); err != nil {
		return err
	}
	if _, err := holder.Save(ctx); err != nil {
		return err
	}
	players := slices.DeleteFunc(s.Clients(), func(g *Game) bool { return !g.InWorld() })
	for _, g := range players {
		if g != holder {
			if err := g.Leave(ctx); err != nil {
				return err
			}
		}
	}
	if err := holder.Restart(ctx); err != nil {
		return err
	}
	return s.enterAll(ctx, players)
}

// Rejoin takes a client, by default the first, out to its menu and back in. The
// others stay, unless it is their host.
func (s *Session) Rejoin(ctx context.Context, g *Game) error {
	clients := s.Clients()
	switch {
	case g == nil && len(clients) == 0:
		return fault.New(fault.Refused, "the session has no client to rejoin")
	case g == nil:
		g = clients[0]
	case !slices.Contains(clients, g):
		return fault.New(fault.Invalid, "the %s is no client of this session", g.Title()).WithFix("pass one of game.clients")
	}
	if g.Spec.HostWorld == nil && !g.Spec.Joins() {
		return fault.New(fault.Refused, "no plan says how the client would get back into a world, so it does not leave").WithFix("use the game's own menu")
	}
	players := append([]*Game{g}, g.guests()...)
	for _, player := range slices.Backward(players) {
		if player.InWorld() {
			if err := player.Leave(ctx); err != nil {
				return err
			}
		}
	}
	return s.enterAll(ctx, players)
}
