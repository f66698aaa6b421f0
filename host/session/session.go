package session

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/game/placement"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/host/session/computer"
)

// Session is the games of one spec, the one that holds the world first.
type Session struct {
	Name  string // of a project's session; "" for any other
	Games []*Game

	all      *Games
	readOnly []string
}

// Open stages, starts and enters a session. What fails is torn down again.
func (games *Games) Open(ctx context.Context, described *spec.Session) (*Session, error) {
	s, err := games.Stage(ctx, described)
	if err != nil {
		return nil, err
	}
	err = s.start(ctx)
	if err == nil {
		err = s.setAdmins(ctx)
	}
	if err == nil {
		err = s.enterAll(ctx, slices.DeleteFunc(s.Clients(), func(g *Game) bool { return !g.Spec.Enter }))
	}
	if err != nil {
		s.abort(ctx)
		return nil, err
	}
	return s, nil
}

// Stage checks a spec and makes its profiles, worlds and characters. It starts nothing.
func (games *Games) Stage(ctx context.Context, described *spec.Session) (*Session, error) {
	subject := "the session " + described.Name
	if described.Name == "" {
		var names []string
		for _, g := range described.Games {
			names = append(names, "the "+g.Name)
		}
		subject = strings.Join(names, " and ")
	}
	described = described.Copy()
	options := evidence.StepOptions{Title: "Checking " + subject, Session: described.Name}
	var on placed
	err := Step(ctx, evidence.Preflight, "preflight "+subject+", before anything is copied or started", options, func() (err error) {
		if on, err = games.computers.place(ctx, described); err != nil {
			return err
		}
		return games.preflight(ctx, described, on)
	})
	if err != nil {
		return nil, err
	}
	s := games.newSession(described)
	for _, g := range s.Games {
		g.computer, g.Spec.ExpectedWorld = on[g.Spec], s.Games[0].Facts.World.UID
		if err := g.stage(ctx); err != nil {
			s.abort(ctx)
			return nil, err
		}
		games.given = append(games.given, Given{described, g.Spec, g.Facts})
	}
	return s, nil
}

func (games *Games) newSession(described *spec.Session) *Session {
	s := &Session{Name: described.Name, all: games, readOnly: described.ReadOnly}
	sites := new(placement.Sites)
	for _, g := range described.Games {
		s.Games = append(s.Games, &Game{Spec: g, Sites: sites, Facts: computer.Facts{Pins: g.Pins}, session: s})
	}
	games.mu.Lock()
	defer games.mu.Unlock()
	games.open = append(games.open, s.Games...)
	return s
}

func (games *Games) preflight(ctx context.Context, s *spec.Session, on placed) error {
	scope := run.In(ctx)
	if err := mayOpen(ctx); err != nil {
		return err
	}
	if _, err := scope.Run.Machine(); err != nil {
		return err
	}
	// The lock comes before the ports, which the lock's holder would be using.
	stages := slices.ContainsFunc(s.Games, func(g *spec.Game) bool { return g.Owned() || !g.FromPlan() || g.HostWorld != nil })
	if stages {
		serversOnly := !slices.ContainsFunc(s.Games, func(g *spec.Game) bool { return !g.IsServer() && g.Remote == nil })
		if err := scope.Run.Lock(ctx, serversOnly); err != nil {
			return err
		}
	}
	var taken []int
	for _, other := range games.List() {
		taken = append(taken, other.Spec.Port)
	}
	games.Inputs.redirect(s)
	problems, warnings := complete(ctx, on, s, taken)
	if scope.Report.Warn(warnings); problems != nil {
		return problems
	}
	if err := games.Inputs.Copy(ctx, s); err != nil {
		return err
	}
	games.Inputs.redirect(s)
	var found fault.Problems
	for _, g := range s.Games {
		HidePasswords(scope.Run, g)
		found.Add("", on[g].Ready(ctx, g, !s.StageOnly, scope.Report.Dir()))
	}
	return found.Err()
}

// HidePasswords makes a game's passwords secrets of the run, and hides its password_variable from scripts.
func HidePasswords(r *run.Run, g *spec.Game) {
	if r.Secrets.Add(g.Passwords()...); g.PasswordVariable != "" {
		r.Secrets.Hide(g.PasswordVariable)
		r.Secrets.Add(os.Getenv(g.PasswordVariable))
	}
}

// start boots the games side by side.
func (s *Session) start(ctx context.Context) error {
	return sideBySide(ctx, s.Games, func(g *Game, waits context.Context) error { return g.start(ctx, waits) })
}

// enterAll takes clients into the world: a host first, and then the others side by side.
func (s *Session) enterAll(ctx context.Context, clients []*Game) error {
	if len(clients) > 0 && clients[0] == s.Holder() {
		if err := s.enter(ctx, clients[0]); err != nil {
			return err
		}
		clients = clients[1:]
	}
	// A join that was cut short would be an unknown outcome, so each runs to its end.
	return sideBySide(ctx, clients, func(g *Game, _ context.Context) error { return s.enter(ctx, g) })
}

// sideBySide works on all games at once, and returns the first error, which also ends waits.
func sideBySide(ctx context.Context, games []*Game, work func(g *Game, waits context.Context) error) error {
	waits, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var first error
	var once sync.Once
	var all sync.WaitGroup
	for _, g := range games {
		all.Go(func() {
			if err := work(g, waits); err != nil {
				once.Do(func() { first = err })
				cancel(fault.New(fault.Interrupted, "%w", errOtherGame))
			}
		})
	}
	all.Wait()
	return first
}

// enter takes a client into the session's world, past the intro, protected.
func (s *Session) enter(ctx context.Context, g *Game) error {
	name, options := "join the server with the disposable character, protected", g.stepOptions("Joining the server")
	if g.Spec.HostWorld != nil {
		name, options.Title = "host the world with the disposable character, protected", "Loading the world"
	}
	name, options.Title, options.Boot = name+g.named(", as %s"), options.Title+g.named(" as %s"), true
	defer milestone(ctx)
	return Step(ctx, evidence.Setup, name, options, func() error { return g.Enter(ctx, s.Holder(), true) })
}

// Holder is the game that holds the world: the server, or the hosting client. It is nil without one.
func (s *Session) Holder() *Game { return s.find((*spec.Game).HoldsWorld) }

// Named is the game of that name, or nil.
func (s *Session) Named(name string) *Game {
	return s.find(func(g *spec.Game) bool { return g.Name == name })
}

func (s *Session) find(match func(*spec.Game) bool) *Game {
	if i := slices.IndexFunc(s.Games, func(g *Game) bool { return match(g.Spec) }); i >= 0 {
		return s.Games[i]
	}
	return nil
}

// Clients are the games that have a player.
func (s *Session) Clients() []*Game {
	return slices.DeleteFunc(slices.Clone(s.Games), func(g *Game) bool { return g.Spec.IsServer() })
}

// Usable reports whether another test may run on the session's games.
func (s *Session) Usable() bool {
	return !slices.ContainsFunc(s.Games, func(g *Game) bool {
		b, closed := g.running()
		return closed != nil || b.lost()
	})
}

// abort closes a session that failed before its scenario, with a diagnosis.
func (s *Session) abort(ctx context.Context) {
	for _, g := range s.Games {
		g.life.Lock()
		if g.boot != nil {
			g.boot.failed.Store(true)
		}
		g.life.Unlock()
	}
	_ = s.Close(ctx) // its steps hold the errors
}

// Close tears the games down, the one that holds the world last.
func (s *Session) Close(ctx context.Context) error {
	var problems []error
	for _, g := range slices.Backward(s.Games) {
		problems = append(problems, g.close(ctx))
	}
	return errors.Join(problems...)
}

// WorldUID is the session's world, and "" while a client alone has joined none.
func (s *Session) WorldUID() string { return s.Games[0].WorldUID() }
