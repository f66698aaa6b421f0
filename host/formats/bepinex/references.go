package bepinex

import (
	"slices"
	"strings"
)

// HookGenerator is the library, in lower case, with which HookGenPatcher writes
// MMHOOK_<assembly>.dll into plugins at each start. It is staged beside that patcher.
const HookGenerator = "monomod.runtimedetour.hookgen"

const hookPrefix = "mmhook_"

// checkReferences looks for the assemblies that each DLL refers to. Mono loads
// one only when a method that uses it first runs, so a missing one keeps a
// plugin from loading only if the plugin's class derives from it.
func (c *checker) checkReferences(dlls []DLL) {
	provided, ok := c.providers(dlls)
	if !ok {
		return
	}
	optional := map[string]bool{}
	for _, name := range c.Optional {
		optional[strings.ToLower(name)] = true
	}
	for _, d := range dlls {
		bases := map[string]bool{}
		for _, p := range d.Plugins {
			bases[strings.ToLower(p.unseenBase)] = true
		}
		for _, reference := range d.References {
			name := strings.ToLower(reference)
			renamed, isRenamed := c.renamed[name]
			switch file := word(reference + ".dll"); {
			case provided[name] == asFile:
			// BepInEx loads a plugin's DLL under any name, but seeks base classes before it loads any.
			case !bases[name] && (optional[name] || isRenamed && len(renamed.Plugins) > 0):
			case !bases[name] && !c.Strict && (provided[name] == atRunTime || IsHooks(name) && c.findable[HookGenerator] != nil):
			case isRenamed:
				c.warnIf(renamed.InFolder && !bases[name], renamed.Label, "name the file "+file,
					"%s references the assembly %s, which the game seeks as %s, and it is staged as %s", d.Shown, word(reference), file, renamed.InstallAs)
			case bases[name]:
				c.refuse(d.Label, "add "+file+" to plugins", "BepInEx would not load %s: its plugin derives from a class of the assembly %s, %w",
					d.Shown, word(reference), Missing("which nothing provides"))
			default:
				fix := "add " + file + " to plugins"
				if IsHooks(name) {
					fix = "add HookGenPatcher, which makes it, to patchers"
				}
				c.warnIf(true, d.Label, fix+", or "+word(reference)+" to optional_references if the mod runs without it",
					"%s references the assembly %s, which neither the game, BepInEx nor a staged DLL provides", d.Shown, word(reference))
			}
		}
	}
}

// provision is how an assembly gets into the game.
type provision int

const (
	asFile    provision = iota + 1
	atRunTime           // a mod that embeds it loads it, for every other mod too
)

// providers maps folded assembly names. It is not ok when the install is unknown or unreadable.
func (c *checker) providers(dlls []DLL) (provided map[string]provision, ok bool) {
	if c.Managed == "" || c.Core == "" {
		return nil, false
	}
	provided = map[string]provision{}
	for _, d := range dlls {
		for _, resource := range d.Resources {
			for _, name := range embeddedNames(resource) {
				provided[name] = atRunTime
			}
		}
	}
	for _, dir := range []string{c.Managed, c.Core} {
		names, err := dllsUnder(dir, dir == c.Core)
		if err != nil || len(names) == 0 { // every reference would seem missing
			c.refuse(dir, "repair the game's install and its BepInEx", "holds no DLL that can be read")
			return nil, false
		}
		for _, name := range names {
			provided[stem(name)] = asFile
		}
	}
	for name := range c.findable {
		provided[name] = asFile
	}
	return provided, true
}

// embeddedNames are the folded names of the assemblies that a resource may be.
// Costura writes costura.<name>.dll.compressed, and MSBuild puts a namespace and
// folders in front, with dots that cannot be told from the name's own.
func embeddedNames(resource string) (names []string) {
	parts := strings.FieldsFunc(strings.ToLower(resource), func(r rune) bool { return r == '.' || r == '/' || r == '\\' })
	const maxParts = 12
	end := slices.Index(parts, "dll")
	for start := max(0, end-maxParts); start < end; start++ {
		names = append(names, strings.Join(parts[start:end], "."))
	}
	return names
}

// Embeds reports whether a has the assembly of that name among its resources.
func (a *Assembly) Embeds(name string) bool {
	return slices.ContainsFunc(a.Resources, func(resource string) bool {
		return slices.Contains(embeddedNames(resource), strings.ToLower(name))
	})
}

// IsHooks reports whether a file or an assembly of this name is one that HookGenPatcher writes.
func IsHooks(name string) bool { return strings.HasPrefix(strings.ToLower(name), hookPrefix) }
