package scaffold

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"vtlua/bridge"
	"vtlua/host/base/fault"
	"vtlua/host/build"
	"vtlua/host/formats/bepinex"
	"vtlua/host/machine/install"
)

// maxEntries bounds the search, which in a home folder would take minutes.
const maxEntries = 300_000

// obj holds the compiler's duplicates of what is in bin. Folders whose names
// start with a dot are passed over too.
var skipped = []string{"obj", "node_modules"}

// dll is a .NET assembly in the repository.
type dll struct {
	*bepinex.Assembly
	path  string // from the project's folder, with "/"
	built time.Time
}

func (d dll) under(folder string) bool {
	return strings.Contains("/"+strings.ToLower(d.path), "/"+folder+"/")
}

// uses reports whether d is built on other, which is then not the author's mod.
func (d dll) uses(other dll) bool {
	return slices.Contains(d.References, other.Name) || slices.ContainsFunc(other.Plugins, func(p bepinex.Plugin) bool { return d.dependency(p.GUID) != nil })
}

func (d dll) dependency(guid string) *bepinex.Dependency {
	for _, p := range d.Plugins {
		for _, dependency := range p.Dependencies {
			if dependency.GUID == guid {
				return &dependency
			}
		}
	}
	return nil
}

// repository is what a search found.
type repository struct {
	dir       string
	dlls      []dll
	projects  []string // the assemblies that its .csproj files build
	manifests []manifest

	projectFiles, solutions []string
}

func (r *repository) search(ctx context.Context, root string) error {
	entries := 0
	start := root + string(filepath.Separator) // so that a root which is a link is followed
	return filepath.WalkDir(start, func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // a folder that cannot be read holds no usable build
		}
		if entries++; entries > maxEntries {
			return fault.At(root, fault.New(fault.Refused, "holds more than %d files", maxEntries).WithFix("run vtlua in the mod's repository"))
		}
		switch name := strings.ToLower(entry.Name()); {
		case entry.IsDir() && file != start && (name[0] == '.' || slices.Contains(skipped, name)):
			return fs.SkipDir
		case path.Ext(name) == ".csproj":
			r.projects, r.projectFiles = append(r.projects, build.AssemblyName(file)), append(r.projectFiles, file)
		case path.Ext(name) == ".sln" || path.Ext(name) == ".slnx":
			r.solutions = append(r.solutions, file)
		case name == "manifest.json":
			if m, ok := readManifest(file); ok {
				r.manifests = append(r.manifests, m)
			}
		case path.Ext(name) == ".dll" && !provided(strings.TrimSuffix(name, ".dll")):
			if d, err := r.read(file); err == nil && !slices.ContainsFunc(d.Plugins, isDriver) {
				r.dlls = append(r.dlls, d)
			}
		}
		return fault.Ended(ctx)
	})
}

func isDriver(p bepinex.Plugin) bool { return install.IsCLIGUID(p.GUID) || p.GUID == bridge.GUID }

func (r *repository) read(file string) (d dll, err error) {
	if d.Assembly, err = bepinex.Read(file); err != nil {
		return d, err
	}
	info, err := os.Stat(file)
	if err != nil {
		return d, err
	}
	d.built = info.ModTime()
	if d.path, err = filepath.Abs(file); err != nil {
		return d, err
	}
	if relative, err := filepath.Rel(r.dir, d.path); err == nil { // there is none to another drive
		d.path = relative
	}
	d.path = filepath.ToSlash(d.path)
	return d, nil
}

func keep(dlls []dll, wanted func(dll) bool) []dll {
	return slices.DeleteFunc(slices.Clone(dlls), func(d dll) bool { return !wanted(d) })
}

// builds finds the author's mod, and gives its builds, the best first.
func (r *repository) builds() ([]dll, error) {
	plugins := keep(r.dlls, func(d dll) bool { return len(d.Plugins)+len(d.Skipped) > 0 })
	found := keep(plugins, func(d dll) bool {
		return slices.ContainsFunc(r.projects, func(name string) bool { return strings.EqualFold(name, d.Name) })
	})
	if len(found) == 0 {
		// With a .csproj that was never built, a plugin outside bin is someone else's.
		if found = keep(plugins, func(d dll) bool { return d.under("bin") }); len(found) == 0 && len(r.projects) == 0 {
			found = plugins
		}
		if own := keep(found, func(d dll) bool {
			return !slices.ContainsFunc(found, func(user dll) bool { return user.Name != d.Name && user.uses(d) })
		}); len(own) > 0 {
			found = own
		}
	}
	slices.SortFunc(found, better)
	var choices, names []string
	for _, d := range found {
		if !slices.Contains(names, d.Name) {
			names, choices = append(names, d.Name), append(choices, d.path)
		}
	}
	switch len(choices) {
	case 0:
		return nil, fault.New(fault.Refused, "found no built mod here: no DLL of your own has a class with [BepInPlugin]").
			WithFix("build it (dotnet build -c Release), or name its DLL after the command")
	case 1:
		return found, nil
	}
	return nil, fault.New(fault.Refused, "found several mods:\n    %s", strings.Join(choices[:min(len(choices), 20)], "\n    ")).
		WithFix("name the DLL of one after the command")
}

// better puts Release before Debug before other builds, and then the newer one first.
func better(a, b dll) int {
	for _, folder := range []string{"release", "debug", "bin"} {
		if a.under(folder) != b.under(folder) {
			return map[bool]int{true: -1, false: 1}[a.under(folder)]
		}
	}
	return cmp.Or(b.built.Compare(a.built), cmp.Compare(len(a.path), len(b.path)), cmp.Compare(a.path, b.path))
}
