package computer

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"

	"vtlua/bridge"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/config/spec"
	"vtlua/host/formats/bepinex"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
	"vtlua/host/stage"
)

// cli finds ValheimCLI and, if it has one, its manifest.
func (g game) cli(ctx context.Context) (file spec.Input, manifest string, err error) {
	switch {
	case g.Mods != nil && g.Mods.CLI.Path != "":
		return g.Mods.CLI, g.Mods.Manifest, nil
	case g.Environment.CLI != "" && !g.InPlace:
		file.Path, manifest = filepath.Join(g.Environment.CLI, install.CLIFile), filepath.Join(g.Environment.CLI, install.ManifestFile)
	default:
		file.Path, err = install.Loader(g.install.Dir).CLIPath(ctx)
	}
	file.Label, file.InstallAs, file.Plugin = "ValheimCLI", install.CLIFile, true
	return file, manifest, err
}

func (g game) profileSpec(ctx context.Context) (profile stage.ProfileSpec, manifest string, err error) {
	cli, manifest, err := g.cli(ctx)
	profile = stage.ProfileSpec{Install: g.install, Runtime: g.Environment.Runtime, Name: g.Profile, Loader: g.Environment.Loader,
		CLI: stage.File{Source: cli.Path, SHA256: cli.SHA256}, CLIPort: g.Port, InstallMods: g.Mods == nil}
	if g.Mods != nil {
		profile.Files = filesOf(g.Mods)
	}
	if g.WantsBridge() {
		profile.Files = append(profile.Files, stage.File{Role: "bridge", Content: bridge.DLL, Target: stage.Plugins + "/" + bridge.File})
	}
	for _, pack := range g.cliPacks(cli.Path) {
		profile.Files = append(profile.Files, stage.File{Role: "cli-pack", Source: pack.Path, Target: stage.Plugins + "/" + filepath.Base(pack.Path)})
	}
	return profile, manifest, err
}

// cliPacks are those of the machine's ValheimCLI. Inputs that pin their own name every file.
func (g game) cliPacks(core string) (packs []bepinex.File) {
	if core == "" || g.Mods != nil && g.Mods.CLI.Path != "" {
		return nil
	}
	for _, path := range install.CLIPacks(core) {
		packs = append(packs, bepinex.File{Label: "ValheimCLI", Path: path})
	}
	return packs
}

// readMods judges the inputs as BepInEx would, and returns the plugins' DLLs.
func (g game) readMods(ctx context.Context, warn func(error)) ([]bepinex.DLL, error) {
	set := bepinex.Set{Optional: g.Mods.Optional, Strict: g.Mods.Strict, Warn: warn, Process: "valheim"}
	if g.IsServer() {
		set.Process = "valheim_server"
	}
	if g.install != nil {
		set.Managed, set.Process = g.install.Managed, g.install.Process()
		if core := filepath.Join(string(g.loader()), "BepInEx", "core"); files.IsDir(core) {
			set.Core = core
		}
		if cli, _, err := g.cli(ctx); err == nil {
			set.Plugins = append(g.cliPacks(cli.Path), cli.File)
		}
	} else if cli := filepath.Join(g.machine.Data, machine.CLIDir, install.CLIFile); files.Exists(cli) {
		set.Plugins = append(g.cliPacks(cli), bepinex.File{Label: "ValheimCLI", Path: cli})
	}
	for _, in := range g.Mods.Plugins {
		set.Plugins = append(set.Plugins, in.File)
	}
	for _, in := range g.Mods.Patchers {
		set.Patchers = append(set.Patchers, in.File)
	}
	dlls, err := bepinex.Check(ctx, set)
	var rename func(path, name string)
	if g.install != nil && !g.Mods.Strict && !g.InPlace {
		rename = g.rename
	}
	problems := []error{err, install.MakePinnable(dlls, rename)}
	for _, in := range g.Mods.Configs {
		if !files.Exists(in.Path) {
			problems = append(problems, fault.At(in.Label, fault.New(fault.Refused, "%s does not exist", cmp.Or(in.Shown, in.Path)).WithFix("check the path")))
		}
	}
	return dlls, errors.Join(problems...)
}

// pinFromInputs pins a game that is not staged to the builds that the project
// names, so that an older one in its install cannot pass for them. An install
// that runs in place also keeps its other plugins.
func (g game) pinFromInputs(ctx context.Context) (err error) {
	var installed *install.Plugins
	if g.install != nil && len(g.Mods.Plugins) > 0 {
		if installed, err = g.loader().Plugins(ctx); err != nil {
			return err
		}
	}
	dlls, _ := g.readMods(ctx, nil) // check reports its problems
	found, err := install.PinsOfBuilds(dlls, installed, g.install)
	g.Pins = spec.Pins(found).With(g.Pins)
	return err
}

// rename stages the plugin at path under another name.
func (g game) rename(path, name string) {
	for i := range g.Mods.Plugins {
		if g.Mods.Plugins[i].Path == path {
			g.Mods.Plugins[i].InstallAs = name
		}
	}
}

// filesOf says where each input goes. A folder that a person named as configs is
// emptied into BepInEx/config; any other folder keeps its name.
func filesOf(m *spec.Mods) (all []stage.File) {
	for i, list := range [][]spec.Input{m.Plugins, m.Patchers, m.Configs} {
		folder := []string{stage.Plugins, stage.Patchers, stage.Configs}[i]
		for _, in := range list {
			target := path.Join(folder, in.Name())
			if folder == stage.Configs && !in.InFolder && files.IsDir(in.Path) {
				target = folder
			}
			all = append(all, stage.File{Role: in.Role, Source: in.Path, Target: target, SHA256: in.SHA256})
		}
	}
	return all
}
