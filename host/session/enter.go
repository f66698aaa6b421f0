package session

import (
	"context"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/config/plan"
	"vtlua/host/formats/logs"
	"vtlua/host/game/placement"
	"vtlua/host/game/transit"
)

// Transit is the running client, for entering and leaving worlds.
func (m *Member) Transit() (transit.Client, error) {
	b, err := m.Boot()
	if err != nil {
		return transit.Client{}, err
	}
	if m.Client == nil {
		return transit.Client{}, fault.New(fault.Refused, "this needs a client, and a dedicated server has no player").WithFix("pass the client")
	}
	return transit.Client{Actor: b.Actor, Player: b.Player, Plan: m.Client}, nil
}

// JoinOptions name the world by its Server or else by its UID.
type JoinOptions struct {
	Server  *Member
	UID     string
	Protect bool
	Refused string // the status with which the join must fail
}

// Join joins by address, crossplay or host identity, as the plan says.
func (m *Member) Join(ctx context.Context, o JoinOptions) error {
	c, err := m.Transit()
	if err != nil {
		return err
	}
	target, err := m.Target(ctx, o)
	if err != nil {
		return err
	}
	var refusal logs.Refusal
	for _, game := range []*Member{m, o.Server} {
		if game != nil {
			if b, closed := game.Boot(); closed == nil {
				refusal.Watch(game.Name(), b.log, b.unity)
			}
		}
	}
	if o.Refused != "" {
		return refusal.Explain(ctx, c.JoinRefused(ctx, target, o.Refused))
	}
	if m.Joined = o.Server; o.Server != nil {
		m.Sites = o.Server.Sites
	}
	return refusal.Explain(ctx, c.Join(ctx, target, o.Protect))
}

// Target finds the way to the world, once its server takes players.
func (m *Member) Target(ctx context.Context, o JoinOptions) (t transit.Target, err error) {
	p := m.Client
	switch {
	case !p.Joins():
		return t, fault.New(fault.Refused, "the client's plan names no server to join").WithFix("set join, crossplay or joins_host in the plan")
	case o.Server == nil && p.Join == "":
		return t, fault.New(fault.Refused, "only the server itself knows its lobby or its identity").WithFix("pass the server instead of its world's UID")
	case o.Server == nil:
		t = transit.Target{UID: o.UID, Address: p.Join}
		for _, other := range m.session.games.Members() {
			if b, closed := other.Boot(); closed == nil && other.Server != nil && b.Actor.World() == o.UID {
				t.Password = b.Actor.Password()
			}
		}
		return t, plan.CheckUID(o.UID)
	}
	server, err := o.Server.Boot()
	if err != nil {
		return t, err
	}
	limit := time.Duration(p.JoinSeconds) * time.Second
	t.Password = server.Actor.Password()
	switch t.UID = server.Actor.World(); {
	case t.UID == "" || o.Server == m:
		err = fault.New(fault.Refused, "the %s serves no world to join", o.Server.Name())
	case p.JoinsHost:
		t.Host, err = transit.HostID(ctx, server.Actor)
	case p.Crossplay:
		t.Lobby, err = transit.Lobby(ctx, server.Actor, server.unity, limit)
	default:
		t.Address, err = p.Join, o.Server.AwaitPlayers(ctx, limit)
	}
	return t, err
}

// AwaitPlayers waits until the member's world can be joined.
func (m *Member) AwaitPlayers(ctx context.Context, limit time.Duration) error {
	b, err := m.Boot()
	if err != nil {
		return err
	}
	return transit.AwaitServer(ctx, b.Actor, limit, m.progress)
}

// Enter hosts the plan's world or else joins the server's, and ends the intro.
func (m *Member) Enter(ctx context.Context, server *Member, protect bool) error {
	c, err := m.Transit()
	if err != nil {
		return err
	}
	if m.Client.HostWorld != nil {
		err = m.Host(ctx, protect)
	} else {
		err = m.Join(ctx, JoinOptions{Server: server, Protect: protect})
	}
	if err == nil {
		_, err = c.Player.SkipIntro(ctx, placement.IntroTime)
	}
	return err
}

// Host starts the world that was placed for the client.
func (m *Member) Host(ctx context.Context, protect bool) error {
	c, err := m.Transit()
	if err != nil {
		return err
	}
	if m.hosted == nil {
		return fault.New(fault.Refused, "the client's plan names no world to host").WithFix("set host_world in the plan")
	}
	m.Joined = nil
	return c.Host(ctx, m.hosted.Name, m.hosted.UID, protect, m.progress)
}

// Leave takes the client to its menu.
func (m *Member) Leave(ctx context.Context) error {
	c, err := m.Transit()
	if err != nil {
		return err
	}
	return c.Leave(ctx)
}

// Save is a confirmed save of the world that the member serves or hosts.
func (m *Member) Save(ctx context.Context) (transit.Saved, error) {
	b, err := m.Boot()
	if err != nil {
		return transit.Saved{}, err
	}
	limit := plan.NewHostWorld().SaveSeconds
	if m.Client != nil && m.Client.HostWorld != nil {
		limit = m.Client.HostWorld.SaveSeconds
	}
	return transit.Save(ctx, b.Actor, limit)
}
