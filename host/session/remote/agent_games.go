package remote

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"slices"

	"vtlua/host/config/spec"
	"vtlua/host/formats/logs"
	"vtlua/host/machine/process"
	"vtlua/host/session/computer"
	"vtlua/host/session/remote/link"
	"vtlua/host/stage"
)

// game is one that the agent has staged.
type game struct {
	computer.Staged
	spec    *spec.Game
	process computer.Process // the latest
}

func (a *agent) game(id int) game {
	a.mu.Lock()
	defer a.mu.Unlock()
	return *a.games[id-1]
}

// ordered is the handler of a call that takes a game.
func ordered[Out any](a *agent, answer func(context.Context, order) (Out, error)) func(context.Context, order) (Out, error) {
	return func(ctx context.Context, o order) (out Out, _ error) {
		if err := a.useScript(o.SimScript); err != nil {
			return out, err
		}
		return answer(ctx, o)
	}
}

func (a *agent) handleStaging(h link.Handlers) {
	fillCall.Handle(h, ordered(a, func(ctx context.Context, o order) (described, error) {
		return o.Spec, a.local.Fill(ctx, o.Spec.Game, o.Taken)
	}))
	checkCall.Handle(h, ordered(a, func(ctx context.Context, o order) (checked, error) {
		c := a.local.Check(ctx, o.Spec.Game)
		if c.Install != nil {
			c.Install = c.Install.Described()
		}
		return checked{o.Spec, o.Spec.Game.Compat.Pack(), link.Pack(c.Problems), link.Pack(c.Warnings), c.Install}, nil
	}))
	readyCall.Handle(h, ordered(a, func(ctx context.Context, o order) (link.None, error) {
		return link.None{}, a.local.Ready(ctx, o.Spec.Game, o.Launching, a.home.evidence())
	}))
	stageCall.Handle(h, ordered(a, func(ctx context.Context, o order) (prepared, error) {
		staged, err := a.local.Stage(ctx, o.Spec.Game, o.Evidence)
		if staged == nil {
			return prepared{}, err
		}
		a.mu.Lock()
		defer a.mu.Unlock()
		a.games = append(a.games, &game{Staged: staged, spec: o.Spec.Game})
		return prepared{len(a.games), staged.Facts()}, err
	}))
	verifyCall.Handle(h, func(_ context.Context, id int) (link.None, error) { return link.None{}, a.game(id).Verify() })
	adminsCall.Handle(h, func(_ context.Context, list admins) (link.None, error) {
		return link.None{}, a.game(list.ID).SetAdmins(list.Entries)
	})
	knowsCall.Handle(h, func(_ context.Context, q question) (bool, error) {
		if q.Standing {
			return a.game(q.ID).IsStanding(q.Path), nil
		}
		return a.game(q.ID).Holds(q.Path)
	})
	removeCall.Handle(h, func(_ context.Context, r removal) (parts []part, _ error) {
		undos := a.game(r.ID).Remove(r.StillHosted)
		a.mu.Lock()
		defer a.mu.Unlock()
		for _, undo := range undos {
			of := 1 + slices.IndexFunc(a.games, func(g *game) bool { return g.spec == undo.Game })
			parts, a.undos = append(parts, part{len(a.undos), of, undo.Part}), append(a.undos, undo)
		}
		return parts, nil
	})
	undoCall.Handle(h, func(ctx context.Context, n int) (stage.Outcome, error) {
		a.mu.Lock()
		undo := a.undos[n]
		a.mu.Unlock()
		return undo.Do(ctx)
	})
}

func (a *agent) handleProcesses(h link.Handlers) {
	startCall.Handle(h, func(ctx context.Context, l launch) (launched, error) {
		a.secrets.Add(l.Secrets...)
		if err := os.MkdirAll(filepath.Dir(l.Kept.Unity), 0o700); err != nil {
			return launched{}, err
		}
		p, err := a.game(l.ID).Start(ctx, l.Kept)
		if err != nil {
			return launched{}, err
		}
		a.mu.Lock()
		defer a.mu.Unlock()
		a.games[l.ID-1].process = p
		return launched{p.Info().PID, p.Info().Started}, nil
	})
	followCall.HandleOpen(h, func(_ context.Context, id int) (link.None, func(net.Conn), error) {
		p := a.game(id).process
		return link.None{}, func(stream net.Conn) { tellNews(p, stream) }, nil
	})
	preloaderCall.Handle(h, func(_ context.Context, id int) (string, error) { return a.game(id).process.PreloaderLog(), nil })
	stopCall.Handle(h, func(ctx context.Context, s stopping) (process.Stopped, error) {
		a.secrets.Add(s.Secrets...)
		return a.game(s.ID).process.Stop(ctx, s.Frozen)
	})
	consoleCall.HandleOpen(h, func(ctx context.Context, id int) (link.None, func(net.Conn), error) {
		return joined(a.game(id).Console(ctx))
	})
}

// tellNews sends a game's logs as they are written, and after their last bytes
// its exit. Each byte from the caller asks to hear when it has caught up.
func tellNews(p computer.Process, stream net.Conn) {
	info := p.Info()
	followers := [logCount]*logs.Follower{info.BepInEx, info.Unity, logs.FollowNew(info.Stdout), logs.FollowNew(info.Stderr)}
	var mirrors [logCount]*logs.Mirror
	for i, f := range followers {
		defer f.Close()
		mirrors[i] = logs.NewMirror(f)
	}
	asked, done := make(chan struct{}), make(chan struct{})
	defer close(done)
	go func() {
		defer close(asked)
		for one := make([]byte, 1); ; {
			if _, err := stream.Read(one); err != nil {
				return
			}
			select {
			case asked <- struct{}{}:
			case <-done:
			}
		}
	}()
	var changed [logCount]<-chan struct{}
	to := json.NewEncoder(stream)
	for then := (news{}); ; {
		for i, mirror := range mirrors {
			for more := true; more; {
				var piece logs.Piece
				if piece, changed[i] = mirror.Next(); len(piece.Text) > 0 && to.Encode(news{Log: i, Piece: piece}) != nil {
					return
				}
				more = piece.More // and not until it is empty, which a busy log never is
			}
		}
		if (then.CaughtUp || then.Exit != nil) && to.Encode(then) != nil || then.Exit != nil {
			return
		}
		then = news{}
		select {
		case <-changed[bepinexLog]:
		case <-changed[unityLog]:
		case <-p.Exited():
			then.Exit = p.Exit()
		case _, then.CaughtUp = <-asked:
			if !then.CaughtUp {
				return
			}
		}
	}
}
