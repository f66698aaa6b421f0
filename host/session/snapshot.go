package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"vtlua/host/base/fault"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
	"vtlua/host/stage"
)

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
