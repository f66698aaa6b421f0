package project

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"vtlua/host/base/fault"
	"vtlua/host/formats/saves"
	"vtlua/host/run/evidence"
	"vtlua/host/session"
)

// Bake says which world becomes a fixture, and where.
type Bake struct {
	Dir     string
	Session string // "": the default one
	Seed    string // "": the project's
}

// Bake has the session's server or host generate the world, and saves that as a
// fixture. Dir gets the whole world or nothing, and nothing from a failed run.
func (b *Booter) Bake(ctx context.Context, order Bake) (*saves.World, error) {
	var name string
	baker := Booter{Games: b.Games}
	err := b.Games.Run.Step(evidence.Preflight, "check what to bake", evidence.StepOptions{}, func() (err error) {
		baker.Project, name, err = b.Project.forBaking(order)
		return errors.Join(checkEmpty(order.Dir), err)
	})
	if err != nil {
		return nil, err
	}
	s, err := baker.Prepare(ctx, name)
	if err != nil {
		return nil, err
	}
	host := s.Host()
	err = b.Games.Within(ctx, session.Scope{Name: "save the generated world"}, func(ctx context.Context) error {
		_, err := host.Save(ctx)
		return err
	})
	baker.Release()
	result := b.Games.Run.Report().Result()
	// A run that is still going counts as interrupted; err and ctx tell of a real interruption.
	failed := func(step evidence.StepResult) bool { return !step.Passed && step.Kind != fault.Interrupted }
	if err != nil || ctx.Err() != nil || slices.ContainsFunc(result.Steps, failed) {
		return nil, cmp.Or[error](fault.Ended(ctx), fault.New(fault.Failed, "nothing was written to %s, since the run failed", order.Dir))
	}
	saved := host.SaveFolder()
	if host.Server == nil {
		saved = result.Provenance["hostWorldEvidence"]
	}
	var world *saves.World
	err = b.Games.Run.Step(evidence.Scenario, "copy it to "+order.Dir, evidence.StepOptions{}, func() (err error) {
		world, err = copyFixture(saved, order.Dir)
		return err
	})
	if err != nil {
		return nil, err
	}
	return world, nil
}

// forBaking narrows the project to the one game that holds the session's world.
func (p *Project) forBaking(order Bake) (*Project, string, error) {
	name, err := p.SessionName(order.Session)
	if err != nil {
		return nil, "", fault.At("--session", err)
	}
	narrow, s := *p, p.Sessions[name]
	switch {
	case s.Server != nil && s.Server.Owned() && s.Server.World.Source == "":
		s.Client = nil
	case s.Server == nil && s.Client.Owned() && !s.Client.Joins() && s.Client.HostWorld == nil:
		client := *s.Client
		client.Start, s.Client = "world", &client
	default:
		return nil, "", fault.New(fault.Refused, "the session %s does not generate the project's world", name).
			WithFix("pass --session with one whose server or host vtlua starts, and which names no world of its own")
	}
	narrow.Sessions = map[string]Session{name: s}
	narrow.World.Fixture, narrow.World.Seed = "", cmp.Or(order.Seed, p.World.Seed)
	if narrow.World.Seed == "" {
		return nil, "", fault.New(fault.Refused, "the project's world is a fixture, so it has no seed to generate one from").
			WithFix("pass --seed NAME; vtlua inspect shows the seed of a fixture")
	}
	return &narrow, name, fault.At("--seed", saves.CheckSeedName(narrow.World.Seed))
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
