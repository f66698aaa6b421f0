package bepinex

import (
	"fmt"
	"slices"
	"strings"
)

// Plugin is a class that BepInEx accepts, with the attributes of its base classes.
type Plugin struct {
	GUID, Name        string
	Version           Version
	Dependencies      []Dependency
	Incompatibilities []string
	Processes         []string

	unseenBase string // the assembly of a base class that was not at hand
}

// Dependency is a [BepInDependency]. A soft one only orders the loading.
type Dependency struct {
	GUID    string
	Hard    bool
	Minimum Version // nil for any
}

// Skip is a class with [BepInPlugin] that BepInEx passes over.
type Skip struct{ Class, Reason, Fix string }

// RunsIn reports whether BepInEx loads p in a process, named as its executable
// without the extension: "valheim" or "valheim_server".
func (p Plugin) RunsIn(process string) bool {
	return len(p.Processes) == 0 || slices.ContainsFunc(p.Processes, func(name string) bool {
		return strings.EqualFold(strings.ReplaceAll(name, ".exe", ""), process)
	})
}

// Link finds each assembly's Plugins and Skipped anew, following base classes
// into the others.
func Link(set []*Assembly) {
	byName := make(map[string]*Assembly, len(set))
	for _, a := range slices.Backward(set) {
		byName[strings.ToLower(a.Name)] = a
	}
	for _, a := range set {
		a.findPlugins(byName)
	}
}

func (a *Assembly) findPlugins(others map[string]*Assembly) {
	a.Plugins, a.Skipped = nil, nil
	for _, c := range a.declarers {
		p := Plugin{GUID: orEmpty(c.plugin[0]), Name: orEmpty(c.plugin[1]), Version: ParseVersion(orEmpty(c.plugin[2]))}
		derives, badMinimum := a.inherit(&p, c, others)
		skip := func(fix, reason string, args ...any) {
			a.Skipped = append(a.Skipped, Skip{c.name, fmt.Sprintf(reason, args...), fix})
		}
		const versionFix = "write two to four numbers, such as 1.2.3"
		switch {
		case c.nested:
			skip("move it out of the other class", "it is a nested class")
		case c.abstract:
			skip("put [BepInPlugin] on a class that is not abstract or static", "it is abstract")
		case !derives:
			skip("derive it from BepInEx 5's BaseUnityPlugin", "it does not derive from BepInEx.BaseUnityPlugin")
		case p.GUID == "" || strings.Trim(p.GUID, guidCharacters) != "":
			skip("use only ASCII letters, digits, '.', '_' and '-'", "its GUID %q is not valid", p.GUID)
		case p.Version == nil:
			skip(versionFix, "its version %q is not valid", orEmpty(c.plugin[2]))
		case c.plugin[1] == nil:
			skip("give it a name in [BepInPlugin]", "its name is null")
		case badMinimum != nil:
			skip(versionFix, "a dependency's minimum version %q is not valid, which drops every plugin of the DLL", *badMinimum)
			a.Plugins = nil
			return
		default:
			a.Plugins = append(a.Plugins, p)
		}
	}
}

const guidCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

// platformPrefixes begin the names of the assemblies of .NET, Unity, the game
// and BepInEx 6, from none of which a class leads to BepInEx 5's plugin class.
var platformPrefixes = []string{"mscorlib", "netstandard", "System.", "UnityEngine", "assembly_",
	"BepInEx.Core", "BepInEx.Unity", "BepInEx.IL2CPP"}

// inherit gives p the attributes of c and of its base classes, and reports whether c
// derives from BaseUnityPlugin. If a base class is in another mod's DLL that was not
// given, it is assumed to.
func (a *Assembly) inherit(p *Plugin, c *class, others map[string]*Assembly) (derives bool, badMinimum *string) {
	for depth := 0; c != nil && depth < maxDepth; depth++ {
		p.Dependencies = append(p.Dependencies, c.dependencies...)
		p.Incompatibilities = append(p.Incompatibilities, c.incompatibilities...)
		p.Processes = append(p.Processes, c.processes...)
		if c.badMinimum != nil {
			badMinimum = c.badMinimum
		}
		if c.base.name == "BepInEx.BaseUnityPlugin" {
			return true, badMinimum
		}
		if home := c.base.assembly; home != "" {
			if a = others[strings.ToLower(home)]; a == nil {
				p.unseenBase = home
				return !slices.ContainsFunc(platformPrefixes, func(s string) bool { return strings.HasPrefix(home, s) }), badMinimum
			}
		}
		c = a.classes[c.base.name]
	}
	return false, nil
}
