package project

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/config/spec"
	"vtlua/host/formats/bepinex"
	"vtlua/host/machine"
	"vtlua/host/machine/modmanager"
)

// WithMod is p with another build as its mod. For a zip, unpacked is what it held when it was named.
func (p *Project) WithMod(path, flag string, unpacked *modmanager.Zip) *Project {
	other := *p
	other.Mod, other.modFlag, other.modZip = new(Mod(path)), flag, unpacked
	return &other
}

// isZip is false for one that lies in a profile, which is a mod's asset.
func isZip(in spec.Input) bool { return !in.InFolder && modmanager.IsZip(in.Path) }

// unpack gives nil for what is no zip.
func (p *Project) unpack(in spec.Input) (*modmanager.Zip, error) {
	if !isZip(in) {
		return nil, nil
	}
	if p.modZip != nil && in.Path == string(*p.Mod) {
		return p.modZip, nil
	}
	z, err := modmanager.Unpack(in.Path)
	return z, fault.At(in.Label, fault.At(in.Shown, err))
}

// pluginsOf is where an input's plugins are.
func (p *Project) pluginsOf(in spec.Input) (bepinex.File, error) {
	z, err := p.unpack(in)
	if z != nil {
		in.Path = z.Plugins
	}
	return in.File, err
}

// installer puts the contents of zips in their place among a game's mods, with what their manifests need.
type installer struct {
	*Project
	machine *machine.Machine
	mods    *spec.Mods
	needs   []need
}

// need is a dependency in the manifest of a zip, or of a package that a zip needs.
type need struct {
	name    string // Author-Name-1.2.3
	of      spec.Input
	modpack bool // the zip has no DLL, so it is nothing without its dependencies
}

func (p *Project) installZips(m *machine.Machine, mods *spec.Mods) error {
	i, listed := &installer{Project: p, machine: m, mods: mods}, slices.Concat(mods.Plugins, mods.Patchers)
	mods.Plugins, mods.Patchers = slices.DeleteFunc(mods.Plugins, isZip), slices.DeleteFunc(mods.Patchers, isZip)
	var found fault.Problems
	for _, in := range listed {
		if isZip(in) {
			found.Add("", i.install(in))
		}
	}
	for ; len(i.needs) > 0; i.needs = i.needs[1:] {
		found.Add(i.needs[0].of.Label, i.supply(i.needs[0]))
	}
	return found.Err()
}

func (i *installer) install(in spec.Input) error {
	z, err := i.unpack(in)
	if i.mods.Zips = append(i.mods.Zips, in.Path); err != nil {
		return err
	}
	i.mods.Warnings = errors.Join(i.mods.Warnings, fault.At(in.Label, fault.At(in.Shown, z.Lost)))
	// All that the mod's zip holds is the mod, in which the arms of a comparison may differ.
	part := func(path, role string) spec.Input {
		part := in
		if part.Path = path; in.Role != spec.RoleMod && in.Role != spec.RoleProbe {
			part.Role = role
		}
		part.Plugin = in.Plugin && role == spec.RolePlugin
		return part
	}
	replaced := func(other spec.Input) bool { return other.InFolder && strings.EqualFold(other.Name(), z.Name) } // the profile's copy
	i.mods.Plugins = append(slices.DeleteFunc(i.mods.Plugins, replaced), part(z.Plugins, spec.RolePlugin))
	if i.mods.Patchers = slices.DeleteFunc(i.mods.Patchers, replaced); z.Patchers != "" {
		i.mods.Patchers = append(i.mods.Patchers, part(z.Patchers, spec.RolePatcher))
	}
	for _, path := range z.Configs {
		if config := part(path, spec.RoleConfig); !isSet(i.mods.Configs, filepath.Base(path)) {
			config.InstallAs, config.InFolder = "", true
			i.mods.Configs = append(i.mods.Configs, config)
		}
	}
	contents, _ := files.List(z.Dir, ".")
	hasCode := slices.ContainsFunc(contents, func(name string) bool { return strings.EqualFold(filepath.Ext(name), ".dll") })
	for _, name := range z.Manifest.Needs() {
		i.needs = append(i.needs, need{name, in, !hasCode})
	}
	return nil
}

// supply takes a dependency from the first that has it: the game's other mods,
// a zip beside the one that needs it, the profile.
func (i *installer) supply(n need) error {
	name, version := modmanager.SplitName(n.name)
	for _, in := range slices.Concat(i.mods.Plugins, i.mods.Patchers) {
		m, _ := modmanager.ReadManifest(filepath.Join(in.Path, modmanager.ManifestFile))
		if !strings.EqualFold(in.Name(), name) && (!strings.EqualFold(m.Name, modmanager.Title(name)) || modmanager.IsPackageName(in.Name()) || in.Shown == n.of.Shown) {
			continue
		}
		if m.Version != "" && bepinex.ParseVersion(m.Version).Less(bepinex.ParseVersion(version)) {
			i.warn(n, fault.New(fault.Invalid, "%s needs %s, and %s is %s", n.of.Shown, n.name, in.Shown, m.Version).WithFix("update it"))
		}
		return nil
	}
	if i.hasDLLOf(name) {
		return nil
	}
	needed := spec.Input{Role: spec.RolePlugin, Other: n.of.Other, File: bepinex.File{Label: n.of.Label + " (" + name + ")", Shown: n.name}}
	if needed.Path = modmanager.FindZip(filepath.Dir(n.of.Path), n.name); needed.Path != "" && !slices.Contains(i.mods.Zips, needed.Path) {
		needed.Shown = filepath.Base(needed.Path)
		return i.install(needed)
	}
	why := fault.New(fault.Invalid, "no zip beside it is that package").
		WithFix("put %s.zip beside it, add its DLL to plugins, or pass --profile NAME to take it from a mod manager", n.name)
	if i.Profile != "" {
		err := i.addPackage(i.machine, i.mods, needed)
		if err == nil {
			m, _ := modmanager.ReadManifest(filepath.Join(i.mods.Plugins[len(i.mods.Plugins)-1].Path, modmanager.ManifestFile))
			for _, name := range m.Needs() {
				if further := (need{name, n.of, n.modpack}); !slices.Contains(i.needs, further) {
					i.needs = append(i.needs, further)
				}
			}
			return nil
		}
		why = fault.From(err)
	}
	missing := fault.New(fault.Refused, "the manifest of %s needs %s: %s", n.of.Shown, n.name, why.Message).WithFix("%s", why.Fix)
	if n.modpack {
		return missing
	}
	// Its DLL may be there under another name. What BepInEx would miss is refused anyway.
	i.warn(n, missing)
	return nil
}

func (i *installer) warn(n need, err error) {
	i.mods.Warnings = errors.Join(i.mods.Warnings, fault.At(n.of.Label, err))
}

// hasDLLOf reports whether a DLL or a plugin among the mods is named as the package is.
func (i *installer) hasDLLOf(name string) bool {
	var set bepinex.Set
	for _, in := range slices.Concat(i.mods.Plugins, i.mods.Patchers) {
		set.Plugins = append(set.Plugins, in.File)
	}
	dlls, _ := bepinex.Check(context.Background(), set) // a boot judges them
	isIt := func(other string) bool {
		return modmanager.Bare(other[strings.LastIndexByte(other, '.')+1:]) == modmanager.Bare(modmanager.Title(name))
	}
	return slices.ContainsFunc(dlls, func(d bepinex.DLL) bool {
		return isIt(d.Name) || slices.ContainsFunc(d.Plugins, func(p bepinex.Plugin) bool { return isIt(p.Name) })
	})
}
