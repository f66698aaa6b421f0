package saves

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/fault"
)

// maxFiles bounds a listed folder; a whole game install has about 2,000.
const maxFiles = 200_000

// The trees that refusals show.
const (
	fixtureTree = `<World>/_main.<n>.fwl2, .db2, .chunks and .ok, with the *.chunk files
    or <World>/_main.0.fwl2 alone (never saved)
    or <World>.fwl and <World>.db (before Valheim 1.0)`
	saveTree = `worlds_local/<World>/_main.<n>.fwl2, and the world's other files`
)

// listFiles gives the files under dir but those that skip names: sorted,
// relative, with "/". It refuses links, which a copy or a hash would follow to
// something that nobody pinned.
func listFiles(dir string, skip func(name string) bool) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return unreadable(filepath.Join(dir, name), err)
		case entry.IsDir() || skip(entry.Name()):
		case !entry.Type().IsRegular():
			return fault.At(filepath.Join(dir, name), fault.New(fault.Invalid, "a link or a special file").WithFix("put a real copy in its place"))
		case len(files) == maxFiles:
			return fault.At(dir, fault.New(fault.Invalid, "holds more than %d files", maxFiles).WithFix("name a folder further down"))
		default:
			files = append(files, name)
		}
		return nil
	})
	slices.Sort(files)
	return files, err
}

// top is the entry of the listed folder that a file lies in, or is.
func top(file string) string {
	entry, _, _ := strings.Cut(file, "/")
	return entry
}

func hasWrapper(files []string) bool {
	return slices.ContainsFunc(files, func(f string) bool { return strings.HasPrefix(f, "worlds_local/") })
}

// worldNames are the worlds among a folder's files, without their backups.
func worldNames(files []string) (names []string) {
	folded := map[string]bool{}
	for _, f := range files {
		name, inside, isFolder := strings.Cut(f, "/")
		if isFolder && isSetMetadata(inside) || !isFolder && path.Ext(f) == ".fwl" {
			if !isFolder {
				name = strings.TrimSuffix(name, ".fwl")
			}
			names, folded[strings.ToLower(name)] = append(names, name), true
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		original, _, isBackup := strings.Cut(strings.ToLower(name), "_backup")
		return isBackup && folded[original]
	})
}

// onlyWorld names the one world that a fixture root's files form. Every file
// must be named for it, since only those are taken out of the save folder again.
func onlyWorld(files []string) (string, error) {
	refuse := func(fix, format string, args ...any) (string, error) {
		return "", layoutError(fixtureTree, files, fix, format, args...)
	}
	names := worldNames(files)
	switch {
	case slices.ContainsFunc(files, isSetMetadata):
		return refuse("name the folder above it, which must hold only this world", "this is the world's own folder")
	case hasWrapper(files):
		return refuse("name the worlds_local folder itself, or move the world out of it", "the world lies in a worlds_local folder")
	case len(names) == 0:
		return refuse("copy a world's folder here from the game's worlds_local; for a Steam Cloud world, first choose Move to Local under the game's Manage saves", "no world is here")
	case len(names) > 1:
		return refuse("give each world a folder of its own", "several worlds are here: %s", some(names, ", "))
	}
	for _, f := range files {
		if !NamedFor(top(f), names[0]) {
			return refuse("move it out of the fixture", "%s is no part of the world %s", shown(top(f)), shown(names[0]))
		}
	}
	return names[0], CheckWorldName(AsOneWord(names[0]))
}

func layoutError(expected string, files []string, fix, format string, args ...any) error {
	found := "nothing"
	if len(files) > 0 {
		// Chunks would crowd out the files that decide the layout.
		isChunk := func(f string) bool { return path.Ext(f) == ".chunk" }
		chunks := slices.DeleteFunc(slices.Clone(files), func(f string) bool { return !isChunk(f) })
		found = some(append(slices.DeleteFunc(slices.Clone(files), isChunk), chunks...), "\n    ")
	}
	return fault.New(fault.Invalid, "%s\n  expected:\n    %s\n  found:\n    %s", fmt.Sprintf(format, args...), expected, found).WithFix("%s", fix)
}

// some joins the first few names and counts the rest.
func some(names []string, separator string) string {
	const most = 12
	var parts []string
	for _, name := range names[:min(len(names), most)] {
		parts = append(parts, shown(name))
	}
	if len(names) > most {
		parts = append(parts, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(parts, separator)
}
