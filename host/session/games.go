package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"vtlua/host/evidence"
	"vtlua/host/fault"
	"vtlua/host/install"
	"vtlua/host/machine"
	"vtlua/host/run"
	"vtlua/host/stage"
)

// Games holds every game of one run. Its methods are for the script's
// goroutine; only the run's cleanup may come from another.
type Games struct {
	Run *run.Run

	mu        sync.Mutex
	members   []*Member
	gamePins  map[string]string // by install, as first seen
	numbered  *evidence.Report  // the report in which boots counts the servers' boots
	boots     int
	snapshots map[string]string // an input's path → its copy
	shelf     *stage.Actor      // holds the copies

	// Round names the running round, after which evidence is then named.
	Round string

	current  *scope // the test, hook or script that is running
	expected []expectation
}

// New makes sure that whatever is open closes when the run ends.
func New(r *run.Run) *Games {
	g := &Games{Run: r, gamePins: map[string]string{}, snapshots: map[string]string{}}
	r.Defer(func(ctx context.Context) {
		for _, m := range slices.Backward(g.Members()) {
			_ = m.Close(ctx) // its steps hold the errors
		}
	})
	return g
}

// Members lists the games that are not closed, the oldest first.
func (g *Games) Members() []*Member {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.members)
}

// phaseKey is the field of an error that says in which phase it struck.
const phaseKey = "phase"

// Refusal marks an error as one that came before the scenario. A script may
// catch it; if it does not, the run counts as refused.
func Refusal(err error) error { return inPhase(evidence.Preflight, err) }

func inPhase(phase evidence.Phase, err error) error {
	if err == nil {
		return nil
	}
	return fault.From(err).WithData(phaseKey, string(phase))
}

// Step records a part of a boot. While a script runs, a failure that is not
// fatal is the script's to catch, and is recorded only if it does not.
func (g *Games) Step(phase evidence.Phase, name string, options evidence.StepOptions, body func() error) error {
	step := g.Run.Report().Begin(phase, name, options)
	err := g.Run.RedactError(body())
	switch {
	case errors.Is(err, errSibling):
		step.Skip("the session's other game failed")
		return err
	case err != nil && g.current != nil && !fault.Fatal(err):
		step.Skip("it did not succeed")
		return inPhase(phase, err)
	}
	return step.End(err)
}

// Snapshot copies a spec's inputs, so that a rebuild cannot change what later
// boots of this run load. Staging does it too, for inputs that it has not seen.
func (g *Games) Snapshot(ctx context.Context, spec Spec) error {
	stager, err := g.Run.Stager(ctx)
	if err != nil {
		return err
	}
	if g.shelf == nil {
		g.shelf = stager.Actor(machine.Server, g.Run.Report().Dir())
	}
	for _, side := range []*Side{spec.Server, spec.Client} {
		if side == nil {
			continue
		}
		for _, in := range side.Mods.inputs() {
			if g.snapshots[in.Path] != "" {
				continue
			}
			copied, err := g.shelf.Private(fmt.Sprint("input-", len(g.snapshots)))
			if err == nil {
				copied = filepath.Join(copied, filepath.Base(in.Path))
				err = stage.Copy(ctx, in.Path, copied)
			}
			if err != nil {
				return fault.At(in.Label, err)
			}
			g.snapshots[in.Path] = copied
		}
	}
	return nil
}

// ForgetInputs lets the next boot take the inputs as they are by then.
func (g *Games) ForgetInputs() error {
	var problems []error
	for _, copied := range g.snapshots {
		problems = append(problems, os.RemoveAll(filepath.Dir(copied)))
	}
	clear(g.snapshots)
	clear(g.gamePins)
	return errors.Join(problems...)
}

// useSnapshots points a side's inputs at the copies that exist.
func (g *Games) useSnapshots(side *Side) {
	if side == nil {
		return
	}
	for _, in := range side.Mods.inputs() {
		if copied := g.snapshots[in.Path]; copied != "" {
			in.Shown, in.Path = cmp.Or(in.Shown, in.Path), copied
		}
	}
}

// pinGame refuses an install that Steam has updated since the run first saw it.
func (g *Games) pinGame(dir string) error {
	pin, err := install.GamePin(dir)
	if err != nil {
		return err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if first, seen := g.gamePins[dir]; seen && first != pin {
		return fault.At(dir, fault.New(fault.Pins, "the game was updated during the run, so its tests would run on two builds").WithFix("run again"))
	}
	g.gamePins[dir] = pin
	return nil
}

// serverBoot numbers the servers' boots in the present report.
func (g *Games) serverBoot() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	if report := g.Run.Report(); report != g.numbered {
		g.numbered, g.boots = report, 0
	}
	g.boots++
	return g.boots
}

// AttachedGameLost reports whether a game that cannot be booted anew has had a
// fatal error, which ends the run.
func (g *Games) AttachedGameLost() bool {
	return slices.ContainsFunc(g.Members(), func(m *Member) bool {
		b, err := m.Boot()
		return err == nil && !m.owned() && (b.broken || b.Actor.Err() != nil)
	})
}
