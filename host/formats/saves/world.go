package saves

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/formats/bepinex"
)

const unsavedFile = "_main.0.fwl2"

// World is one world in a folder of worlds.
type World struct {
	Name   string   // its folder's or file's, by which the game opens it
	Root   string   // the folder of worlds
	Files  []string // all that are named for it: sorted, relative to Root, with "/"
	Legacy bool     // <name>.fwl and <name>.db, as before Valheim 1.0
	Metadata
}

// Discover opens the one world of a fixture root, and refuses any other layout
// and a world that the game could not load.
func Discover(root string) (*World, error) {
	if !files.IsDir(root) {
		return nil, fault.At(root, layoutError(fixtureTree, nil, "name the folder that holds the world's folder", "no such folder"))
	}
	listed, err := listFiles(root, isLitter)
	if err != nil {
		return nil, err
	}
	name, err := onlyWorld(listed)
	if err != nil {
		return nil, fault.At(root, err)
	}
	return openChecked(root, name, listed)
}

// Find opens a world under a server's save folder; with no name, the only one.
func Find(saveFolder, name string) (*World, error) {
	root := filepath.Join(saveFolder, "worlds_local")
	if !files.IsDir(root) {
		listed, _ := listFiles(saveFolder, isLitter) // a missing folder shows as empty
		return nil, fault.At(saveFolder, layoutError(saveTree, listed, "name the folder that holds worlds_local", "no worlds_local folder is here"))
	}
	listed, err := listFiles(root, isLitter)
	if err != nil {
		return nil, err
	}
	switch names := worldNames(listed); {
	case name == "" && len(names) == 1:
		name = names[0]
	case name == "":
		return nil, fault.At(root, layoutError(fixtureTree, listed, "keep one world here, or name one with -world", "%d worlds are here", len(names)))
	case !slices.Contains(names, name):
		return nil, fault.At(root, layoutError(fixtureTree, listed, "name a world that is here, in the same case",
			"no world %s is here, and the game would silently generate a random one", shown(name)))
	}
	return openChecked(root, name, listed)
}

// Open reads the world at dir, which may be its own folder, a fixture root or a
// save folder. It does not judge the world: Check does.
func Open(dir string) (*World, error) {
	files, err := listFiles(dir, isLitter)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(files, isSetMetadata) {
		if dir, err = filepath.Abs(dir); err != nil {
			return nil, unreadable(dir, err)
		}
		for i := range files {
			files[i] = filepath.Base(dir) + "/" + files[i]
		}
		return open(filepath.Dir(dir), filepath.Base(dir), files)
	}
	if hasWrapper(files) {
		return Open(filepath.Join(dir, "worlds_local"))
	}
	if names := worldNames(files); len(names) == 1 {
		return open(dir, names[0], files)
	}
	_, err = onlyWorld(files)
	return nil, fault.At(dir, err)
}

func openChecked(root, name string, files []string) (*World, error) {
	w, err := open(root, name, files)
	if err == nil {
		err = w.Check()
	}
	if err != nil {
		return nil, err
	}
	return w, nil
}

func open(root, name string, files []string) (w *World, err error) {
	w = &World{Name: name, Root: root, Files: slices.DeleteFunc(files, func(f string) bool { return !NamedFor(top(f), name) })}
	set, _ := w.newestSet()
	file := set + ".fwl2"
	if w.Legacy = set == ""; w.Legacy {
		file = name + ".fwl"
	}
	if w.Metadata, err = ReadMetadata(filepath.Join(root, file)); err != nil {
		return nil, err
	}
	return w, nil
}

// setNumber is n of a file named _main.<n>.fwl2, or -1.
func setNumber(name string) int {
	digits, prefixed := strings.CutPrefix(name, "_main.")
	digits, suffixed := strings.CutSuffix(digits, ".fwl2")
	n, err := strconv.ParseUint(digits, 10, 31)
	if !prefixed || !suffixed || err != nil {
		return -1
	}
	return int(n)
}

func isSetMetadata(name string) bool { return setNumber(name) >= 0 }

// newestSet is the save that the game loads, as "<name>/_main.<n>": the highest
// with all four files. Failing that it is the highest, with what that lacks.
func (w *World) newestSet() (set string, missing []string) {
	sets := map[int]string{}
	for _, f := range w.Files {
		if name, inside := strings.CutPrefix(f, w.Name+"/"); inside && isSetMetadata(name) {
			sets[setNumber(name)] = strings.TrimSuffix(f, ".fwl2")
		}
	}
	for _, n := range slices.Backward(slices.Sorted(maps.Keys(sets))) {
		lacks := w.lacking(sets[n]+".db2", sets[n]+".chunks", sets[n]+".ok")
		if len(lacks) == 0 {
			return sets[n], nil
		}
		if set == "" {
			set, missing = sets[n], lacks
		}
	}
	return set, missing
}

func (w *World) lacking(files ...string) []string {
	return slices.DeleteFunc(files, func(f string) bool {
		_, found := slices.BinarySearch(w.Files, f)
		return found
	})
}

// Check refuses a world that the game could not load as it is. Older saves and
// unlisted chunks pass: the game only deletes them from its copy.
func (w *World) Check() error {
	if err := CheckWorldName(AsOneWord(w.Name)); err != nil {
		return fault.At(w.Root, err)
	}
	missing, err := w.missingFiles()
	if err != nil {
		return err
	}
	if len(missing) > 0 {
		return fault.At(w.Root, layoutError(fixtureTree, w.Files, "copy the whole world again, after the game has saved and quit",
			"the world %s lacks %s", w.Name, some(missing, ", ")))
	}
	for _, f := range w.Files {
		if ext := path.Ext(f); ext != ".fwl" && ext != ".fwl2" {
			continue
		}
		other, err := ReadMetadata(filepath.Join(w.Root, f))
		if err != nil {
			return err
		}
		if other.UID != w.UID || other.Name != w.Metadata.Name {
			return fault.At(w.Root, layoutError(fixtureTree, w.Files, "remove the other world's files",
				"%s is of another world: %s with the UID %s, not %s with %s", shown(f), shown(other.Name), other.UID, shown(w.Metadata.Name), w.UID))
		}
	}
	return nil
}

// CheckVersion refuses a world saved by a newer game than the one whose Managed
// folder is given. A game that does not tell its version is left to judge.
func (w *World) CheckVersion(managed string) error {
	game, err := bepinex.Read(filepath.Join(managed, "assembly_valheim.dll"))
	if err != nil || game.WorldVersion == 0 || w.Version <= game.WorldVersion {
		return err
	}
	return fault.New(fault.Invalid, "the world %s has version %d, and the installed game opens %d at most", w.Name, w.Version, game.WorldVersion).
		WithFix("update the game, or make the fixture with this one")
}

func (w *World) missingFiles() ([]string, error) {
	if w.Legacy {
		return w.lacking(w.Name + ".db"), nil
	}
	set, missing := w.newestSet()
	if len(missing) > 0 {
		saved := slices.ContainsFunc(w.Files, func(f string) bool {
			return strings.HasPrefix(f, w.Name+"/_main.") && f != w.Name+"/"+unsavedFile
		})
		if !saved && !w.NeedsDB {
			return nil, nil
		}
		return missing, nil
	}
	chunks, err := parseFile(filepath.Join(w.Root, set+".chunks"), maxIndexBytes, parseChunks)
	for i := range chunks {
		chunks[i] = w.Name + "/" + chunks[i]
	}
	return w.lacking(chunks...), err
}
