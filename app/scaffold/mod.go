package scaffold

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/formats/bepinex"
	"vtlua/host/machine/modmanager"
)

// Mod is a built mod, and what the repository holds of its needs. The paths are
// from the repository's folder, with "/".
type Mod struct {
	Path       string // its DLL, or its folder
	Name       string
	Build      []string // the command that builds it
	Plugins    []string // the DLLs that it needs
	Assets     []string // what lies beside the DLL, if Path could not be its folder
	Packages   []string // its manifest.json's dependencies, of which the repository has no DLL
	Optional   []string // the assemblies of its soft dependencies
	Missing    []string // the hard dependencies that are nowhere
	Newer      string   // a later build than Path
	ServerOnly bool
}

// FindMod looks for the mod in dir. hint, unless it is "", is the mod's DLL or
// the folder to look in.
func FindMod(ctx context.Context, dir, hint string) (*Mod, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if modmanager.IsZip(hint) {
		return zippedMod(ctx, dir, hint)
	}
	whole := &repository{dir: dir}
	if err := whole.search(ctx, dir); err != nil {
		return nil, err
	}
	builds, err := whole.hinted(ctx, hint)
	if err != nil {
		return nil, err
	}
	best := builds[0]
	if len(best.Plugins) == 0 {
		_, err := bepinex.Check(ctx, bepinex.Set{Plugins: []bepinex.File{{Shown: best.path, Path: inFolder(dir, best.path), Plugin: true}}})
		return nil, err
	}
	mod := &Mod{Path: best.path, Name: best.Plugins[0].Name, ServerOnly: serverOnly(best.Plugins)}
	for _, other := range builds {
		if other.under("debug") && other.built.Sub(best.built).Minutes() > 1 {
			mod.Newer = other.path
		}
	}
	mod.Build = whole.buildCommand(best)
	whole.addNeeds(mod, best)
	whole.addPackages(mod, best)
	whole.addAssets(mod)
	return mod, nil
}

// zippedMod lists no plugins, since each boot follows the zip's manifest.
func zippedMod(ctx context.Context, dir, file string) (*Mod, error) {
	z, err := modmanager.Unpack(file)
	if err != nil {
		return nil, fault.At(file, err)
	}
	dlls, err := bepinex.Check(ctx, bepinex.Set{Plugins: []bepinex.File{{Shown: file, Path: z.Plugins, Plugin: true}}})
	var plugins []bepinex.Plugin
	for _, d := range dlls {
		plugins = append(plugins, d.Plugins...)
	}
	if len(plugins) == 0 {
		return nil, err
	}
	if file = files.Abs(file); filepath.VolumeName(file) == filepath.VolumeName(dir) {
		file, _ = filepath.Rel(dir, file)
	}
	return &Mod{Path: filepath.ToSlash(file), Name: plugins[0].Name, ServerOnly: serverOnly(plugins)}, nil
}

func serverOnly(plugins []bepinex.Plugin) bool {
	return !slices.ContainsFunc(plugins, func(p bepinex.Plugin) bool { return p.RunsIn("valheim") })
}

// Listed is what the project's plugins must name.
func (m *Mod) Listed() []string { return slices.Concat(m.Plugins, m.Packages, m.Assets) }

func inFolder(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// hinted is builds, narrowed by the person's hint.
func (r *repository) hinted(ctx context.Context, hint string) ([]dll, error) {
	if hint == "" {
		return r.builds()
	}
	info, err := os.Stat(hint)
	if err != nil {
		return nil, fault.At(hint, fault.New(fault.Usage, "does not exist").WithFix("name the mod's DLL, or the folder that it is built in"))
	}
	if !info.IsDir() {
		d, err := r.read(hint)
		if m, ok := readManifest(filepath.Join(filepath.Dir(hint), "manifest.json")); ok { // it may lie outside the repository
			r.manifests = append(r.manifests, m)
		}
		return []dll{d}, err
	}
	part := &repository{dir: r.dir}
	if err := part.search(ctx, hint); err != nil {
		return nil, err
	}
	r.dlls, r.manifests = append(r.dlls, part.dlls...), append(r.manifests, part.manifests...)
	if slices.ContainsFunc(part.dlls, func(d dll) bool { return slices.Contains(r.projects, d.Name) }) {
		part.projects = r.projects
	}
	return part.builds()
}

// addNeeds follows hard dependencies and references, and theirs in turn.
func (r *repository) addNeeds(mod *Mod, built dll) {
	// A copy beside the mod is the one that it was compiled against.
	beside := func(d dll) bool { return path.Dir(d.path) == path.Dir(built.path) }
	others := keep(r.dlls, func(d dll) bool { return !beside(d) })
	slices.SortFunc(others, better)
	known := append(keep(r.dlls, beside), others...)

	needed := []dll{built}
	need := func(wanted func(dll) bool) bool {
		if slices.ContainsFunc(needed, wanted) {
			return true
		}
		i := slices.IndexFunc(known, wanted)
		if i >= 0 {
			needed, mod.Plugins = append(needed, known[i]), append(mod.Plugins, known[i].path)
		}
		return i >= 0
	}
	for i := 0; i < len(needed); i++ {
		user := needed[i]
		for _, plugin := range user.Plugins {
			for _, d := range plugin.Dependencies {
				if d.Hard && !isDriver(bepinex.Plugin{GUID: d.GUID}) && !need(declares(d.GUID, d.Minimum)) && !need(declares(d.GUID, nil)) {
					mod.Missing = append(mod.Missing, describe(d))
				}
			}
		}
		for _, name := range user.References {
			named := func(d dll) bool { return strings.EqualFold(d.Name, name) }
			soft := func(d dll) bool {
				return named(d) && slices.ContainsFunc(d.Plugins, func(p bepinex.Plugin) bool { return user.dependency(p.GUID) != nil })
			}
			if !slices.ContainsFunc(needed, named) && slices.ContainsFunc(known, soft) {
				mod.Optional = append(mod.Optional, name)
			} else if !user.Embeds(name) {
				need(named)
			}
		}
	}
}

func declares(guid string, minimum bepinex.Version) func(dll) bool {
	return func(d dll) bool {
		return slices.ContainsFunc(d.Plugins, func(p bepinex.Plugin) bool { return p.GUID == guid && !p.Version.Less(minimum) })
	}
}

func describe(d bepinex.Dependency) string {
	if d.Minimum == nil {
		return d.GUID
	}
	return fmt.Sprintf("%s %s or newer", d.GUID, d.Minimum)
}

// installed are the assemblies of the game, Unity, Mono and BepInEx, which a
// build copies beside the mod. A name that ends in "*" is a beginning.
var installed = []string{"mscorlib", "netstandard", "system", "system.*", "microsoft.csharp", "mono.*", "monomod", "monomod.*", "bepinex", "bepinex.preloader",
	"bepinex.harmony", "0harmony*", "harmonyxinterop", "unity.*", "unityengine*", "assembly_*", "assembly-csharp*", "gui_framework*",
	"softreferenceableassets*", "splatform*", "com.rlabrecque.*", "playfab*"}

func provided(lowerName string) bool {
	return slices.ContainsFunc(installed, func(pattern string) bool {
		matched, _ := path.Match(pattern, lowerName) // the patterns are well formed
		return matched
	})
}
