package computer

import (
	"cmp"
	"context"
	"net"
	"path/filepath"
	"slices"

	"vtlua/bridge"
	"vtlua/host/base/files"
	"vtlua/host/config/spec"
	"vtlua/host/formats/saves"
	"vtlua/host/game/clr"
	"vtlua/host/machine/install"
	"vtlua/host/stage"
)

// staged is a game's share of this computer.
type staged struct {
	game
	local     *Local
	facts     Facts
	effects   *stage.Effects
	profile   *stage.Profile
	hosted    *stage.HostedWorld
	character *stage.Character

	// Guarded by the computer's mutex.
	pid     int       // of its latest process
	waiting []*staged // closed, and to be removed with this one
}

// Stage is Computer's.
func (c *Local) Stage(ctx context.Context, described *spec.Game, evidence string) (Staged, error) {
	g, err := c.open(described)
	if err != nil {
		return nil, err
	}
	stager, err := c.Stager(ctx)
	if err != nil {
		return nil, err
	}
	s := &staged{game: g, local: c, facts: Facts{Pins: g.Pins}, effects: stager.Effects(g.Role, evidence)}
	c.mu.Lock()
	c.staged = append(c.staged, s)
	c.mu.Unlock()
	if err := s.stageWorld(ctx); err != nil || !g.Owned() {
		return s, err
	}
	if s.facts.Loader = string(g.loader()); !g.InPlace {
		err = s.stageProfile(ctx)
	}
	if err == nil && !g.IsServer() {
		err = s.stageCharacter(ctx)
	}
	if err == nil {
		s.facts.InstallPins, err = install.PinsOf(g.install.Dir, s.facts.Loader)
	}
	return s, err
}

func (s *staged) Facts() Facts { return s.facts }

func (s *staged) Verify() error {
	if s.profile == nil {
		return nil
	}
	return s.profile.Verify()
}

func (s *staged) SetAdmins(entries []string) error {
	return s.effects.SetAdmins(s.facts.SaveFolder, entries)
}

func (s *staged) stageWorld(ctx context.Context) (err error) {
	f := &s.facts
	switch {
	case s.HostWorld != nil:
		if s.hosted, err = s.effects.HostWorld(ctx, stage.StartingWorld(s.World), string(s.HostWorld.SaveDirectory)); err == nil {
			f.World = install.WorldIdentity{Name: s.hosted.Name, UID: s.hosted.UID}
		}
	case !s.IsServer():
	case s.World.Name != "":
		var world *saves.World
		if f.SaveFolder, world, err = s.effects.SaveFolder(ctx, stage.StartingWorld(s.World)); err == nil {
			f.World = install.WorldIdentity{Name: world.Name, UID: world.UID}
		}
	default:
		if f.World, err = s.checkSaveFolder(ctx); err == nil {
			f.SaveFolder, err = s.effects.CopySaveFolder(ctx, s.SaveFolder)
		}
	}
	return err
}

func (s *staged) stageProfile(ctx context.Context) error {
	described, manifest, err := s.profileSpec(ctx)
	if err != nil {
		return err
	}
	if s.profile, err = s.effects.Profile(ctx, described); err != nil {
		return err
	}
	f, p := &s.facts, s.profile
	f.Loader, f.Profile, f.LeftOut, f.Manifest = p.Dir, p.Dir, p.LeftOut, cmp.Or(string(s.CLIManifest), manifest)
	plugins, err := p.Plugins(ctx)
	if err != nil {
		return err
	}
	if f.Pins = s.pinsOf(plugins); p.OwnCLIConfig {
		if f.Standing, err = p.Expect(s.standing(f.Pins)); err != nil {
			return err
		}
	}
	if s.WantsBridge() {
		_ = bridge.MakeFolder(filepath.Join(p.Dir, "BepInEx")) // without it only vt.clr fails, and names the folder
	}
	f.Files = p.Files
	return s.checkLoader(install.Loader(p.Dir), plugins, f.Pins, manifest, f.World)
}

// standing is the text of the file that ValheimCLI checks before each command.
func (s *staged) standing(pins spec.Pins) string {
	world := spec.Pins{"world": "any"}
	if uid := cmp.Or(s.facts.World.UID, s.ExpectedWorld); uid != "" {
		world = spec.Pins{spec.WorldUIDKey: uid}
	}
	return pins.Plugins().With(world).File()
}

func (s *staged) Repin(pins spec.Pins) error {
	if s.facts.Standing == "" {
		return nil
	}
	return s.profile.ChangeExpectations(s.standing(pins))
}

func (s *staged) Bridge(ctx context.Context) (net.Conn, string, error) {
	return clr.Local(filepath.Join(s.facts.Loader, "BepInEx"))(ctx)
}

func (s *staged) stageCharacter(ctx context.Context) (err error) {
	switch {
	case s.NewCharacter:
		s.character, err = s.effects.FreshCharacter(ctx, s.Character)
	case s.CharacterStore != "":
		s.character, err = s.effects.StoredCharacter(ctx, s.CharacterStore, s.Character)
	default:
		s.character, err = s.effects.ExistingCharacter(ctx, s.Character)
	}
	return err
}

func (s *staged) Remove(stillHosted bool) (parts []Undo) {
	if s.hosted != nil && stillHosted {
		s.hosted.Leave()
	} else if s.hosted != nil {
		parts = append(parts, Undo{HostedWorld, s.Game, s.hosted.Undo})
	}
	c := s.local
	c.mu.Lock()
	defer c.mu.Unlock()
	c.staged = slices.DeleteFunc(c.staged, func(other *staged) bool { return other == s })
	closed := append([]*staged{s}, s.waiting...)
	// Windows deletes no link to a file that runs, so the profiles of one install go with the last of their games.
	for _, other := range c.staged {
		if s.profile != nil && other.profile != nil && other.install.Dir == s.install.Dir {
			if other.waiting = append(other.waiting, closed...); s.character != nil {
				parts = append(parts, Undo{Character, s.Game, s.character.Undo})
			}
			return parts
		}
	}
	for _, one := range closed {
		if one.profile != nil {
			parts = append(parts, Undo{Profile, one.Game, one.removeProfile})
		}
		parts = append(parts, Undo{UserFiles, one.Game, func(ctx context.Context) (stage.Outcome, error) { return stage.Outcome{}, one.effects.Undo(ctx) }})
	}
	return parts
}

func (s *staged) removeProfile(ctx context.Context) (stage.Outcome, error) {
	outcome, err := s.profile.Undo(ctx)
	outcome.Remains = err != nil && files.Exists(s.profile.Dir)
	return outcome, err
}
