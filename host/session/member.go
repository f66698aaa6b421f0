package session

import (
	"context"
	"sync"
	"sync/atomic"

	"vtlua/host/base/fault"
	"vtlua/host/config/plan"
	"vtlua/host/formats/logs"
	"vtlua/host/game/console"
	"vtlua/host/game/placement"
	"vtlua/host/run/evidence"
	"vtlua/host/stage"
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
	expected  string // the one world that it may be in, if that is known before it starts
	saves     string // a server's save folder
	hosted    *stage.HostedWorld
	character *stage.Character
	inherited []*Member // closed, and retired with this one; guarded by the games' mutex

	life   sync.Mutex // held while a boot stops, and while the member closes
	boot   *Boot
	closed bool
}

// Boot is one process of a member, or one attachment.
type Boot struct {
	Actor  *console.Actor
	Player *placement.Player

	game       *stage.Game
	log, unity *logs.Follower
	kept       keptLogs
	endLife    context.CancelCauseFunc
	trace      *evidence.Trace
	traced     *evidence.Report
	traceName  string
	reading

	ready       atomic.Bool // its start has succeeded
	doomed      atomic.Bool // a line of its log has ended its start
	failed      atomic.Bool // a test or step failed on it, so it gets a diagnosis
	broken      atomic.Bool // it did not answer at the end of a test, or has lost its server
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

// lost reports whether the game can take no further test.
func (b *Boot) lost() bool { return b.broken.Load() || b.Actor.Err() != nil }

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

func (m *Member) progress(fraction float64) {
	m.report().Progress(m.Name(), "generating the world", fraction)
}

func (m *Member) report() *evidence.Report { return m.session.games.Run.Report() }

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
