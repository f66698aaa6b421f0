package scaffold

import (
	"os"
	"path"
	"slices"
	"strings"

	"vtlua/host/base/files"
	"vtlua/host/config/project"
	"vtlua/host/machine/modmanager"
)

// buildOutputs are the extensions of what a build leaves beside a DLL, and no mod reads.
var buildOutputs = []string{".dll", ".pdb", ".mdb", ".exe", ".config", ".zip", ".nupkg", ".cs", ".md"}

// addAssets sees to it that what lies beside the DLL is staged beside it. The mod
// becomes its folder, unless that would bring DLLs along which the mod does not
// need, as the copies of the game's in bin/Release. Then the assets are listed.
func (r *repository) addAssets(mod *Mod) {
	dir := path.Dir(mod.Path)
	entries, _ := os.ReadDir(inFolder(r.dir, dir)) // its DLL has just been read
	var assets []string
	for _, e := range entries {
		name, file := strings.ToLower(e.Name()), path.Join(dir, e.Name())
		switch ext := path.Ext(name); {
		case ext == ".csproj" || ext == ".sln":
			return // these are sources, and which of them ship is not known
		case name[0] == '.' || name == project.FileName || dir == "." && name == path.Dir(firstTest):
		case e.IsDir():
			if files, dlls := r.filesUnder(file); files > 0 && len(dlls) == 0 {
				assets = append(assets, file)
			}
		case slices.Contains(buildOutputs, ext) || modmanager.IsListing(name) || strings.HasSuffix(name, ".deps.json"):
		case ext == ".xml" && slices.ContainsFunc(entries, func(other os.DirEntry) bool { // a DLL's documentation
			return strings.EqualFold(other.Name(), strings.TrimSuffix(name, ext)+".dll")
		}):
		default:
			assets = append(assets, file)
		}
	}
	if len(assets) == 0 {
		return
	}
	_, dlls := r.filesUnder(dir)
	libraries := slices.DeleteFunc(dlls, func(file string) bool { return file == mod.Path })
	isOwn := func(file string) bool {
		d, err := r.read(inFolder(r.dir, file))
		return err != nil || len(d.Plugins) == 0 && slices.Contains(mod.Plugins, file) // a native library, or one that it needs
	}
	if holdsProject := dir == "." || path.Base(dir) == ".."; holdsProject || slices.ContainsFunc(libraries, func(file string) bool { return !isOwn(file) }) {
		mod.Assets = assets
		return
	}
	mod.Path, mod.Plugins = dir, slices.DeleteFunc(mod.Plugins, func(file string) bool { return slices.Contains(libraries, file) })
}

// filesUnder counts a folder's files, and lists its DLLs.
func (r *repository) filesUnder(dir string) (count int, dlls []string) {
	listed, _ := files.List(inFolder(r.dir, dir), ".") // what cannot be read cannot be staged
	for _, file := range listed {
		if strings.EqualFold(path.Ext(file), ".dll") {
			dlls = append(dlls, path.Join(dir, file))
		}
	}
	return len(listed), dlls
}
