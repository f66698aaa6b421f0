package session

import (
	"context"
	"errors"
	"sync"

	"vtlua/host/base/fault"
	"vtlua/host/machine"
	"vtlua/host/run/evidence"
)

// Session is the games of one Spec. Either may be nil.
type Session struct {
	Server, Client *Member

	games *Games
	spec  Spec
}

// Open stages, starts and enters a session. What fails is torn down again.
func (g *Games) Open(ctx context.Context, spec Spec) (*Session, error) {
	s, err := g.Stage(ctx, spec)
	if err != nil {
		return nil, err
	}
	if err = s.Start(ctx); err == nil && spec.Enter && s.Client != nil {
		err = s.Enter(ctx)
	}
	if err != nil {
		s.Abort()
		return nil, err
	}
	return s, nil
}

// Stage checks a spec and makes its profiles, worlds and character.
func (g *Games) Stage(ctx context.Context, spec Spec) (*Session, error) {
	s := &Session{games: g, spec: spec}
	err := g.Step(evidence.Preflight, "preflight "+s.title()+", before anything is copied or started", s.options(""), func() error { return s.preflight(ctx) })
	if err != nil {
		return nil, err
	}
	for _, m := range s.members() {
		if err := m.stage(ctx); err != nil {
			s.Abort()
			return nil, err
		}
	}
	if g.OnStaged != nil {
		if err := g.Step(evidence.Setup, "record what was staged", s.options(""), func() error { return g.OnStaged(spec, s) }); err != nil {
			s.Abort()
			return nil, err
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.members = append(g.members, s.members()...)
	return s, nil
}

func (s *Session) preflight(ctx context.Context) error {
	g, spec := s.games, s.spec
	if err := g.Run.MayOpen(); err != nil {
		return err
	}
	m, err := g.Run.Machine()
	if err != nil {
		return err
	}
	// The lock comes before the ports, which the lock's holder would be using.
	stages := func(side *Side) bool {
		return side != nil && (side.owned() || side.Mods != nil || side.Client != nil && side.Client.HostWorld != nil)
	}
	if stages(spec.Server) || stages(spec.Client) {
		if _, err := g.Run.Stager(ctx); err != nil {
			return err
		}
	}
	var taken []int
	for _, other := range g.Members() {
		taken = append(taken, other.port())
	}
	seen := spec
	seen.Warn = g.Run.Report().Warn
	seen.Server, seen.Client = spec.Server.clone(), spec.Client.clone()
	g.useSnapshots(seen.Server)
	g.useSnapshots(seen.Client)
	server, client, err := resolve(ctx, m, seen, g.Run.InPlace, taken)
	if err := check(ctx, server, client, err); err != nil {
		return err
	}
	if stages(spec.Server) || stages(spec.Client) {
		if err := g.Snapshot(ctx, spec); err != nil {
			return err
		}
	}
	s.Server, s.Client = s.member(server), s.member(client)
	var problems []error
	for _, member := range s.members() {
		problems = append(problems, member.checkMachine(ctx))
	}
	return errors.Join(problems...)
}

func (s *Session) members() (all []*Member) {
	for _, m := range []*Member{s.Server, s.Client} {
		if m != nil {
			all = append(all, m)
		}
	}
	return all
}

func (s *Session) title() string {
	switch {
	case s.spec.Name != "":
		return "the session " + s.spec.Name
	case s.spec.Client != nil && s.spec.Server != nil:
		return "the server and the client"
	case s.spec.Client != nil:
		return "the client"
	}
	return "the server"
}

func (s *Session) options(role machine.Role) evidence.StepOptions {
	return evidence.StepOptions{Session: s.spec.Name, Actor: string(role)}
}

// errSibling ends a boot because the one beside it has failed.
var errSibling = errors.New("the other game failed")

// Start boots the server and the client side by side.
func (s *Session) Start(ctx context.Context) error {
	waits, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var first error
	var once sync.Once
	var all sync.WaitGroup
	for _, m := range s.members() {
		all.Go(func() {
			if err := m.start(ctx, waits); err != nil {
				once.Do(func() { first = err })
				cancel(fault.New(fault.Interrupted, "%w", errSibling))
			}
		})
	}
	all.Wait()
	return first
}

// Enter takes the client into the session's world, past the intro, protected.
func (s *Session) Enter(ctx context.Context) error {
	name := "host the world with the disposable character, protected"
	if s.Client.Client.HostWorld == nil {
		name = "join the server with the disposable character, protected"
	}
	options := s.options(machine.Client)
	options.Boot = true
	defer s.games.milestone()
	return s.games.Step(evidence.Setup, name, options, func() error { return s.Client.Enter(ctx, s.Server, true) })
}

// Host is the game that holds the world: the server, or the hosting client.
func (s *Session) Host() *Member {
	if s.Server == nil && s.Client.Client.HostWorld != nil {
		return s.Client
	}
	return s.Server
}

// Usable reports whether another test may run on the session's games.
func (s *Session) Usable() bool {
	for _, m := range s.members() {
		if b, err := m.Boot(); err != nil || b.lost() {
			return false
		}
	}
	return true
}

// Attached reports whether one of the games is its operator's, and so cannot be booted anew.
func (s *Session) Attached() bool {
	return s.Server != nil && !s.Server.owned() || s.Client != nil && !s.Client.owned()
}

// Abort closes a session that failed before its scenario, with a diagnosis.
func (s *Session) Abort() {
	for _, m := range s.members() {
		m.life.Lock()
		if m.boot != nil {
			m.boot.failed.Store(true)
		}
		m.life.Unlock()
	}
	_ = s.Close() // its steps hold the errors
}

// Close tears the games down, the client first.
func (s *Session) Close() error {
	var problems []error
	for _, m := range []*Member{s.Client, s.Server} {
		if m != nil {
			problems = append(problems, m.Close(s.games.Run.CleanupContext()))
		}
	}
	return errors.Join(problems...)
}

// WorldUID is the session's world, and "" while a client alone has joined none.
func (s *Session) WorldUID() string { return s.members()[0].WorldUID() }
