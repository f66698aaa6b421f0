package session

import (
	"context"
	"sync"
	"time"

	"vtlua/host/actor"
	"vtlua/host/evidence"
	"vtlua/host/fault"
	"vtlua/host/logs"
	"vtlua/host/placement"
	"vtlua/host/plan"
	"vtlua/host/stage"
	"vtlua/host/transit"
)

// Member is one game of a session, through all its restarts.
type Member struct {
	*resolved
	// Joined is the server or host whose world the client is in, if the run knows it.
	Joined *Member
	// Staged is the disposable profile; nil in place and when attached.
	Staged *stage.Profile
	// Sites are the places that find_site has given out in this member's world.
	Sites *placement.Sites

	session   *Session
	effects   *stage.Actor
	files     plan.Files
	pins      plan.Pins // the plugins
	standing  string
	saves     string // a server's save folder
	hosted    *stage.HostedWorld
	character *stage.Character

	life   sync.Mutex // held while a boot stops, and while the member closes
	boot   *Boot
	closed bool
}

// Boot is one process of a member, or one attachment.
type Boot struct {
	Actor  *actor.Actor
	Player *placement.Player

	game       *stage.Game
	log, unity *logs.Follower
	kept       keptLogs
	endLife    context.CancelCauseFunc
	trace      *evidence.Trace
	traced     *evidence.Report
	traceName  string
	chapters   []*chapter

	failed      bool // a test or step failed on it, so it gets a diagnosis
	broken      bool // it did not answer at the end of a test
	screenshots int
	stopped     string // how; "" while it runs
}

func (s *Session) member(r *resolved) *Member {
	if r == nil {
		return nil
	}
	s.games.useSnapshots(r.Side)
	m := &Member{resolved: r, session: s, Sites: new(placement.Sites)}
	if s.Server != nil {
		m.Sites = s.Server.Sites
	}
	return m
}

// Name is "client" or "server".
func (m *Member) Name() string { return string(m.role()) }

// Boot is the running game.
func (m *Member) Boot() (*Boot, error) {
	m.life.Lock()
	defer m.life.Unlock()
	if m.boot == nil || m.boot.Actor == nil || m.boot.stopped != "" {
		return nil, fault.New(fault.Refused, "the %s is closed", m.Name())
	}
	return m.boot, nil
}

// WorldUID is the world that the member serves, hosts or is in; "" when none.
func (m *Member) WorldUID() string {
	if b, err := m.Boot(); err == nil && m.files.World.UID == "" {
		return b.Actor.World()
	}
	return m.files.World.UID
}

// SaveFolder holds an owned server's worlds_local, during the run and after it.
func (m *Member) SaveFolder() string { return m.saves }

// Pins are the plugins that the game is held to.
func (m *Member) Pins() plan.Pins { return m.pins.Plugins() }

// InWorld reports whether the game runs, pinned to a world.
func (m *Member) InWorld() bool {
	b, err := m.Boot()
	return err == nil && b.Actor.World() != ""
}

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
	switch {
	case err != nil:
		return err
	case o.Refused != "":
		return c.JoinRefused(ctx, target, o.Refused)
	}
	if m.Joined = o.Server; o.Server != nil {
		m.Sites = o.Server.Sites
	}
	return c.Join(ctx, target, o.Protect)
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
		return transit.Target{UID: o.UID, Address: p.Join}, plan.CheckUID(o.UID)
	}
	server, err := o.Server.Boot()
	if err != nil {
		return t, err
	}
	limit := time.Duration(p.JoinSeconds) * time.Second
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

func (m *Member) progress(fraction float64) {
	m.report().Progress(m.Name(), "generating the world", fraction)
}

func (m *Member) report() *evidence.Report { return m.session.games.Run.Report() }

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
	m.life.Lock()
	err := m.stop(m.session.games.Run.CleanupContext())
	m.life.Unlock()
	if err != nil {
		return err
	}
	if err = m.start(ctx); err != nil {
		m.boot.failed = true
		_ = m.Close(m.session.games.Run.CleanupContext()) // its steps hold the errors
	}
	return err
}

// Process describes a member's latest process.
type Process struct {
	Owned        bool
	PID          *int `lua:"pid"`
	Port         int
	Architecture *string
	Logs         []string // kept once it has stopped
	Stopped      *string
	Closed       bool
}

// Process works on a closed member too.
func (m *Member) Process() Process {
	m.life.Lock()
	defer m.life.Unlock()
	p := Process{Owned: m.owned(), Port: m.port(), Closed: m.closed}
	if b := m.boot; b != nil && b.game != nil {
		p.PID, p.Architecture, p.Logs = &b.game.Process.Identity.PID, &m.files.Architecture, []string{b.kept.bepinex, b.kept.unity}
		if b.stopped != "" {
			p.Stopped = &b.stopped
		}
	}
	return p
}
