package modmanager

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/formats/bepinex"
)

// Package is where a profile keeps one package. A folder is "" when the package
// has nothing of that kind.
type Package struct {
	Name     string // Author-Name, spelled as in the profile
	Plugins  string // with the plugins' assets
	Patchers string
}

// A team's name may hold hyphens; a package's may not. The version makes it one
// of Thunderstore's dependency strings.
var packageName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\w[\w-]*-\w+)(?:-(\d+\.\d+\.\d+))?$`)
})

// IsPackageName reports whether text has the form Author-Name or
// Author-Name-1.2.3. A folder may be named so too: look for that first.
func IsPackageName(text string) bool { return packageName().MatchString(text) }

// SplitName takes the version, if any, off a package's name.
func SplitName(text string) (name, version string) {
	if parts := packageName().FindStringSubmatch(text); parts != nil {
		return parts[1], parts[2]
	}
	return text, ""
}

// IsLoader reports whether a package, named without its version, is BepInEx itself.
func IsLoader(name string) bool { return strings.EqualFold(name, "denikson-BepInExPack_Valheim") }

// listing is what describes a package on Thunderstore. It lands among the
// plugins even when the package has none.
var listing = []string{"manifest.json", "icon.png", "readme.md", "changelog.md", "license", "license.md", "license.txt"}

// IsListing reports whether a file's name, in lower case, is among those.
func IsListing(name string) bool { return slices.Contains(listing, name) }

// unstaged are the other folders of BepInEx into which managers put a package's code.
var unstaged = []string{"core", "monomod"}

// Package finds an enabled package. With a version in name, it must be that
// version or a newer one, as in a Thunderstore manifest.
func (p *Profile) Package(name string) (Package, error) {
	name, version := SplitName(name)
	if IsLoader(name) {
		return Package{}, fault.New(fault.Invalid, "%s is the loader, not a plugin", name).WithFix("remove it from the list; `vtlua setup --loader` stores the loader")
	}
	var found Package
	var files []string
	for kind, target := range map[string]*string{"plugins": &found.Plugins, "patchers": &found.Patchers} {
		dir := descend(p.Dir, "BepInEx", kind, name)
		if dir == "" {
			continue
		}
		own, err := filesIn(dir)
		if err != nil {
			return Package{}, fault.At(dir, err)
		}
		found.Name, files = filepath.Base(dir), append(files, own...)
		if slices.ContainsFunc(own, func(file string) bool { return !IsListing(file) }) {
			*target = dir
		}
	}
	if err := p.check(name, found, files); err != nil {
		return Package{}, err
	}
	if version != "" {
		if err := p.checkVersion(found.Name, version); err != nil {
			return Package{}, err
		}
	}
	return found, nil
}

// filesIn gives lower-case paths, relative to dir.
func filesIn(dir string) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, strings.ToLower(file))
		}
		return err
	})
	return files, err
}

func (p *Profile) check(name string, found Package, files []string) error {
	has := func(extension string) bool {
		return slices.ContainsFunc(files, func(file string) bool { return path.Ext(file) == extension })
	}
	for _, kind := range unstaged {
		if dir := descend(p.Dir, "BepInEx", kind, name); dir != "" {
			return fault.New(fault.Invalid, "%s installs into BepInEx/%s, and only plugins and patchers can be staged", name, kind).
				WithFix("add %s to a loader of your own, and name that as loaderPackage in environments.json", dir)
		}
	}
	switch {
	case found.Name == "":
		return p.missing(name)
	case has(".old") && !has(".dll") && !slices.Contains(files, "manifest.json"):
		return fault.New(fault.Invalid, "%s is disabled in the profile %s", found.Name, p.Name).WithFix("enable it in the mod manager")
	case found.Plugins == "" && found.Patchers == "":
		return fault.New(fault.Invalid, "%s holds no plugin or patcher in the profile %s", found.Name, p.Name).
			WithFix("if it is a modpack, list the packages that it installs")
	}
	return nil
}

func (p *Profile) missing(name string) error {
	err := fault.New(fault.Invalid, "the profile %s (%s) has no package %s", p.Name, p.Dir, name)
	known := slices.Concat(folders(descend(p.Dir, "BepInEx", "plugins")), folders(descend(p.Dir, "BepInEx", "patchers")))
	if len(known) == 0 {
		return err.WithFix("install it in the mod manager")
	}
	// The author is the part that people forget, and it may be the longer one.
	if i := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(Title(k), Title(name)) }); i >= 0 {
		name = known[i]
	}
	return err.WithFix("%s", fault.SuggestOr(name, known, "if it is not there yet, install it in the mod manager"))
}

func (p *Profile) checkVersion(name, want string) error {
	manifest, err := decode.JSONFile(filepath.Join(descend(p.Dir, "BepInEx", "plugins", name), "manifest.json"))
	fields, _ := manifest.(decode.Object)
	value, _ := fields.Get("version_number")
	switch version, _ := value.(string); {
	case err != nil || version == "":
		return fault.New(fault.Invalid, "no manifest.json says which version of %s the profile %s holds", name, p.Name).WithFix("name it without a version")
	case bepinex.ParseVersion(version).Less(bepinex.ParseVersion(want)):
		return fault.New(fault.Invalid, "the profile %s holds %s %s, and %s or newer is needed", p.Name, name, version, want).
			WithFix("update it in the mod manager")
	}
	return nil
}
