package session

import (
	"cmp"
	"context"
	"net"
	"regexp"
	"slices"
	"strconv"
	"time"

	"vtlua/host/config/spec"
	"vtlua/host/formats/logs"
	"vtlua/host/game/console"
	"vtlua/host/game/wire"
	"vtlua/host/machine"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
)

// This file serves a person at a prompt. No test reaches it: a test's pins come
// from the project's files, and its fatal errors are final.

// AttachFound attaches to whatever game listens on a port of this machine, and
// pins what it has loaded. The pins follow it from world to world.
func AttachFound(ctx context.Context, games *Games, port int, allowCheats bool, readOnly []string) (*Session, error) {
	game := published{Role: machine.Client, Port: port}
	err := Step(ctx, evidence.Preflight, "find the game on port "+strconv.Itoa(port), evidence.StepOptions{}, func() error {
		ctx, cancel := console.Within(ctx, 30*time.Second, "the game on port %d did not answer", port)
		defer cancel()
		pool := &wire.Pool{Address: net.JoinHostPort(spec.Loopback, strconv.Itoa(port))}
		defer pool.Close()
		conn, err := pool.Get(ctx)
		if err != nil {
			return err
		}
		defer pool.Put(conn)
		status, err := conn.Status(ctx)
		if status["dedicated"] == "true" {
			game.Role = machine.Server
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return attachTo(ctx, games, []published{game}, allowCheats, readOnly)
}

// AttachPublished attaches to the games that another, running vtlua has in a world.
func AttachPublished(ctx context.Context, games *Games, readOnly []string) (*Session, error) {
	var found []published
	err := Step(ctx, evidence.Preflight, "find the game of a running vtlua", evidence.StepOptions{}, func() error {
		m, err := run.In(ctx).Run.Machine()
		if err == nil {
			found, err = readPublished(m)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return attachTo(ctx, games, found, true, readOnly) // that run owns them, and their characters are disposable
}

// attachTo stages nothing and takes no lock. A game without pins is pinned as found.
func attachTo(ctx context.Context, games *Games, found []published, allowCheats bool, readOnly []string) (*Session, error) {
	described := &spec.Session{Name: found[0].Session, ReadOnly: readOnly}
	for _, one := range found {
		g := spec.NewServer()
		if one.Role != machine.Server {
			g = spec.NewClient()
			g.StartSeconds, g.InWorld, g.AllowCheats = 60, one.WorldUID, allowCheats
		}
		g.Name, g.Mode, g.Port, g.Pins, g.Found = cmp.Or(one.Name, g.Name), spec.Attach, one.Port, one.Pins, one.Pins == nil
		described.Games = append(described.Games, g)
	}
	s := games.newSession(described)
	for i, g := range s.Games {
		if g.Spec.IsServer() {
			g.Facts.World.UID = found[i].WorldUID
		} else if found[0].Role == machine.Server && g.Spec.InWorld == found[0].WorldUID {
			g.Joined = s.Games[0]
		} else {
			g.Joined = s.Named(found[i].Joins)
		}
	}
	if err := s.start(ctx); err != nil {
		s.abort(ctx)
		return nil, err
	}
	return s, nil
}

// Newest is a session of the last open game of each name, or nil without any.
func Newest(games *Games) *Session {
	s := &Session{all: games}
	for _, g := range slices.Backward(games.List()) {
		if s.Named(g.Name()) == nil {
			s.Games = slices.Insert(s.Games, 0, g)
		}
	}
	if s.Games == nil {
		return nil
	}
	return s
}

// PinAgain lets a person go on after a fatal error, if the pins still hold. No
// further test will run on the game.
func (g *Game) PinAgain(ctx context.Context) error {
	b, err := g.running()
	if err != nil {
		return err
	}
	b.broken.Store(true)
	b.console.Forgive()
	return b.console.Check(ctx)
}

// Watch, on a running game, reports each new state and each error line that is logged from now on,
// from goroutines of its own. The returned channel closes once ctx or the game
// has ended and the reports have stopped.
func (g *Game) Watch(ctx context.Context, state, logged func(string)) <-chan struct{} {
	b := g.boot
	ctx, release := b.console.Bind(ctx)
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
	last, changed := b.console.Pushed()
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
			if now, changed = b.console.Pushed(); now != last {
				last = now
				state(now)
			}
		}
	}()
	return ended
}
