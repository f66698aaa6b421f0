package scaffold

import (
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/files"
	"vtlua/host/formats/bepinex"
	"vtlua/host/machine/modmanager"
)

// manifest is a Thunderstore package's manifest.json, and its folder.
type manifest struct {
	modmanager.Manifest
	dir string
}

// readManifest is not ok for another tool's file of that name.
func readManifest(file string) (m manifest, ok bool) {
	read, _ := modmanager.ReadManifest(file)
	return manifest{read, files.Abs(filepath.Dir(file))}, read.Version != ""
}

func (d dll) isCalled(name string) bool {
	return modmanager.Bare(d.Name) == modmanager.Bare(name) || slices.ContainsFunc(d.Plugins, func(p bepinex.Plugin) bool { return modmanager.Bare(p.Name) == modmanager.Bare(name) })
}

// manifestOf is the one beside the DLL, else the one with its name, else the only
// one, unless that lies beside another mod.
func (r *repository) manifestOf(built dll) manifest {
	holds := func(m manifest, d dll) bool { return m.dir == filepath.Dir(inFolder(r.dir, d.path)) }
	for _, fits := range []func(manifest) bool{
		func(m manifest) bool { return holds(m, built) },
		func(m manifest) bool { return built.isCalled(m.Name) },
		func(m manifest) bool {
			return !slices.ContainsFunc(r.manifests, func(other manifest) bool { return other.Name != m.Name }) &&
				!slices.ContainsFunc(r.dlls, func(d dll) bool { return d.Name != built.Name && len(d.Plugins) > 0 && holds(m, d) })
		},
	} {
		if i := slices.IndexFunc(r.manifests, fits); i >= 0 {
			return r.manifests[i]
		}
	}
	return manifest{}
}

// addPackages lists the manifest's dependencies, but for the loader and those
// whose DLLs were found.
func (r *repository) addPackages(mod *Mod, built dll) {
	for _, dependency := range r.manifestOf(built).Needs() {
		title := modmanager.Title(dependency)
		found := slices.ContainsFunc(r.dlls, func(d dll) bool { return d.isCalled(title) && slices.Contains(mod.Plugins, d.path) })
		if !found {
			mod.Packages = append(mod.Packages, dependency)
			mod.Missing = slices.DeleteFunc(mod.Missing, func(guid string) bool { return strings.Contains(modmanager.Bare(guid), modmanager.Bare(title)) })
		}
	}
}
