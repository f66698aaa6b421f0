package session

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"vtlua/host/assembly"
	"vtlua/host/digest"
	"vtlua/host/fault"
	"vtlua/host/install"
	"vtlua/host/machine"
	"vtlua/host/plan"
	"vtlua/host/saves"
	"vtlua/host/stage"
	"vtlua/host/transit"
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
	problems := []error{r.game.Require(r.role(), r.machine.OS), r.machine.Host.Admit(ctx, r.game.Dir), r.loader().Check(r.game, r.env.Architecture)}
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

func (r *resolved) loader() install.Loader {
	if r.Client != nil && r.Client.InPlace {
		return install.Loader(r.game.Dir)
	}
	return install.Loader(cmp.Or(r.env.Loader, r.game.Dir))
}

// cli finds ValheimCLI and, if it has one, its manifest.
func (r *resolved) cli(ctx context.Context) (file Input, manifest string, err error) {
	switch {
	case r.Mods != nil && r.Mods.CLI.Path != "":
		return r.Mods.CLI, r.Mods.Manifest, nil
	case r.env.CLI != "" && (r.Client == nil || !r.Client.InPlace):
		file.Path, manifest = filepath.Join(r.env.CLI, install.CLIFile), filepath.Join(r.env.CLI, install.ManifestFile)
	default:
		var plugins *install.Plugins
		var own install.DLL
		if plugins, err = install.Loader(r.game.Dir).Plugins(ctx); err == nil {
			own, err = plugins.CLI()
		}
		file.Path = own.Path
	}
	file.Label, file.InstallAs, file.Plugin = "ValheimCLI", install.CLIFile, true
	return file, manifest, err
}

func (r *resolved) profileSpec(ctx context.Context) (spec stage.ProfileSpec, manifest string, err error) {
	cli, manifest, err := r.cli(ctx)
	spec = stage.ProfileSpec{Install: r.game, Runtime: r.env.Runtime, Name: r.Profile, Loader: r.env.Loader,
		CLI: stage.File{Source: cli.Path, SHA256: cli.SHA256}, CLIPort: r.port(), InstallMods: r.Mods == nil}
	if r.Mods != nil {
		spec.Files = r.Mods.files()
	}
	return spec, manifest, err
}

func (r *resolved) port() int {
	if r.Server != nil {
		return r.Server.Port
	}
	return r.Client.Port
}

// readMods judges the inputs as BepInEx would, and returns the plugins' DLLs.
func (r *resolved) readMods(ctx context.Context) ([]assembly.DLL, error) {
	set := assembly.Set{Optional: r.Mods.Optional, Process: "valheim"}
	if r.Server != nil {
		set.Process = "valheim_server"
	}
	if r.game != nil {
		set.Managed, set.Process = r.game.Managed, r.game.Process()
		if core := filepath.Join(string(r.loader()), "BepInEx", "core"); isDir(core) {
			set.Core = core
		}
		if cli, _, err := r.cli(ctx); err == nil {
			set.Plugins = append(set.Plugins, cli.File)
		}
	} else if cli := filepath.Join(r.machine.Data, machine.CLIDir, install.CLIFile); exists(cli) {
		set.Plugins = append(set.Plugins, assembly.File{Label: "ValheimCLI", Path: cli})
	}
	for _, in := range r.Mods.Plugins {
		set.Plugins = append(set.Plugins, in.File)
	}
	for _, in := range r.Mods.Patchers {
		set.Patchers = append(set.Patchers, in.File)
	}
	dlls, err := assembly.Check(ctx, set)
	problems := []error{err}
	for _, in := range r.Mods.Configs {
		if !exists(in.Path) {
			problems = append(problems, fault.At(in.Label, fault.New(fault.Refused, "%s does not exist", cmp.Or(in.Shown, in.Path)).WithFix("check the path")))
		}
	}
	return dlls, errors.Join(problems...)
}

// pinFromInputs pins a game that is not staged to the builds that the project
// names, so that an older one in its install cannot pass for them. An install
// that runs in place also keeps its other plugins.
func (r *resolved) pinFromInputs(ctx context.Context, pins *plan.Pins) error {
	if r.Mods == nil {
		return nil
	}
	found := plan.Pins{}
	if r.game != nil && len(r.Mods.Plugins) > 0 {
		installed, err := r.loader().Plugins(ctx)
		if err != nil {
			return err
		}
		found = installed.Observe(r.game)
	}
	dlls, _ := r.readMods(ctx) // check reports its problems
	for _, dll := range dlls {
		md5, err := digest.MD5(dll.Path)
		if err != nil {
			return err
		}
		for _, plugin := range dll.Plugins {
			found[plugin.GUID] = md5
		}
	}
	*pins = found.With(*pins)
	return nil
}
