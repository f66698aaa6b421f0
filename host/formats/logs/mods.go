package logs

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"vtlua/host/formats/bepinex"
	"vtlua/host/formats/dotnet"
)

// Mods are the DLLs that a game was given, against which frames are matched.
// They are read when a finding first needs them.
type Mods struct{ read func() *modIndex }

type modDLL struct {
	name string // of its first plugin, or else of the assembly
	guid string // "" for a library
}

type modIndex struct {
	byModule map[string]*modDLL
	byType   map[string][]*modDLL // outermost types
	byName   map[string]*modDLL   // plugins, by the nameKey of their names and of their assemblies'
}

// ModsIn finds the DLLs under the plugins and patchers of a BepInEx folder. What
// cannot be read takes no blame; the checks before a launch report it.
func ModsIn(dir string) *Mods {
	return ModsAt(filepath.Join(dir, "plugins"), filepath.Join(dir, "scripts"), filepath.Join(dir, "patchers"))
}

// ModsAt is ModsIn for these files and folders.
func ModsAt(places ...string) *Mods {
	return &Mods{sync.OnceValue(func() *modIndex {
		index := &modIndex{map[string]*modDLL{}, map[string][]*modDLL{}, map[string]*modDLL{}}
		for _, place := range places {
			_ = filepath.WalkDir(place, func(path string, _ fs.DirEntry, _ error) error {
				if strings.EqualFold(filepath.Ext(path), ".dll") {
					index.add(path)
				}
				return nil
			})
		}
		return index
	})}
}

func (x *modIndex) add(path string) {
	assembly, err := dotnet.Read(path)
	if err != nil {
		return
	}
	dll := &modDLL{name: assembly.Name}
	if declared, err := bepinex.Read(path); err == nil {
		for _, p := range slices.Backward(declared.Plugins) {
			dll.name, dll.guid = p.Name, p.GUID
			x.byName[nameKey(p.Name)], x.byName[nameKey(assembly.Name)] = &modDLL{p.Name, p.GUID}, dll
		}
	}
	x.byModule[assembly.ModuleID()] = dll
	delete(x.byModule, "")
	for _, t := range assembly.Types() {
		if t.Outer == nil {
			x.byType[t.Name] = append(x.byType[t.Name], dll)
		}
	}
}

// owner is the one DLL that a frame can be in, or nil. A library that is merged
// into many mods has its types in each, and then only the module id decides.
func (x *modIndex) owner(f frame) *modDLL {
	if dll := x.byModule[f.module]; dll != nil {
		return dll
	}
	name := f.outerType()
	if f.module != "" && !strings.Contains(name, ".") {
		return nil // the game's class, of which a mod may have a namesake
	}
	if owners := x.byType[name]; len(owners) == 1 {
		return owners[0]
	}
	return nil
}

// nameKey lets the plugin "Save Mover" be found by the namespace SaveMover.
func nameKey(name string) string {
	return strings.Map(func(c rune) rune {
		if strings.ContainsRune(" _-.'", c) {
			return -1
		}
		return c
	}, strings.ToLower(name))
}
