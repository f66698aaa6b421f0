package session

import (
	"cmp"
	"context"
	"errors"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
	"vtlua/host/game/placement"
	"vtlua/host/game/world"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
)

// Arrive has via teleport the client's player, and writes the evidence of the
// landing. A nil via is the server that the client joined, or else the client.
func (g *Game) Arrive(ctx context.Context, via *Game, point placement.Point, opts placement.Options) (*placement.Arrival, error) {
	player, server, err := g.movedBy(via)
	if err != nil {
		return nil, err
	}
	arrival, err := player.Arrive(ctx, server, point, opts)
	if err != nil {
		return nil, err
	}
	return arrival, errors.Join(g.keep(ctx, "arrival", arrival.Support), g.keep(ctx, "teleport-trace", arrival.Timing))
}

// CycleZone unloads and reloads the point's zone, with via as for Arrive, and
// writes the evidence whatever the outcome.
func (g *Game) CycleZone(ctx context.Context, via *Game, point placement.Point, limit time.Duration, othersStay bool) (*placement.Cycle, error) {
	player, server, err := g.movedBy(via)
	if err != nil {
		return nil, err
	}
	for _, other := range g.session.Clients() {
		if c, closed := other.Console(); !othersStay && !g.Spec.IsServer() && other != g && closed == nil && c.World() != "" {
			if err := placement.RequireAway(ctx, c, point); err != nil {
				return nil, err
			}
		}
	}
	cycle, err := player.ZoneCycle(ctx, server, g.Sites, point, limit)
	if unwritten := g.keep(ctx, "zone-cycle", cycle); unwritten != nil {
		return nil, errors.Join(err, unwritten)
	}
	return cycle, err
}

// Peer is the number under which the client's server lists it now.
func (g *Game) Peer(ctx context.Context) (int, error) {
	player, server, err := g.movedBy(nil)
	if err != nil {
		return 0, err
	}
	if server == nil || !g.InWorld() {
		return 0, fault.New(fault.Refused, "the %s has joined no server or host of this run", g.Title())
	}
	return player.Peer(ctx, server, "peer_of")
}

func (g *Game) movedBy(via *Game) (*placement.Player, *console.Actor, error) {
	client, err := g.running()
	if err != nil {
		return nil, nil, err
	}
	if via == nil {
		via = g.Joined
	}
	if via == nil {
		return client.player, nil, nil
	}
	server, err := via.running()
	if err != nil {
		return nil, nil, err
	}
	return client.player, server.console, nil
}

func (g *Game) keep(ctx context.Context, name string, value any) error {
	_, err := run.In(ctx).WriteJSON(g.named("%s-")+name, true, value)
	return err
}

// Screenshot saves the client's screen into the evidence, and returns its path.
func (g *Game) Screenshot(ctx context.Context, name string) (string, error) {
	report := run.In(ctx).Report
	c, err := g.Transit()
	// On a full disk the game would fail without a word, and the wait run its course.
	if err := cmp.Or(err, report.Err()); err != nil {
		return "", err
	}
	ctx, cancel := console.Within(ctx, 30*time.Second, "the client wrote no screenshot")
	defer cancel()
	path := report.Reserve(evidence.Name(name) + ".png")
	there, fetch := path, func(context.Context) error { return nil }
	if b, closed := g.running(); closed == nil && b.process != nil {
		there, fetch = b.process.Output(path)
	}
	if err := world.Screenshot(ctx, c.Actor, path, there, fetch); err != nil {
		return "", err
	}
	return path, report.Attach(evidence.Attachment{Kind: evidence.Screenshot, Site: name, WorldUID: c.Actor.World(), File: path})
}

// WorldScope is the game among the running ones of its session.
func (g *Game) WorldScope() (scope world.Scope, err error) {
	if scope.Actor, err = g.Console(); err != nil {
		return scope, err
	}
	seen := map[*Game]bool{nil: true, g: true}
	for _, other := range append([]*Game{g.Joined}, g.session.Games...) {
		if seen[other] {
			continue
		}
		seen[other] = true
		if c, closed := other.Console(); closed == nil {
			if scope.Others = append(scope.Others, c); other == g.Joined {
				scope.Server = c
			}
		}
	}
	return scope, nil
}
