package modmanager

import (
	"archive/zip"
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"vtlua/host/base/archive"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/formats/bepinex"
	"vtlua/host/machine"
)

// unpackedDir is the folder of unpacked zips in the data folder.
const unpackedDir = "packages"

// unusedFor is how long an unpacked zip stays in the data folder after its last use.
const unusedFor = 24 * time.Hour

// Zip is a package's archive, unpacked as a manager would install it.
type Zip struct {
	Package  // Plugins is never ""
	Manifest Manifest
	Dir      string   // holds plugins, patchers and config, and never changes
	Configs  []string // the files and folders directly in config
	Lost     error    // the files that others of their name replace
}

// IsZip reports whether a path names a package's archive.
func IsZip(path string) bool {
	return strings.EqualFold(filepath.Ext(path), ".zip") && !files.IsDir(path)
}

// IsUnpacked reports whether a path is one that Unpack gave.
func IsUnpacked(path string) bool {
	home, err := machine.Home()
	return err == nil && files.Inside(path, filepath.Join(home, unpackedDir))
}

// Unpack unpacks a zip into vtlua's data folder, unless it is there already.
func Unpack(file string) (*Zip, error) {
	entries, opened, err := archive.Open(file)
	if err != nil {
		return nil, fault.From(err).WithFix("check the path, and build or download it again; unpack one that is past a limit, and name its folder")
	}
	defer opened.Close()
	z := &Zip{Package: Package{Name: zipName(file)}}
	layout, err := z.layOut(entries)
	home, homeless := machine.Home()
	if err = cmp.Or(err, homeless); err != nil {
		return nil, err
	}
	key := sha256.New()
	for _, target := range slices.Sorted(maps.Keys(layout)) {
		fmt.Fprintln(key, target, layout[target].CRC32, layout[target].UncompressedSize64)
		if err := archive.CopyRaw(key, layout[target]); err != nil {
			return nil, err
		}
	}
	z.Dir = filepath.Join(home, unpackedDir, fmt.Sprintf("%x", key.Sum(nil)[:12]))
	if os.Chtimes(z.Dir, time.Time{}, time.Now()) != nil || !z.holds(layout) {
		if err := z.write(layout); err != nil {
			return nil, err
		}
	}
	z.Plugins, z.Patchers = filepath.Join(z.Dir, "plugins", z.Name), descend(z.Dir, "patchers", z.Name)
	if manifest := filepath.Join(z.Plugins, ManifestFile); files.Exists(manifest) {
		if z.Manifest, err = ReadManifest(manifest); err != nil {
			return nil, err
		}
	}
	z.Configs, err = enabledIn(descend(z.Dir, "config"))
	return z, err
}

// A download is named Author-Name-1.2.3.zip, and a browser numbers a second one.
var zipSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)([-_ ]v?\d+(\.\d+)+)?( ?\(\d+\))?\.zip$`) })

func zipName(file string) string {
	return cmp.Or(strings.Trim(zipSuffix().ReplaceAllString(filepath.Base(file), ""), ". "), "package")
}

// layOut says where below BepInEx each file goes. r2modman and Gale agree: the
// first folder on its path that is named as one of BepInEx's decides, and keeps
// what is below it. Any other file goes among the plugins, without its folders.
func (z *Zip) layOut(entries map[string]*zip.File) (map[string]*zip.File, error) {
	layout, sources := map[string]*zip.File{}, map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if files.IsMacMetadata(name) {
			continue
		}
		kind, rest, parts := "plugins", path.Base(name), strings.Split(name, "/")
		if strings.HasSuffix(strings.ToLower(name), ".mm.dll") {
			kind = "monomod"
		}
		if i := slices.IndexFunc(parts[:len(parts)-1], isLoaderFolder); i >= 0 {
			kind, rest = strings.ToLower(parts[i]), path.Join(parts[i+1:]...)
		}
		target := path.Join(kind, z.Name, rest)
		if kind == "config" {
			target = path.Join(kind, rest)
		}
		switch first, taken := sources[files.Fold(target)]; {
		case slices.Contains(unstaged, kind):
			return nil, fault.New(fault.Invalid, "%s installs into BepInEx/%s, and only plugins, patchers and configs can be staged", name, kind).
				WithFix("`vtlua setup --loader` stores a BepInEx pack; add anything else to a loader of your own, and name that as loaderPackage in environments.json")
		case !taken:
			layout[target], sources[files.Fold(target)] = entries[name], name
		case entries[first].CRC32 != entries[name].CRC32:
			lost := fault.New(fault.Invalid, "a mod manager installs both %s and %s as BepInEx/%s", first, name, target).
				WithFix("put them under a folder named plugins, whose sub-folders are kept")
			if strings.EqualFold(path.Ext(name), ".dll") {
				return nil, lost
			}
			if z.Lost = errors.Join(z.Lost, lost); len(parts) == 1 { // the package's own manifest, and not one among its assets
				delete(layout, path.Join(kind, z.Name, path.Base(first)))
				layout[target] = entries[name]
			}
		}
	}
	if len(layout) == 0 {
		return nil, fault.New(fault.Invalid, "the archive holds no file").WithFix("build or download it again")
	}
	return layout, nil
}

func isLoaderFolder(name string) bool {
	return slices.Contains(append([]string{"plugins", "patchers", "config"}, unstaged...), strings.ToLower(name))
}

// holds reports whether z.Dir is as it was unpacked. A virus scanner may have taken a DLL,
// or the user edited a file that a message named.
func (z *Zip) holds(layout map[string]*zip.File) bool {
	found, err := files.List(z.Dir, ".")
	for target, entry := range layout {
		if !archive.IsExtracted(entry, filepath.Join(z.Dir, target)) {
			return false
		}
	}
	return err == nil && len(found) == len(layout)
}

// discard renames a folder first, so that no other run meets half of it.
func discard(dir string) {
	if old := filepath.Join(filepath.Dir(dir), "old-"+rand.Text()); robustio.Rename(dir, old) == nil {
		_ = files.RemoveAll(old) // else it goes when it has long been unused
	}
}

// write makes z.Dir whole or not at all, and removes what has long been unused.
func (z *Zip) write(layout map[string]*zip.File) error {
	store := filepath.Dir(z.Dir)
	for _, name := range folders(store) {
		old := filepath.Join(store, name)
		if info, err := os.Stat(old); err == nil && time.Since(info.ModTime()) > unusedFor {
			discard(old)
		}
	}
	err := os.MkdirAll(store, 0o777)
	partial, unmade := os.MkdirTemp(store, "partial-")
	if err = cmp.Or(err, unmade); err != nil {
		return fault.New(fault.Refused, "cannot be unpacked: %w", err).WithFix("point VTLUA_HOME at a folder that you may write to")
	}
	defer os.RemoveAll(partial)
	err = os.MkdirAll(filepath.Join(partial, "plugins", z.Name), 0o777)
	for target, entry := range layout {
		if err == nil {
			err = archive.Extract(entry, filepath.Join(partial, target))
		}
	}
	if err != nil {
		return err
	}
	if files.IsDir(z.Dir) && !z.holds(layout) {
		discard(z.Dir)
	}
	if err = robustio.Rename(partial, z.Dir); err != nil && !z.holds(layout) { // another vtlua may have been quicker
		return fault.New(fault.Refused, "cannot be unpacked: %w", err).WithFix("delete %s", z.Dir)
	}
	return nil
}

// FindZip looks in dir for the download of a dependency: of that version, or else
// of the nearest newer one. It is "" if there is none.
func FindZip(dir, dependency string) (found string) {
	name, wanted := SplitName(dependency)
	var best bepinex.Version
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		other, text := SplitName(strings.TrimSuffix(e.Name(), filepath.Ext(e.Name())))
		file, version := filepath.Join(dir, e.Name()), bepinex.ParseVersion(text)
		if strings.EqualFold(other, name) && IsZip(file) && !version.Less(bepinex.ParseVersion(wanted)) && (found == "" || version.Less(best)) {
			found, best = file, version
		}
	}
	return found
}
