package bisect

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/app/bisect/search"
	"vtlua/host/base/files"
	"vtlua/host/config/spec"
	"vtlua/host/formats/bepinex"
	"vtlua/host/machine/modmanager"
)

// mod is what a player would disable as one: a package with its plugins and patchers, a folder or a DLL.
type mod struct {
	name     string   // as it is staged
	paths    []string // of its inputs
	dlls     []bepinex.DLL
	guids    []string
	manifest modmanager.Manifest
	other    bool
}

// pack is the mods of a search.
type pack struct {
	mods     []*mod // those that a boot may leave out
	needs    [][]int
	ownGUIDs []string
}

func readMods(ctx context.Context, games []*spec.Game) (mods []*mod) {
	named := map[string]*mod{}
	for _, g := range games {
		for _, in := range slices.Concat(g.Mods.Plugins, g.Mods.Patchers) {
			m := named[files.Fold(in.Name())]
			if m == nil {
				m = &mod{name: in.Name(), other: true}
				named[files.Fold(in.Name())], mods = m, append(mods, m)
			}
			if m.other = m.other && in.Other; !slices.Contains(m.paths, in.Path) {
				m.add(ctx, in)
			}
		}
	}
	return mods
}

func (m *mod) add(ctx context.Context, in spec.Input) {
	dlls, _ := bepinex.Check(ctx, bepinex.Set{Plugins: []bepinex.File{in.File}}) // the boot judges them
	m.paths, m.dlls = append(m.paths, in.Path), append(m.dlls, dlls...)
	for _, dll := range dlls {
		for _, plugin := range dll.Plugins {
			m.guids = append(m.guids, plugin.GUID)
		}
	}
	if manifest, _ := modmanager.ReadManifest(filepath.Join(in.Path, modmanager.ManifestFile)); manifest.Version != "" {
		m.manifest = manifest
	}
}

// readPack divides the games' mods. listed are the project's games without the other mods.
func readPack(ctx context.Context, games, listed []*spec.Game) *pack {
	all, projects := readMods(ctx, games), readMods(ctx, listed)
	needs, p := needsOf(all), new(pack)
	var kept search.Set // the user's mod, what the project lists, and what those need
	for i, m := range all {
		isLooseData := len(m.dlls) == 0 && m.manifest.Version == "" // nothing says whose it is
		if !m.other {
			p.ownGUIDs = append(p.ownGUIDs, m.guids...)
		}
		if !m.other || isLooseData || slices.ContainsFunc(projects, m.standsFor) {
			kept = append(kept, i)
		}
	}
	kept = search.WithNeeds(needs, kept)
	number := make([]int, len(all))
	for i, m := range all {
		if number[i] = len(p.mods); !kept.Has(i) {
			p.mods, p.needs = append(p.mods, m), append(p.needs, search.Set(needs[i]).Without(kept))
		}
	}
	for _, needed := range p.needs {
		for i := range needed {
			needed[i] = number[needed[i]]
		}
	}
	return p
}

func (m *mod) standsFor(listed *mod) bool {
	return strings.EqualFold(m.name, listed.name) || slices.ContainsFunc(m.guids, func(guid string) bool { return slices.Contains(listed.guids, guid) })
}

// needsOf follows hard dependencies, assembly references and manifests.
func needsOf(mods []*mod) [][]int {
	plugins, assemblies, packages := map[string][]int{}, map[string][]int{}, map[string][]int{}
	for i, m := range mods {
		for _, guid := range m.guids {
			plugins[guid] = append(plugins[guid], i)
		}
		for _, dll := range m.dlls {
			assemblies[strings.ToLower(dll.Name)] = append(assemblies[strings.ToLower(dll.Name)], i)
		}
		packages[strings.ToLower(m.name)] = []int{i}
	}
	needs := make([][]int, len(mods))
	for i, m := range mods {
		var soft, needed search.Set
		for _, dll := range m.dlls {
			for _, plugin := range dll.Plugins {
				for _, d := range plugin.Dependencies {
					if d.Hard {
						needed = needed.With(plugins[d.GUID]...) // every build of it, since BepInEx takes the newest
					} else {
						soft = soft.With(plugins[d.GUID]...)
					}
				}
			}
		}
		for _, dll := range m.dlls {
			for _, reference := range dll.References {
				// Many mods bring their own copy of a library.
				if holders := assemblies[strings.ToLower(reference)]; len(holders) > 0 && !slices.Contains(holders, i) && !soft.Has(holders[0]) && !dll.Embeds(reference) {
					needed = needed.With(holders[0])
				}
				if bepinex.IsHooks(reference) {
					needed = needed.With(assemblies[bepinex.HookGenerator]...)
				}
			}
		}
		for _, dependency := range m.manifest.Needs() {
			name, _ := modmanager.SplitName(dependency)
			needed = needed.With(packages[strings.ToLower(name)]...)
		}
		needs[i] = needed.Without(search.Set{i})
	}
	return needs
}

func (p *pack) all() (all search.Set) {
	for i := range p.mods {
		all = append(all, i)
	}
	return all
}

// keepOnly takes the other mods out of a session. Their settings stay, as when a player disables them.
func (p *pack) keepOnly(mods search.Set, s *spec.Session) {
	out := map[string]bool{}
	for _, i := range p.all().Without(mods) {
		out[files.Fold(p.mods[i].name)] = true
	}
	isOut := func(in spec.Input) bool { return out[files.Fold(in.Name())] }
	for _, g := range s.Games {
		g.Mods.Plugins, g.Mods.Patchers = slices.DeleteFunc(g.Mods.Plugins, isOut), slices.DeleteFunc(g.Mods.Patchers, isOut)
	}
}

// guids names each mod by its plugins or, if it has none, as it is staged.
func (p *pack) guids(mods search.Set) []string {
	all := []string{}
	for _, i := range mods {
		if all = append(all, slices.Compact(slices.Clone(p.mods[i].guids))...); len(p.mods[i].guids) == 0 {
			all = append(all, p.mods[i].name)
		}
	}
	return all
}

func (p *pack) names(mods search.Set) []string {
	all := []string{}
	for _, i := range mods {
		all = append(all, p.mods[i].name)
	}
	return all
}
