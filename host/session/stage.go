package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"vtlua/host/config/plan"
	"vtlua/host/formats/saves"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
	"vtlua/host/run/evidence"
)

// checkMachine refuses a launch that the running system would not allow, before
// anything is staged for it.
func (m *Member) checkMachine(ctx context.Context) error {
	g := m.session.games
	if m.Server != nil {
		g.Run.Secrets.Add(m.Server.Passwords()...)
	} else if g.Run.Secrets.Add(m.Client.Passwords()...); m.Client.PasswordVariable != "" {
		g.Run.HidePassword(m.Client.PasswordVariable)
	}
	if !m.owned() {
		return nil
	}
	var ours []int
	for _, other := range g.Members() {
		if p := other.Process(); p.PID != nil {
			ours = append(ours, *p.PID)
		}
	}
	// Windows removes no link to a file that another server has open, so the profile would stay.
	shared := ""
	if m.Server != nil && m.game.OS == machine.Windows {
		shared = m.game.Dir
	}
	running := install.CheckRunning(ctx, m.machine, m.Client != nil, shared, ours...)
	if m.session.spec.StageOnly {
		return running
	}
	if m.Server != nil {
		return errors.Join(m.Server.CheckOutput(m.report().Dir()), running, install.CheckCLIPort(m.Server.Port), install.CheckGamePort(m.Server.GamePort()))
	}
	return errors.Join(running, m.Client.CheckMachine(ctx, m.machine))
}

func (m *Member) stage(ctx context.Context) error {
	if !m.owned() {
		if m.pins = m.planned(); m.Server != nil {
			m.files.World.UID = m.Server.Pins.Get(plan.WorldUIDKey)
		}
		if m.Server != nil || m.Client.HostWorld == nil {
			m.expected = m.expectedWorld()
			return nil
		}
	}
	g := m.session.games
	return g.Step(evidence.Setup, "stage the "+m.Name(), m.session.options(m.role()), func() error {
		began := time.Now()
		m.report().Progress(m.Name(), "staging", evidence.NoFraction)
		stager, err := g.Run.Stager(ctx)
		if err != nil {
			return err
		}
		m.effects = stager.Actor(m.role(), m.report().Dir())
		steps := []func(context.Context) error{m.stageWorld}
		if m.owned() {
			steps = append(steps, m.stageProfile, m.stageCharacter, m.checkLaunch)
		}
		for _, step := range steps {
			if err := step(ctx); err != nil {
				return err
			}
		}
		m.report().Provenance("disposableStageSeconds", fmt.Sprintf("%.3f", time.Since(began).Seconds()))
		return nil
	})
}

func (m *Member) planned() plan.Pins {
	if m.Server != nil {
		return m.Server.Pins
	}
	return m.Client.Pins
}

func (m *Member) stageWorld(ctx context.Context) (err error) {
	switch {
	case m.Server != nil && m.world.Name != "":
		var world *saves.World
		if m.saves, world, err = m.effects.SaveFolder(ctx, m.world); err == nil {
			m.files.World = install.World{Name: world.Name, UID: world.UID}
		}
	case m.Server != nil:
		if m.files.World, err = m.Server.CheckWorld(ctx); err == nil {
			m.saves, err = m.effects.CopySaveFolder(ctx, m.Server.World)
		}
	case m.Client.HostWorld != nil:
		if m.hosted, err = m.effects.HostWorld(ctx, m.world, string(m.Client.HostWorld.SaveDirectory)); err == nil {
			m.files.World = install.World{Name: m.hosted.Name, UID: m.hosted.UID}
			m.report().Provenance("hostWorld", m.hosted.Name)
		}
	}
	if m.expected = m.expectedWorld(); m.files.World.UID != "" {
		m.report().Provenance("worldUid", m.files.World.UID)
	}
	return err
}

func (m *Member) stageProfile(ctx context.Context) error {
	m.files.Game, m.files.Architecture, m.files.Capabilities = m.game, m.env.Architecture, m.capabilities()
	if m.Client != nil && m.Client.InPlace {
		m.files.Loader, m.pins = m.loader(), m.planned()
		return nil
	}
	spec, manifest, err := m.profileSpec(ctx)
	if err != nil {
		return err
	}
	if m.Staged, err = m.effects.Profile(ctx, spec); err != nil {
		return err
	}
	m.files.Loader, m.files.Manifest, m.files.ModsChecked = install.Loader(m.Staged.Dir), manifest, m.Mods != nil
	// The pins come from the staged files and never from the game, which may skip a plugin.
	if m.files.Plugins, err = m.Staged.Plugins(ctx); err != nil {
		return err
	}
	m.pins = plan.Pins(m.files.Plugins.Observe(m.game)).With(m.planned())
	if m.Staged.OwnCLIConfig {
		world := plan.Pins{"world": "any"}
		if m.expected != "" {
			world = plan.Pins{plan.WorldUIDKey: m.expected}
		}
		m.standing, err = m.Staged.Expect(m.pins.Plugins().With(world).File())
	}
	return err
}

func (m *Member) expectedWorld() string {
	if server := m.session.Server; server != nil {
		return cmp.Or(m.files.World.UID, server.files.World.UID)
	}
	return m.files.World.UID
}

func (m *Member) stageCharacter(ctx context.Context) (err error) {
	switch {
	case m.Client == nil:
	case m.fresh:
		m.character, err = m.effects.FreshCharacter(ctx, m.Client.Character)
	case m.Store != "":
		m.character, err = m.effects.StoredCharacter(ctx, m.Store, m.Client.Character)
	default:
		m.character, err = m.effects.ExistingCharacter(ctx, m.Client.Character)
	}
	return err
}

// checkLaunch judges what was staged, and records where each pin came from.
func (m *Member) checkLaunch(ctx context.Context) (err error) {
	if m.Server != nil {
		err = m.Server.CheckLaunch(ctx, m.machine, m.files)
	} else if m.session.spec.StageOnly {
		err = m.Client.CheckStaged(ctx, m.machine, m.files)
	} else {
		err = m.Client.CheckLaunch(ctx, m.machine, m.files)
	}
	if err != nil {
		return err
	}
	pins, err := m.InstallPins()
	if err != nil {
		return err
	}
	report, name := m.report(), m.Name()
	report.Provenance(name+"GameSha256", pins.Game)
	report.Provenance(name+"LoaderSha256", pins.Loader)
	report.Provenance(name+"PatchersSha256", pins.Patchers)
	origin := map[bool]string{true: "plan", false: "observed"}
	report.PinOrigin(name+".installPins", origin[m.installPins() != nil])
	for guid := range m.pins.Plugins() {
		report.PinOrigin(name+".plugins."+guid, origin[m.planned().Get(guid) != ""])
	}
	return nil
}

// InstallPins are those of an owned game with the loader that it runs with.
func (m *Member) InstallPins() (install.PinSet, error) {
	return install.PinsOf(m.game.Dir, string(m.files.Loader))
}
