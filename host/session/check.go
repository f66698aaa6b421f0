package session

import (
	"context"
	"errors"
	"slices"

	"vtlua/host/base/fault"
	"vtlua/host/formats/saves"
	"vtlua/host/game/transit"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
)

// Check finds every problem of a spec that shows without staging or starting
// anything. Staging makes the same checks.
func Check(ctx context.Context, m *machine.Machine, spec Spec, inPlace bool) error {
	server, client, err := resolve(ctx, m, spec, inPlace, nil)
	return check(ctx, server, client, err)
}

func check(ctx context.Context, server, client *resolved, unresolved error) error {
	problems := []error{unresolved}
	var installs []*install.Install
	for _, r := range []*resolved{server, client} {
		if r == nil {
			continue
		}
		if r.game != nil {
			installs = append(installs, r.game)
		}
		// A raw plan's checks presume a valid plan; the mods' do not.
		if r.Mods != nil || unresolved == nil {
			problems = append(problems, r.check(ctx))
		}
	}
	if len(installs) > 1 {
		problems = append(problems, install.CheckNetworkVersions(installs...))
	}
	return Distinct(problems...)
}

// Distinct joins errors, each text once: the sides and sessions of a project
// share most of their inputs.
func Distinct(problems ...error) error {
	seen := map[string]bool{}
	return errors.Join(slices.DeleteFunc(fault.Split(errors.Join(problems...)), func(err error) bool {
		repeated := seen[err.Error()]
		seen[err.Error()] = true
		return repeated
	})...)
}

// capabilities are those that the game must offer beside its plan's.
func (r *resolved) capabilities() []string {
	var own []string
	switch p := r.Client; {
	case p == nil:
	case p.HostWorld != nil:
		own = transit.HostCapabilities
	case p.Joins():
		own = transit.JoinCapabilities
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(own, r.Capabilities))))
}

func (r *resolved) check(ctx context.Context) error {
	switch {
	case r.Mods == nil && r.Server != nil:
		return r.Server.Preflight(ctx, r.machine)
	case r.Mods == nil:
		return r.Client.Preflight(ctx, r.machine, r.capabilities()...)
	case r.game == nil:
		_, err := r.readMods(ctx)
		return err
	case r.Client != nil && r.Client.InPlace:
		p := r.Client.Clone()
		p.HostWorld = nil
		_, err := r.readMods(ctx)
		return errors.Join(err, p.Preflight(ctx, r.machine, r.capabilities()...))
	}
	problems := []error{r.checkInstallPins(), r.game.Require(r.role(), r.machine.OS), r.machine.Host.Admit(ctx, r.game.Dir), r.loader().Check(r.game, r.env.Architecture)}
	if world, err := saves.Discover(string(r.world.Fixture.Source)); r.world.Fixture.Source != "" && err == nil {
		problems = append(problems, fault.At("world", world.CheckVersion(r.game.Managed)))
	}
	profile, manifest, cliErr := r.profileSpec(ctx)
	_, err := r.readMods(ctx)
	if cliErr == nil && err == nil {
		_, err = profile.Contents()
	}
	if cliErr == nil && manifest != "" {
		var read *install.Manifest
		if read, cliErr = install.ReadManifest(manifest); cliErr == nil {
			cliErr = read.Provides(r.capabilities()...)
		}
	}
	return errors.Join(append(problems, cliErr, err)...)
}

// installPins are the plan's, and nil when it leaves them to be observed.
func (r *resolved) installPins() *install.PinSet {
	if r.Server != nil {
		return r.Server.RuntimePins
	}
	return r.Client.InstallPins
}

func (r *resolved) checkInstallPins() error {
	if pins := r.installPins(); pins != nil {
		return install.CheckPins(*pins, r.game.Dir, r.game.Dir)
	}
	return nil
}

func (r *resolved) port() int {
	if r.Server != nil {
		return r.Server.Port
	}
	return r.Client.Port
}
