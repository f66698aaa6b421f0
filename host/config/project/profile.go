package project

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/bridge"
	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/config/spec"
	"vtlua/host/formats/bepinex"
	"vtlua/host/machine/install"
	"vtlua/host/machine/modmanager"
)

const profileFlag = "--profile"

// addProfile makes p load all of a mod manager's profile. The mod and what --with
// names take the place of the profile's builds of them, and the project's
// settings that of its settings. The project's dependencies only fill gaps.
func (p *Project) addProfile(ctx context.Context, profile *modmanager.Profile, warn func(error)) error {
	contents, err := profile.Contents()
	if err != nil {
		return err
	}
	for _, dir := range contents.Unstaged {
		warn(fault.At(profileFlag, fault.New(fault.Invalid, "%s is left out: only plugins, patchers and configs can be staged", dir).
			WithFix("add it to a loader of your own, and name that as loaderPackage in environments.json")))
	}
	p.Plugins = slices.DeleteFunc(p.Plugins, func(e Entry) bool {
		_, missing := os.Stat(e.Path.In(p.Dir))
		_, absent := profile.Package(string(e.Path))
		return missing != nil && absent == nil
	})
	underTest := slices.DeleteFunc(slices.Clone(p.Plugins), func(e Entry) bool { return e.flag != withFlag })
	if *p.Mod != "" {
		underTest = append(append(underTest, p.Probe...), Entry{Path: decode.Path(*p.Mod)})
	}
	replaced := p.identities(ctx, underTest...)
	plugins := slices.DeleteFunc(entriesOf(contents.Plugins), func(e Entry) bool {
		own := p.identities(ctx, e)
		return overlaps(own, replaced) || slices.ContainsFunc(own, install.IsCLIGUID) || slices.Contains(own, bridge.GUID)
	})
	if *p.Mod == "" && !slices.ContainsFunc(p.identities(ctx, plugins...), func(id string) bool { return !strings.HasPrefix(id, "/") }) {
		return fault.At(profileFlag, fault.New(fault.Invalid, "the profile %s has no enabled plugin, so there is nothing to try", profile.Name).
			WithFix("install mods in it, or name one: vtlua smoke MOD"))
	}
	p.Plugins, p.Patchers = p.fillGaps(ctx, plugins, p.Plugins), p.fillGaps(ctx, entriesOf(contents.Patchers), p.Patchers)
	p.Configs = append(p.unsetConfigs(contents.Configs), p.Configs...)
	return nil
}

func entriesOf(paths []string) (entries Paths) {
	for _, path := range paths {
		entries = append(entries, Entry{Path: decode.Path(path), flag: profileFlag})
	}
	return entries
}

// identities say what entries are builds of: each one's GUIDs or, if it has
// none, its assemblies' names after a "/".
func (p *Project) identities(ctx context.Context, entries ...Entry) (all []string) {
	for _, e := range entries {
		var guids, assemblies []string
		file, _ := p.pluginsOf(p.input("plugin", "", e)) // a boot judges it
		dlls, _ := bepinex.Check(ctx, bepinex.Set{Plugins: []bepinex.File{file}})
		for _, dll := range dlls {
			assemblies = append(assemblies, "/"+dll.Name)
			for _, plugin := range dll.Plugins {
				guids = append(guids, plugin.GUID)
			}
		}
		if guids == nil {
			guids = assemblies
		}
		all = append(all, guids...)
	}
	return all
}

func overlaps(a, b []string) bool {
	return slices.ContainsFunc(a, func(id string) bool { return slices.Contains(b, id) })
}

func (p *Project) fillGaps(ctx context.Context, profiles, projects Paths) Paths {
	present := p.identities(ctx, profiles...)
	return append(profiles, slices.DeleteFunc(slices.Clone(projects), func(e Entry) bool { return overlaps(p.identities(ctx, e), present) })...)
}

// unsetConfigs are the profile's configs that the project does not have.
func (p *Project) unsetConfigs(paths []string) Paths {
	var own []spec.Input
	for _, e := range p.Configs {
		own = append(own, p.input(spec.RoleConfig, "", e))
	}
	return entriesOf(slices.DeleteFunc(paths, func(path string) bool { return isSet(own, filepath.Base(path)) }))
}

// isSet reports whether a name in BepInEx/config is taken. The loader's and ValheimCLI's are the run's own.
func isSet(configs []spec.Input, name string) bool {
	taken := []string{"BepInEx.cfg", install.CLIConfigFile}
	for _, in := range configs {
		if in.InFolder || !files.IsDir(in.Path) {
			taken = append(taken, in.Name())
			continue
		}
		inside, _ := os.ReadDir(in.Path) // staging says what cannot be read
		for _, file := range inside {
			taken = append(taken, file.Name())
		}
	}
	return slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(other, name) })
}
