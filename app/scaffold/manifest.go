package scaffold

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"vtlua/host/base/decode"
	"vtlua/host/formats/bepinex"
	"vtlua/host/machine/modmanager"
)

// manifest is a Thunderstore package's manifest.json.
type manifest struct {
	Name         string   `json:"name"`
	Version      string   `json:"version_number"`
	Dependencies []string `json:"dependencies"`

	dir string
}

// readManifest is not ok for another tool's file of that name.
func readManifest(file string) (m manifest, ok bool) {
	text, err := decode.TextFile(file)
	if err != nil || json.Unmarshal(text, &m) != nil {
		return m, false
	}
	m.dir, err = filepath.Abs(filepath.Dir(file))
	return m, err == nil && m.Version != ""
}

// bare is a name as packages, assemblies and plugins have it in common.
func bare(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func (d dll) isCalled(name string) bool {
	return bare(d.Name) == bare(name) || slices.ContainsFunc(d.Plugins, func(p bepinex.Plugin) bool { return bare(p.Name) == bare(name) })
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
	for _, dependency := range r.manifestOf(built).Dependencies {
		name, _ := modmanager.SplitName(dependency)
		title := name[strings.LastIndexByte(name, '-')+1:]
		found := slices.ContainsFunc(r.dlls, func(d dll) bool { return d.isCalled(title) && slices.Contains(mod.Plugins, d.path) })
		if !found && modmanager.IsPackageName(dependency) && !modmanager.IsLoader(name) {
			mod.Packages = append(mod.Packages, dependency)
			mod.Missing = slices.DeleteFunc(mod.Missing, func(guid string) bool { return strings.Contains(bare(guid), bare(title)) })
		}
	}
}
