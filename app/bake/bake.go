// Package bake is `vtlua bake`: it has the game generate a world, and saves that as a fixture.
package bake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/config/project"
	"vtlua/host/formats/saves"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/host/session"
)

// Order says which world becomes a fixture, and where.
type Order struct {
	Dir     string
	Session string // "": the default one
	Seed    string // "": the project's
}

// Run gives Dir the whole world or nothing, and nothing from a failed run.
func Run(ctx context.Context, games *session.Games, p *project.Project, order Order) error {
	scope := run.In(ctx)
	var name string
	err := scope.Step(evidence.Preflight, "check what to bake", evidence.StepOptions{}, func() (err error) {
		p, name, err = describe(p, order)
		return errors.Join(checkEmpty(order.Dir), err)
	})
	if err != nil {
		return err
	}
	current := session.Current{Games: games, Describe: p.Spec}
	s, err := current.Prepare(ctx, name)
	if err != nil {
		return err
	}
	_ = session.Test{Name: "save the generated world"}.Run(ctx, games, func(ctx context.Context) error { // the step holds the error
		_, err := s.Holder().Save(ctx)
		return err
	})
	if current.Release(ctx); ctx.Err() != nil || len(scope.Report.Result().Failures()) > 0 {
		return cmp.Or[error](fault.Ended(ctx), fault.New(fault.Failed, "nothing was written to %s, since the run failed", order.Dir))
	}
	var world *saves.World
	err = scope.Step(evidence.Scenario, "copy it to "+order.Dir, evidence.StepOptions{}, func() (err error) {
		world, err = copyFixture(s.Holder().Facts.SaveFolder, order.Dir)
		return err
	})
	if err != nil {
		return err
	}
	dir := files.Abs(order.Dir)
	if relative, err := filepath.Rel(p.Dir, dir); err == nil {
		dir = relative
	}
	scope.Report.Print(fmt.Sprintf("baked the seed %s; in %s write:\n  world = { fixture = %q },\n", world.SeedName, project.FileName, filepath.ToSlash(dir)))
	return nil
}

// describe narrows a session to the one game that generates its world.
func describe(p *project.Project, order Order) (narrow *project.Project, name string, err error) {
	if name, err = p.SessionName(order.Session); err != nil {
		return nil, "", fault.At("--session", err)
	}
	first := p.Sessions[name].Games[0]
	if !first.Owned() || first.SaveFolder.Source != "" || first.Joins() || first.HostWorld != nil {
		return nil, "", fault.New(fault.Refused, "the session %s does not generate the project's world", name).
			WithFix("pass --session with one whose server or host vtlua starts, and which names no world of its own")
	}
	alone := &project.Game{Game: first.Copy(), Own: first.Own}
	alone.Enter = !alone.IsServer()
	narrow = new(*p)
	narrow.Sessions = map[string]project.Session{name: {Games: []*project.Game{alone}}}
	narrow.World.Fixture, narrow.World.Seed = "", cmp.Or(order.Seed, p.World.Seed)
	if narrow.World.Seed == "" {
		return nil, "", fault.New(fault.Refused, "the project's world is a fixture, so it has no seed to generate one from").
			WithFix("pass --seed NAME; vtlua inspect shows the seed of a fixture")
	}
	return narrow, name, fault.At("--seed", saves.CheckSeedName(narrow.World.Seed))
}

func checkEmpty(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Lstat(dir); err != nil { // Windows says so of a file too
			return nil
		}
	}
	if err != nil || len(entries) > 0 {
		return fault.At(dir, fault.New(fault.Refused, "is no new or empty folder, and bake replaces nothing").WithFix("name another, or delete it first"))
	}
	return nil
}

// copyFixture takes the world's own folder, without the game's backups of it.
func copyFixture(saved, dir string) (*saves.World, error) {
	world, err := saves.Open(saved)
	if err != nil {
		return nil, err
	}
	if !world.NeedsDB || world.Legacy {
		return nil, fault.At(saved, fault.New(fault.Failed, "holds no world that Valheim 1.0 has saved").WithFix("update the game"))
	}
	if err := errors.Join(checkEmpty(dir), os.MkdirAll(dir, 0o777)); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp(dir, ".baking-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if err := os.CopyFS(filepath.Join(scratch, world.Name), os.DirFS(filepath.Join(world.Root, world.Name))); err != nil {
		return nil, err
	}
	if world, err = saves.Discover(scratch); err != nil {
		return nil, err
	}
	return world, os.Rename(filepath.Join(scratch, world.Name), filepath.Join(dir, world.Name))
}
