package install

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/formats/bepinex"
)

// ValheimCLI matches a pin's key against each plugin's GUID, name and file name,
// and fails a pin that matches two plugins. So a GUID is not always a usable key.

// loaded is a plugin in the running game.
type loaded struct {
	bepinex.Plugin
	file string // its DLL's name once staged
	md5  string
}

// aliases are the keys that match l, the best first.
func (l loaded) aliases() []string {
	return []string{l.GUID, strings.ReplaceAll(l.Name, " ", "_"), strings.ReplaceAll(strings.TrimSuffix(l.file, path.Ext(l.file)), " ", "_")}
}

// keyIndex holds the GUIDs that each folded key matches.
type keyIndex map[string][]string

func indexKeys(plugins []loaded) keyIndex {
	index := keyIndex{}
	for _, l := range plugins {
		for _, alias := range l.aliases() {
			if key := foldName(alias); !slices.Contains(index[key], l.GUID) {
				index[key] = append(index[key], l.GUID)
			}
		}
	}
	return index
}

// keyOf is a key that matches l alone. If there is none, it is the GUID and not ok.
func (index keyIndex) keyOf(l loaded) (key string, ok bool) {
	// A name may hold anything, and a key is one word of a command and of a file.
	unsafe := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`="'#;\`, r) }
	for _, key := range l.aliases() {
		if len(index[foldName(key)]) == 1 && key != "" && key[0] != '-' && !IsWorldKey(key) && !strings.ContainsFunc(key, unsafe) {
			return key, true
		}
	}
	return l.GUID, false
}

func pinsOf(plugins []loaded) map[string]string {
	pins, index := map[string]string{}, indexKeys(plugins)
	for _, l := range plugins {
		key, _ := index.keyOf(l) // CheckKeys and MakePinnable refuse what has none
		pins[key] = l.md5
	}
	return pins
}

// loadedIn lists what game will load. Of several DLLs with one GUID, BepInEx loads the newest.
func (p *Plugins) loadedIn(game *Install) map[string]loaded {
	byGUID := map[string]loaded{}
	for _, dll := range p.DLLs {
		for _, plugin := range dll.Plugins {
			if earlier, seen := byGUID[plugin.GUID]; (dll.isScript() || plugin.RunsIn(game.Process())) && (!seen || earlier.Version.Less(plugin.Version)) {
				byGUID[plugin.GUID] = loaded{plugin, path.Base(dll.Relative), dll.MD5}
			}
		}
	}
	return byGUID
}

// Observe gives the pins of what game will load: each plugin's key, which is
// its GUID wherever that will do, with its DLL's MD5.
func (p *Plugins) Observe(game *Install) map[string]string {
	return pinsOf(slices.Collect(maps.Values(p.loadedIn(game))))
}

// PinsOfBuilds gives the pins of a game that must have loaded these builds,
// beside whatever else is installed. installed may be nil.
func PinsOfBuilds(dlls []bepinex.DLL, installed *Plugins, game *Install) (map[string]string, error) {
	byGUID := map[string]loaded{}
	if installed != nil {
		byGUID = installed.loadedIn(game)
	}
	for _, dll := range dlls {
		md5, err := hashFile(DLL{Path: dll.Path})
		if err != nil {
			return nil, err
		}
		for _, plugin := range dll.Loads {
			file := dll.InstallAs
			if there, ok := byGUID[plugin.GUID]; ok {
				file = there.file
			}
			byGUID[plugin.GUID] = loaded{plugin, file, md5}
		}
	}
	return pinsOf(slices.Collect(maps.Values(byGUID))), nil
}

// CheckKeys refuses each pin whose key would match several of game's plugins.
func (p *Plugins) CheckKeys(game *Install, pins map[string]string) error {
	index := indexKeys(slices.Collect(maps.Values(p.loadedIn(game))))
	var problems []error
	for _, key := range slices.Sorted(maps.Keys(pins)) {
		if guids := index[foldName(key)]; len(guids) > 1 && !IsWorldKey(key) {
			problems = append(problems, fault.Refuse("pins: "+key, "%s", ambiguous(key, guids)).
				WithFix("pin the plugin by a name or file name that is its alone, or rename the DLL that is called %s", key))
		}
	}
	return errors.Join(problems...)
}

func ambiguous(key string, guids []string) string {
	return fmt.Sprintf("ValheimCLI takes %s for the GUID, name or file name of each of %s", key, strings.Join(slices.Sorted(slices.Values(guids)), ", "))
}

// MakePinnable makes sure that each plugin of dlls has a key that matches it alone. If
// another DLL's file name matches the key too, it calls rename with a new name to stage
// that file under, unless rename is nil or some DLL needs the file under its own name.
// It refuses the conflicts that remain.
func MakePinnable(dlls []bepinex.DLL, rename func(path, name string)) error {
	dlls = slices.Clone(dlls)
	unpinnable := func() (index keyIndex, byGUID map[string]bepinex.DLL) {
		var all []loaded
		for _, d := range dlls {
			for _, plugin := range d.Loads {
				all = append(all, loaded{Plugin: plugin, file: d.InstallAs})
			}
		}
		index, byGUID = indexKeys(all), map[string]bepinex.DLL{}
		for _, d := range dlls {
			for _, plugin := range d.Loads {
				if _, ok := index.keyOf(loaded{Plugin: plugin, file: d.InstallAs}); !ok {
					byGUID[plugin.GUID] = d
				}
			}
		}
		return index, byGUID
	}
	index, left := unpinnable()
	if rename != nil && len(left) > 0 {
		for i, d := range dlls {
			stem := strings.TrimSuffix(d.InstallAs, path.Ext(d.InstallAs))
			inTheWay := slices.ContainsFunc(index[foldName(stem)], func(guid string) bool { return left[guid].Assembly != nil })
			sought := slices.ContainsFunc(dlls, func(user bepinex.DLL) bool { return slices.Contains(user.References, d.Name) })
			if inTheWay && len(d.Loads) > 0 && !d.InFolder && !sought {
				dlls[i].InstallAs = stem + ".staged.dll"
				rename(d.Path, dlls[i].InstallAs)
			}
		}
		index, left = unpinnable()
	}
	var problems []error
	for _, guid := range slices.Sorted(maps.Keys(left)) {
		problems = append(problems, fault.At(left[guid].Label, fault.New(fault.Invalid, "%s of %s cannot be pinned: %s", guid, left[guid].Shown, ambiguous(guid, index[foldName(guid)])).
			WithFix("give the plugin a name in [BepInPlugin] that is its alone, or rename the DLL")))
	}
	return errors.Join(problems...)
}
