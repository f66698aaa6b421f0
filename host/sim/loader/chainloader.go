package loader

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/formats/bepinex"
)

// Plugin is a plugin that a DLL declares.
type Plugin struct {
	bepinex.Plugin
	Assembly *bepinex.Assembly
	Path     string
}

func (p Plugin) String() string { return p.Name + " " + p.Version.String() }

// DLLs lists the *.dll files anywhere under a folder.
func DLLs(dir string) (paths []string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.EqualFold(filepath.Ext(path), ".dll") {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// Find reads the plugins under a folder. What is no assembly is passed over in silence.
func Find(dir string, log *Log) (plugins []Plugin) {
	var set []*bepinex.Assembly
	var paths []string
	for _, path := range DLLs(dir) {
		if a, err := bepinex.Read(path); err == nil {
			set, paths = append(set, a), append(paths, path)
		}
	}
	bepinex.Link(set)
	for i, a := range set {
		for _, skip := range a.Skipped {
			log.Write("Warning", "BepInEx", fmt.Sprintf("Skipping type [%s] because %s", skip.Class, skip.Reason))
		}
		for _, p := range a.Plugins {
			plugins = append(plugins, Plugin{p, a, paths[i]})
		}
	}
	return plugins
}

// Chainload loads the plugins under root as BepInEx 5 does, calling load for each in turn.
func Chainload(root, process string, log *Log, load func(Plugin) error) {
	say := func(level, format string, args ...any) { log.Write(level, "BepInEx", fmt.Sprintf(format, args...)) }
	say("Message", "Chainloader ready")
	say("Message", "Chainloader started")
	found := Find(filepath.Join(root, "plugins"), log)
	say("Info", "%d plugins to load", len(found))

	slices.SortStableFunc(found, func(a, b Plugin) int { return slices.Compare(b.Version, a.Version) })
	chosen := map[string]Plugin{}
	for _, p := range found {
		if newer, taken := chosen[p.GUID]; taken {
			say("Warning", "Skipping [%s] because a newer version exists (%s)", p, newer)
		} else if !p.RunsIn(process) {
			say("Warning", "Skipping [%s] because of process filters (%s)", p, strings.Join(p.Processes, ", "))
		} else {
			chosen[p.GUID] = p
		}
	}
	guids := slices.SortedFunc(maps.Keys(chosen), func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	for _, guid := range guids {
		p := chosen[guid]
		if rivals := slices.DeleteFunc(slices.Clone(p.Incompatibilities), func(other string) bool { return chosen[other].GUID == "" }); len(rivals) > 0 {
			say("Error", "Could not load [%s] because it is incompatible with: %s", p, strings.Join(rivals, ", "))
			delete(chosen, guid)
		}
	}

	order, cyclic := sortByDependency(guids, chosen)
	if cyclic != "" {
		say("Fatal", "Error occurred starting the game\nSystem.Exception: Cyclic Dependency:\n - %s", cyclic)
	}
	failed := map[string]bool{}
	for _, p := range order {
		missing, broken := unmet(p, chosen, failed)
		failed[p.GUID] = true
		if broken {
			say("Warning", "Skipping [%s] because it has a dependency that was not loaded. See previous errors for details.", p)
		} else if len(missing) > 0 {
			say("Error", "Could not load [%s] because it has missing dependencies: %s", p, strings.Join(missing, ", "))
		} else {
			say("Info", "Loading [%s]", p)
			err := load(p)
			if failed[p.GUID] = err != nil; err != nil {
				say("Error", "Error loading [%s] : %v", p, err)
			}
		}
	}
	say("Message", "Chainloader startup complete")
}

func unmet(p Plugin, chosen map[string]Plugin, failed map[string]bool) (missing []string, broken bool) {
	for _, d := range p.Dependencies {
		switch other, present := chosen[d.GUID]; {
		case !d.Hard:
		case present && !other.Version.Less(d.Minimum):
			broken = broken || failed[d.GUID]
		case d.Minimum == nil:
			missing = append(missing, d.GUID)
		default:
			missing = append(missing, fmt.Sprintf("%s (v%s or newer)", d.GUID, d.Minimum))
		}
	}
	return missing, broken
}

// sortByDependency gives no order but a GUID when there is a cycle.
func sortByDependency(guids []string, chosen map[string]Plugin) (order []Plugin, cyclic string) {
	finished := map[string]bool{}
	var visit func(string)
	visit = func(guid string) {
		p, present := chosen[guid]
		done, seen := finished[guid]
		if seen && !done {
			cyclic = guid
		}
		if seen || !present {
			return
		}
		finished[guid] = false
		for _, d := range p.Dependencies {
			visit(d.GUID)
		}
		finished[guid], order = true, append(order, p)
	}
	for _, guid := range guids {
		visit(guid)
	}
	if cyclic != "" {
		return nil, cyclic
	}
	return order, ""
}
