package session

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"vtlua/host/base/disk"
	"vtlua/host/base/fault"
	"vtlua/host/config/plan"
	"vtlua/host/formats/bepinex"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
	"vtlua/host/stage"
)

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
		file.Path, err = install.Loader(r.game.Dir).CLIPath(ctx)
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
	for _, pack := range r.cliPacks(cli.Path) {
		spec.Files = append(spec.Files, stage.File{Role: "cli-pack", Source: pack.Path, Target: stage.Plugins + "/" + filepath.Base(pack.Path)})
	}
	return spec, manifest, err
}

// cliPacks are those of the machine's ValheimCLI. Inputs that pin their own name every file.
func (r *resolved) cliPacks(core string) (packs []bepinex.File) {
	if core == "" || r.Mods != nil && r.Mods.CLI.Path != "" {
		return nil
	}
	for _, path := range install.CLIPacks(core) {
		packs = append(packs, bepinex.File{Label: "ValheimCLI", Path: path})
	}
	return packs
}

// readMods judges the inputs as BepInEx would, and returns the plugins' DLLs.
func (r *resolved) readMods(ctx context.Context) ([]bepinex.DLL, error) {
	set := bepinex.Set{Optional: r.Mods.Optional, Strict: r.Mods.Strict, Warn: r.warn, Process: "valheim"}
	if r.Server != nil {
		set.Process = "valheim_server"
	}
	if r.game != nil {
		set.Managed, set.Process = r.game.Managed, r.game.Process()
		if core := filepath.Join(string(r.loader()), "BepInEx", "core"); disk.IsDir(core) {
			set.Core = core
		}
		if cli, _, err := r.cli(ctx); err == nil {
			set.Plugins = append(r.cliPacks(cli.Path), cli.File)
		}
	} else if cli := filepath.Join(r.machine.Data, machine.CLIDir, install.CLIFile); exists(cli) {
		set.Plugins = append(r.cliPacks(cli), bepinex.File{Label: "ValheimCLI", Path: cli})
	}
	for _, in := range r.Mods.Plugins {
		set.Plugins = append(set.Plugins, in.File)
	}
	for _, in := range r.Mods.Patchers {
		set.Patchers = append(set.Patchers, in.File)
	}
	dlls, err := bepinex.Check(ctx, set)
	var rename func(path, name string)
	if r.game != nil && !r.Mods.Strict && (r.Client == nil || !r.Client.InPlace) {
		rename = r.Mods.rename
	}
	problems := []error{err, install.MakePinnable(dlls, rename)}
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
func (r *resolved) pinFromInputs(ctx context.Context, pins *plan.Pins) (err error) {
	if r.Mods == nil {
		return nil
	}
	var installed *install.Plugins
	if r.game != nil && len(r.Mods.Plugins) > 0 {
		if installed, err = r.loader().Plugins(ctx); err != nil {
			return err
		}
	}
	dlls, _ := r.readMods(ctx) // check reports its problems
	found, err := install.PinsOfBuilds(dlls, installed, r.game)
	*pins = plan.Pins(found).With(*pins)
	return err
}
