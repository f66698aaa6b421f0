package session

import (
	"context"
	"slices"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/formats/logs"
	"vtlua/host/game/placement"
	"vtlua/host/game/transit"
)

// Transit is the running client, for entering and leaving worlds.
func (g *Game) Transit() (transit.Client, error) {
	b, err := g.running()
	if err != nil {
		return transit.Client{}, err
	}
	if g.Spec.IsServer() {
		return transit.Client{}, fault.New(fault.Refused, "this needs a client, and a dedicated server has no player").WithFix("pass the client").AsMistake()
	}
	return transit.Client{Actor: b.console, Player: b.player, Plan: g.Spec}, nil
}

// JoinOptions name the world by its Server or else by its UID.
type JoinOptions struct {
	Server  *Game
	UID     string
	Protect bool
	Refused string // the status with which the join must fail
}

// Join joins by address, crossplay or host identity, as the plan says.
func (g *Game) Join(ctx context.Context, o JoinOptions) error {
	c, err := g.Transit()
	if err != nil {
		return err
	}
	target, err := g.Target(ctx, o)
	if err != nil {
		return err
	}
	var refusal logs.Refusal
	for _, game := range []*Game{g, o.Server} {
		if game != nil {
			if b, closed := game.running(); closed == nil {
				refusal.Watch(game.Title(), b.log, b.unityLog())
			}
		}
	}
	if o.Refused != "" {
		return refusal.Explain(ctx, g.loadWorld(ctx, o.Server, func(ctx context.Context) error { return c.JoinRefused(ctx, target, o.Refused) }))
	}
	if g.Joined = o.Server; o.Server != nil {
		g.Sites = o.Server.Sites
	}
	return refusal.Explain(ctx, g.loadWorld(ctx, o.Server, func(ctx context.Context) error { return c.Join(ctx, target, o.Protect) }))
}

// Target finds the way to the world, once its server takes players.
func (g *Game) Target(ctx context.Context, o JoinOptions) (t transit.Target, err error) {
	p := g.Spec
	switch {
	case !p.Joins():
		return t, fault.New(fault.Refused, "the client's plan names no server to join").WithFix("set join, crossplay or joins_host in the plan")
	case o.Server == nil && p.Join == "":
		return t, fault.New(fault.Refused, "only the server itself knows its lobby or its identity").WithFix("pass the server instead of its world's UID")
	case o.Server == nil:
		t = transit.Target{UID: o.UID, Address: p.Join}
		for _, other := range g.session.all.List() {
			if b, closed := other.running(); closed == nil && other.Spec.IsServer() && b.console.World() == o.UID {
				t.Password = b.console.Password()
			}
		}
		return t, spec.CheckUID(o.UID)
	}
	o.Server.asked.Lock()
	defer o.Server.asked.Unlock()
	server, err := o.Server.running()
	if err != nil {
		return t, err
	}
	limit := spec.Seconds(p.JoinSeconds)
	t.Password = server.console.Password()
	switch t.UID = server.console.World(); {
	case t.UID == "" || o.Server == g:
		err = fault.New(fault.Refused, "the %s serves no world to join", o.Server.Title())
	case p.JoinsHost:
		t.Host, err = transit.HostID(ctx, server.console)
	case p.Crossplay:
		t.Lobby, err = transit.Lobby(ctx, server.console, server.unityLog(), limit)
	default:
		t.Address, err = p.Join, o.Server.AwaitPlayers(ctx, limit)
	}
	return t, err
}

// AwaitPlayers waits until the game's world can be joined.
func (g *Game) AwaitPlayers(ctx context.Context, limit time.Duration) error {
	b, err := g.running()
	if err != nil {
		return err
	}
	return transit.AwaitServer(ctx, b.console, limit, g.generating(ctx))
}

// Enter hosts the plan's world or else joins the server's, and ends the intro.
func (g *Game) Enter(ctx context.Context, server *Game, protect bool) error {
	c, err := g.Transit()
	if err != nil {
		return err
	}
	if g.Spec.HostWorld != nil {
		err = g.Host(ctx, protect)
	} else {
		err = g.Join(ctx, JoinOptions{Server: server, Protect: protect})
	}
	if err != nil {
		return err
	}
	return g.loadWorld(ctx, nil, func(ctx context.Context) error { // the player spawns anew
		_, err := c.Player.SkipIntro(ctx, placement.IntroTime)
		return err
	})
}

// Host starts the world that was placed for the client.
func (g *Game) Host(ctx context.Context, protect bool) error {
	c, err := g.Transit()
	if err != nil {
		return err
	}
	if g.Spec.HostWorld == nil {
		return fault.New(fault.Refused, "the client's plan names no world to host").WithFix("set host_world in the plan")
	}
	g.Joined = nil
	return g.loadWorld(ctx, nil, func(ctx context.Context) error {
		return c.Host(ctx, g.Facts.World.Name, g.Facts.World.UID, protect, g.generating(ctx))
	})
}

// Leave takes the client to its menu.
func (g *Game) Leave(ctx context.Context) error {
	c, err := g.Transit()
	if err != nil {
		return err
	}
	if guests := g.guests(); len(guests) > 0 {
		return fault.New(fault.Refused, "the %s hosts the world, and would throw out the %s", g.Title(), guests[0].Title()).
			WithFix("have the others leave first; game:rejoin() takes them out and back in")
	}
	return c.Leave(ctx)
}

// guests are the session's other clients that are in the game's world.
func (g *Game) guests() []*Game {
	return slices.DeleteFunc(g.session.Clients(), func(other *Game) bool { return other.Joined != g || !other.InWorld() })
}

// Save is a confirmed save of the world that the game serves or hosts.
func (g *Game) Save(ctx context.Context) (transit.Saved, error) {
	b, err := g.running()
	if err != nil {
		return transit.Saved{}, err
	}
	limit := spec.NewHostWorld().SaveSeconds
	if g.Spec.HostWorld != nil {
		limit = g.Spec.HostWorld.SaveSeconds
	}
	return transit.Save(ctx, b.console, limit)
}
