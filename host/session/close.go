package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
	"vtlua/host/base/fault"
	"vtlua/host/game/console"
	"vtlua/host/game/wire"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/host/session/computer"
	"vtlua/host/stage"
)

// Close is for a script that is done with a game. Its deadline cuts no teardown short.
func (g *Game) Close(ctx context.Context) error {
	if console.Polling(ctx) {
		return fault.New(fault.Refused, "vt.eventually must not close a game")
	}
	return cmp.Or(g.lastCheck(ctx), g.close(ctx))
}

// lastCheck proves the pins of a game that a script is about to stop, and which
// the check at the end of the test will therefore not see.
func (g *Game) lastCheck(ctx context.Context) error {
	b, closed := g.running()
	if closed != nil || b.lost() {
		return nil //nolint:nilerr // the run has those errors already
	}
	if server := cmp.Or(g.Joined, g.session.Holder()); server != nil && server.Process().Closed {
		b.console.MayLeave()
	}
	return b.console.Check(ctx)
}

// close stops an owned game or detaches from an attached one, and undoes all
// that was staged for it. Each part is a Cleanup step, and runs whatever became
// of the one before.
func (g *Game) close(ctx context.Context) error {
	scope := run.In(ctx)
	ctx = scope.Cleanup()
	g.life.Lock()
	defer g.life.Unlock()
	if g.closed {
		return nil
	}
	g.closed = true
	defer scope.Run.Hold()()
	defer func() { // not before, so that the run's end waits for this
		all := g.session.all
		all.mu.Lock()
		defer all.mu.Unlock()
		all.open = slices.DeleteFunc(all.open, func(other *Game) bool { return other == g })
	}()

	b := g.boot
	stillHosted := g.Spec.HostWorld != nil && !g.Spec.Owned() && b != nil && b.ready.Load() && (scope.Run.Abandoned() || !b.atMenu(ctx))
	problems := []error{g.stop(ctx)}
	if stillHosted {
		scope.Report.Provenance("hostWorldLeftInPlace", g.Facts.World.Name)
	}
	if g.Spec.InPlace {
		scope.Report.Provenance(g.Name()+"SourceInstall", string(stage.NotApplicable))
	}
	if g.staged != nil {
		for _, part := range g.staged.Remove(stillHosted) {
			problems = append(problems, g.undo(ctx, part))
		}
	}
	return errors.Join(problems...)
}

// undoSteps are the name and the title of each part's step. %s is the game's title.
var undoSteps = map[computer.Part][2]string{
	computer.HostedWorld: {"move the hosted world from the %s's local worlds into the evidence", "Moving the %s's test world into the evidence"},
	computer.Character:   {"put the %s's character back", "Putting the %s's character back"},
	computer.Profile:     {"remove the disposable install%.0s", "Removing the %s's profile"},
	computer.UserFiles:   {"put back the user's files that the %s touched", "Putting back your files that the %s touched"},
}

func (g *Game) undo(ctx context.Context, part computer.Undo) error {
	scope, name, step := run.In(ctx), part.Game.Name, undoSteps[part.Part]
	options := g.stepOptions(fmt.Sprintf(step[1], part.Game.Title()))
	options.Actor = name
	return scope.Step(evidence.Cleanup, fmt.Sprintf(step[0], part.Game.Title()), options, func() error {
		outcome, err := part.Do(ctx)
		switch part.Part {
		case computer.HostedWorld:
			g.Facts.SaveFolder = outcome.Kept
			scope.Report.Provenance("hostWorldEvidence", outcome.Kept)
		case computer.Profile:
			state := "removed"
			if outcome.Remains {
				state = "kept, removal refused: " + fault.From(err).Message
			}
			scope.Report.Provenance("disposableInstall", state)
			scope.Report.Provenance(name+"SourceInstall", string(outcome.Source))
		}
		for _, note := range outcome.Notes {
			scope.Report.Print(note + "\n")
		}
		return err
	})
}

// atMenu allows for the menu's push, which may follow the reply to a logout.
func (b *boot) atMenu(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	return b.console.World() == "" && b.console.AwaitState(ctx, wire.MainMenu) == nil
}
