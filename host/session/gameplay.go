package session

import (
	"context"

	"vtlua/bridge"
	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/game/console"
	"vtlua/host/game/placement"
	"vtlua/host/game/reading"
	"vtlua/host/game/world"
	"vtlua/host/session/computer"
	"vtlua/stdlib/gameplay"
)

// PermitCall refuses one of gameplay.Calls before it has changed anything.
func (g *Game) PermitCall(ctx context.Context, name string) error {
	b, err := g.running()
	if err != nil {
		return err
	}
	call := gameplay.Calls[name]
	if call.Client {
		err = reading.Client(b.console, name)
	}
	if err == nil && call.Acts && console.Polling(ctx) {
		err = fault.New(fault.Refused, "%s changes the game, so vt.eventually must not repeat it", name).WithFix("do it once, before vt.eventually")
	}
	if err == nil && call.Acts {
		err = b.console.RequireCheats(name)
	}
	if err != nil {
		return err
	}
	if !b.compared {
		b.breaks = gameplayBreaks(ctx, g.computer, g.Spec)
		b.compared = ctx.Err() == nil
	}
	return gameplay.Disabled(b.breaks, name)
}

// gameplayBreaks finds none in a game whose files are not at hand.
func gameplayBreaks(ctx context.Context, on computer.Computer, g *spec.Game) []gameplay.Break {
	if _, here := on.(*computer.Local); !here || g.Install.Source == "" || !g.WantsBridge() {
		return nil
	}
	return gameplay.Check(ctx, string(g.Install.Source))
}

// HasBridge reports whether the game's pins hold the bridge.
func (g *Game) HasBridge() bool {
	pin := g.Facts.Pins.Get(bridge.GUID)
	return pin != "" && pin != spec.Absent
}

// World gives the game that holds g's world, as far as the run knows, and the clients in that world, a host among them.
func (g *Game) World() (holder *Game, clients []*Game) {
	if holder = g; g.Joined != nil && g.InWorld() {
		holder = g.Joined
	}
	for _, other := range g.session.all.List() {
		if (other == holder || other.Joined == holder) && !other.Spec.IsServer() && other.InWorld() {
			clients = append(clients, other)
		}
	}
	return holder, clients
}

// Loader is a client in g's world that has loaded the ground at a point: g itself, if it can be.
func (g *Game) Loader(ctx context.Context, at placement.Point) (*Game, error) {
	_, clients := g.World()
	if !g.Spec.IsServer() {
		clients = append([]*Game{g}, clients...)
	}
	for _, client := range clients {
		c, err := client.Console()
		if err == nil {
			_, err = placement.Ground(ctx, c, at)
		}
		if !fault.Is(err, fault.Incomplete) {
			return client, err
		}
	}
	return nil, fault.New(fault.Refused, "level, items and frozen need a client that has loaded %v", at).
		WithFix("move a player there first").WithData("code", "not_loaded")
}

// FindSite is the next site of g's world. Unless the options say where, it is near the player, who can then be moved there at once.
func (g *Game) FindSite(ctx context.Context, opts placement.SiteOptions) (site placement.Point, err error) {
	scope, err := g.WorldScope()
	if err == nil && opts.Near == nil {
		opts.Player, err = g.playerPosition(ctx)
	}
	if err != nil {
		return site, err
	}
	return world.FindSite(ctx, scope, g.Sites, opts)
}

// Move sets the player down with put. For a site that find_site had to take from farther away it falls back on the
// game's teleport, or a test would fail for the number of tests before it.
func (g *Game) Move(ctx context.Context, to placement.Point, put func(x, y, z float64) error) (placement.Support, error) {
	player, err := g.Player()
	if err != nil {
		return placement.Support{}, err
	}
	support, err := player.Move(ctx, to, put)
	if e := fault.From(err); e == nil || e.Data["code"] != "not_loaded" || !g.Sites.Gave(to) {
		return support, err
	}
	arrival, err := g.Arrive(ctx, g, to, placement.Defaults())
	if err != nil {
		return support, err
	}
	return arrival.Support, nil
}

// playerPosition is where the game's player stands, or for a server that of its first client. It is nil without one.
func (g *Game) playerPosition(ctx context.Context) (*placement.Point, error) {
	client := g
	if _, clients := g.World(); g.Spec.IsServer() && len(clients) == 0 {
		return nil, nil
	} else if g.Spec.IsServer() {
		client = clients[0]
	}
	c, err := client.Console()
	if err != nil {
		return nil, err
	}
	at, err := placement.ReadSupport(ctx, c)
	if fault.Is(err, fault.Incomplete) {
		return nil, nil
	}
	return &placement.Point{X: at.X, Z: at.Z}, err
}
