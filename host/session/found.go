package session

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/config/plan"
	"vtlua/host/formats/logs"
	"vtlua/host/game/console"
	"vtlua/host/game/wire"
	"vtlua/host/machine"
	"vtlua/host/run/evidence"
	"vtlua/host/stage/journal"
)

// This file serves a person at a prompt. No test reaches it: a test's pins come
// from the project's files, and its fatal errors are final.

// AttachFound attaches to whatever game listens on a port of this machine, and
// pins what it has loaded. The pins follow it from world to world.
func (g *Games) AttachFound(ctx context.Context, port int, allowCheats bool, readOnly []string) (*Session, error) {
	game := Published{Role: string(machine.Client), Port: port}
	err := g.Step(evidence.Preflight, "find the game on port "+strconv.Itoa(port), evidence.StepOptions{}, func() error {
		ctx, cancel := console.Within(ctx, 30*time.Second, "the game on port %d did not answer", port)
		defer cancel()
		pool := &wire.Pool{Address: net.JoinHostPort(plan.NewClient().Host, strconv.Itoa(port))}
		defer pool.Close()
		conn, err := pool.Get(ctx)
		if err != nil {
			return err
		}
		defer pool.Put(conn)
		status, err := conn.Status(ctx)
		if status["dedicated"] == "true" {
			game.Role = string(machine.Server)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return g.attachTo(ctx, []Published{game}, allowCheats, readOnly)
}

// AttachPublished attaches to the games that another, running vtlua has in a world.
func (g *Games) AttachPublished(ctx context.Context, readOnly []string) (*Session, error) {
	var games []Published
	err := g.Step(evidence.Preflight, "find the game of a running vtlua", evidence.StepOptions{}, func() error {
		m, err := g.Run.Machine()
		if err == nil {
			games, err = published(m)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return g.attachTo(ctx, games, true, readOnly) // that run owns them, and their characters are disposable
}

func published(m *machine.Machine) (games []Published, err error) {
	const others = "`vtlua repl --session NAME` boots a game, and `vtlua repl --port 5555` attaches to one that you started"
	holder, dir, live := journal.Live(m.UserData)
	if !live {
		return nil, fault.New(fault.Refused, "no running vtlua has a game to attach to").WithFix(others)
	}
	folders, _ := os.ReadDir(dir) // none is no game
	for _, folder := range folders {
		var game Published
		if text, err := os.ReadFile(filepath.Join(dir, folder.Name(), PublishedFile)); err == nil && json.Unmarshal(text, &game) == nil {
			games = append(games, game)
		}
	}
	if len(games) == 0 {
		return nil, fault.New(fault.Refused, "%s (run %s) has no game in a world", holder.Name, holder.ID).WithFix("try again once its game has booted")
	}
	return games, nil
}

// attachTo stages nothing and takes no lock. A game without pins is pinned as found.
func (g *Games) attachTo(ctx context.Context, games []Published, allowCheats bool, readOnly []string) (*Session, error) {
	s := &Session{games: g, spec: Spec{ReadOnly: readOnly}}
	for _, game := range games {
		side := &Side{Found: game.Pins == nil}
		m := s.member(&resolved{Side: side})
		if game.Role == string(machine.Server) {
			p := plan.NewServer()
			p.Mode, p.Port, side.Server = plan.Attach, game.Port, &p
			s.Server, m.files.World.UID = m, game.WorldUID
		} else {
			p := plan.NewClient()
			p.Mode, p.Port, p.StartSeconds, side.Client, side.World = plan.Attach, game.Port, 60, &p, game.WorldUID
			s.Client, p.AllowCheats = m, allowCheats
		}
		m.pins, s.spec.Name = game.Pins, game.Session
	}
	if s.Client != nil && s.Server != nil && s.Client.World == s.Server.files.World.UID {
		s.Client.Joined = s.Server
	}
	g.mu.Lock()
	g.members = append(g.members, s.members()...)
	g.mu.Unlock()
	if err := s.Start(ctx); err != nil {
		s.Abort()
		return nil, err
	}
	return s, nil
}

// Newest is the last client and the last server that are open, or nil for neither.
func (g *Games) Newest() (s *Session) {
	for _, m := range g.Members() {
		if s == nil {
			s = &Session{games: g}
		}
		if m.Server != nil {
			s.Server = m
		} else {
			s.Client = m
		}
	}
	return s
}

func (m *Member) pinFound(ctx context.Context, a *console.Actor) (err error) {
	m.pins, err = a.PinFound(ctx)
	return err
}

// Name is that of the project's session, and "" for any other.
func (s *Session) Name() string { return s.spec.Name }

// PinAgain lets a person go on after a fatal error, if the pins still hold. No
// further test will run on the game.
func (b *Boot) PinAgain(ctx context.Context) error {
	b.broken.Store(true)
	b.Actor.Forgive()
	return b.Actor.Check(ctx)
}

// Lost is why the game takes no commands, or nil. A game that is lost gets a
// diagnosis when it stops, and no second complaint.
func (b *Boot) Lost() error {
	err := b.Actor.Err()
	if err != nil {
		b.failed.Store(true)
	}
	return err
}

// Watch reports each new state and each error line that is logged from now on,
// from goroutines of its own. The returned channel closes once ctx or the game
// has ended and the reports have stopped.
func (b *Boot) Watch(ctx context.Context, state, logged func(string)) <-chan struct{} {
	ctx, release := b.Actor.Bind(ctx)
	logEnded, ended := make(chan struct{}), make(chan struct{})
	if b.log == nil {
		close(logEnded)
	} else {
		isError := regexp.MustCompile(`^\[(?:Error|Fatal) *:`)
		go func(from logs.Position) {
			defer close(logEnded)
			for ctx.Err() == nil {
				line, err := b.log.Wait(ctx, from, func(line logs.Line) bool { return isError.MatchString(line.Text) })
				if err != nil {
					return
				}
				from = line.Next
				logged(line.Text)
			}
		}(b.log.End())
	}
	last, changed := b.Actor.Pushed()
	go func() {
		defer close(ended)
		defer release()
		for {
			select {
			case <-ctx.Done():
				<-logEnded
				return
			case <-changed:
			}
			var now string
			if now, changed = b.Actor.Pushed(); now != last {
				last = now
				state(now)
			}
		}
	}()
	return ended
}
