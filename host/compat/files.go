package compat

import (
	"archive/zip"
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/archive"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/formats/dotnet"
	"vtlua/host/machine"
)

// reader reads DLLs, and keeps what it could not read.
type reader struct {
	ctx        context.Context
	problems   []error
	passedOver []Unchecked
	notes      []string
}

// entry is a DLL that is still to be read.
type entry struct {
	file, source string
	zipped       *zip.File
}

func (r *reader) failed(file string, err error) {
	problem := *fault.From(err)
	problem.Where = file
	r.problems, r.passedOver = append(r.problems, &problem), append(r.passedOver, Unchecked{File: file, Reason: problem.Message})
}

// sound gives the DLLs in which no damage has shown.
func (r *reader) sound(dlls []*dll) []*dll {
	return slices.DeleteFunc(dlls, func(d *dll) bool {
		if d.Assembly != nil {
			d.err = d.Err()
		}
		if d.err != nil {
			r.failed(d.file, d.err)
		}
		return d.err != nil
	})
}

func isDLL(path string) bool {
	return strings.EqualFold(filepath.Ext(path), ".dll") && !files.IsMacMetadata(path)
}

// under lists the DLLs in a folder and below it.
func (r *reader) under(dir, source string) (found []entry) {
	all, err := files.Walk(dir, func(string) bool { return false })
	if err != nil {
		r.failed(dir, dotnet.Unreadable(dir, err))
	}
	slices.Sort(all)
	for _, file := range all {
		if isDLL(file) {
			found = append(found, entry{file: file, source: source})
		}
	}
	return found
}

func isZip(path string) bool { return strings.EqualFold(filepath.Ext(path), ".zip") }

// inZip lists the DLLs in an archive, which can be read until done is called.
func (r *reader) inZip(path string) (found []entry, done func()) {
	zipped, opened, err := archive.Open(path)
	if err != nil {
		r.failed(path, fault.From(err).WithFix("unpack it and name the folder, or download it again"))
		return nil, func() {}
	}
	for _, name := range slices.Sorted(maps.Keys(zipped)) {
		if isDLL(name) {
			found = append(found, entry{filepath.Join(path, name), path, zipped[name]})
		}
	}
	return found, func() { _ = opened.Close() } // it was only read
}

// mods reads the DLLs that paths name or hold, each once.
func (r *reader) mods(paths []string) []*dll {
	var entries []entry
	for _, path := range paths {
		loader := filepath.Join(path, "BepInEx")
		if strings.EqualFold(filepath.Base(files.Abs(path)), "BepInEx") && files.IsDir(filepath.Join(path, "core")) {
			loader = path
		}
		switch {
		case files.IsDir(filepath.Join(loader, "plugins")): // an install or a profile, whose other DLLs are no mods
			for _, kind := range []string{"plugins", "patchers"} {
				if dir := filepath.Join(loader, kind); files.IsDir(dir) {
					entries = append(entries, r.under(dir, path)...)
				}
			}
		case files.IsDir(path):
			entries = append(entries, r.under(path, path)...)
		case isZip(path):
			zipped, done := r.inZip(path)
			defer done() // its DLLs are read below
			entries = append(entries, zipped...)
		default:
			entries = append(entries, entry{file: path, source: path})
		}
	}
	seen := map[string]bool{}
	return r.read(slices.DeleteFunc(entries, func(e entry) bool {
		again := seen[files.Abs(e.file)]
		seen[files.Abs(e.file)] = true
		return again || isHooks(filepath.Base(e.file)) // HookGenPatcher makes these anew for each game
	}), true)
}

// others reads a profile's mods, without its builds of those that the user has named.
func (r *reader) others(profile string, named []*dll) []*dll {
	return slices.DeleteFunc(r.mods([]string{profile}), func(d *dll) bool {
		return slices.ContainsFunc(named, func(own *dll) bool {
			return d.guid == own.guid && (d.guid != "" || strings.EqualFold(d.Name, own.Name))
		})
	})
}

// assemblies reads what the mods are checked against: one DLL for each assembly's name.
func (r *reader) assemblies(paths []string, mods []*dll) (all []*dll) {
	isMod, have := map[string]bool{}, map[string]bool{}
	for _, d := range mods {
		isMod[files.Abs(d.file)] = !isPlatform(d.Name) && !isGame(d.Name)
	}
	for _, path := range paths {
		for _, place := range placesIn(path) {
			entries := []entry{{file: place, source: place}}
			if files.IsDir(place) {
				entries = r.under(place, path)
			} else if isZip(place) {
				var done func()
				entries, done = r.inZip(place)
				defer done()
			}
			entries = slices.DeleteFunc(entries, func(e entry) bool { return isMod[files.Abs(e.file)] })
			for _, d := range r.newest(r.read(entries, false)) {
				if name := strings.ToLower(d.Name); !have[name] {
					have[name], all = true, append(all, d)
				}
			}
		}
	}
	return all
}

// placesIn gives the folders from which an install or a loader loads assemblies, in that order. Any other path is its own.
func placesIn(path string) (places []string) {
	// Older BepInEx packs bring whole class libraries in place of the game's stripped ones.
	dirs := []string{"BepInEx/core", "unstripped_corlib"}
	for _, layout := range machine.Layouts(path) {
		dirs = append(dirs, layout.Managed)
	}
	// A copy of some of the game's files may lack its executable.
	copied, _ := fs.Glob(os.DirFS(path), "*_Data/Managed") // which fails only for a bad pattern
	for _, dir := range append(dirs, copied...) {
		if dir = filepath.Join(path, dir); files.IsDir(dir) && !slices.Contains(places, dir) {
			places = append(places, dir)
		}
	}
	if places == nil {
		return []string{path}
	}
	return places
}

// newest keeps one DLL of each name. A folder of references often holds a
// publicized copy beside the original, and at times one of an older game.
func (r *reader) newest(dlls []*dll) (kept []*dll) {
	at := map[string]int{}
	for _, d := range dlls {
		i, again := at[strings.ToLower(d.Name)]
		if !again {
			at[strings.ToLower(d.Name)], kept = len(kept), append(kept, d)
			continue
		}
		other := kept[i]
		order := cmp.Or(slices.Compare(d.Version[:], other.Version[:]), cmp.Compare(d.Methods, other.Methods))
		if order > 0 || order == 0 && other.load() && isPublicized(other.Assembly) {
			kept[i], other = d, kept[i]
		} else {
			other = d
		}
		if order != 0 {
			r.notes = append(r.notes, kept[i].file+" was taken for "+d.Name+", and not the older or smaller "+other.file)
		}
	}
	return kept
}

// withoutCopies leaves out of a mod's folder what is not the mod's: the references that a build copies there.
func withoutCopies(mods, supplied []*dll) []*dll {
	provided := map[string]bool{}
	for _, d := range supplied {
		provided[strings.ToLower(d.Name)] = true
	}
	return slices.DeleteFunc(slices.Clone(mods), func(d *dll) bool {
		foreign := provided[strings.ToLower(d.Name)] || isGame(d.Name) || isPlatform(d.Name) || isLoader(d.Name)
		return foreign && d.guid == "" && !d.named
	})
}
