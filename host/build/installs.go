package build

import (
	"html"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"vtlua/host/base/decode"
	"vtlua/host/base/files"
	"vtlua/host/stage"
)

// A variable's values may name further variables, and itself.
const mostExpansions, deepestExpansion = 64, 4

var (
	scripts = []string{".ps1", ".bat", ".cmd", ".sh"}

	property = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<(\w+)(?:\s[^>]*)?>([^<>]+)</`) })
	// variable matches one of MSBuild, cmd, PowerShell or sh.
	variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\$\(\w+\)|%\w+%|\$\{?(?:env:)?\w+\}?`) })
)

// installed says where the build may copy the mod to: the known installs, and
// any other that its files, its command or the environment name.
func (b Builder) installed(s Sources) stage.InstalledMod {
	mod := stage.InstalledMod{Except: slices.Clone(s.roots)}
	for _, dll := range slices.Concat(slices.Collect(maps.Keys(written(b.mod()))), []string{b.mod()}) {
		if hasExtension(dll, ".dll") {
			mod.Names = append(mod.Names, stem(dll))
		}
	}
	for _, file := range s.with(".csproj") {
		mod.Names = append(mod.Names, AssemblyName(file))
	}
	for _, loader := range b.loaders(s) {
		for _, kind := range []string{"plugins", "patchers", "scripts"} {
			mod.Places = append(mod.Places, filepath.Join(files.Resolved(loader), kind))
		}
	}
	// A profile that is kept in the repository is protected like any other.
	mod.Except = slices.DeleteFunc(mod.Except, func(root string) bool {
		return slices.ContainsFunc(mod.Places, func(place string) bool { return files.Inside(place, root) && files.IsDir(place) })
	})
	mod.Names, mod.Places = unique(mod.Names), unique(mod.Places)
	return mod
}

func unique(all []string) []string { return slices.Compact(slices.Sorted(slices.Values(all))) }

// loaders lists the BepInEx folders that the build may know of.
func (b Builder) loaders(s Sources) (found []string) {
	named, values := append(slices.Clone(b.Installs), b.mod()), variables{written: map[string][]string{}}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		named = append(named, value)
		values.add(name, value)
	}
	texts := map[string]string{files.Abs(b.Project.Dir): strings.Join(b.Project.Build, "\n")} // by their folder
	for _, file := range slices.Concat(s.with(slices.Concat(settings, scripts)...), s.settingsAbove()) {
		text, _ := decode.TextFile(file) // the build says what it cannot read
		texts[filepath.Dir(file)] += "\n" + string(text)
		for _, match := range property().FindAllStringSubmatch(string(text), -1) {
			values.add(match[1], html.UnescapeString(strings.TrimSpace(match[2])))
		}
	}
	var relative []string
	for dir, text := range texts {
		for _, word := range words(text) {
			for _, path := range values.expand(word, deepestExpansion) {
				switch path = strings.ReplaceAll(path, `\`, "/"); {
				case strings.HasPrefix(path, "//") && !strings.Contains(strings.ToLower(path), "/bepinex"): // a comment, which Windows would look for on the network
				case filepath.IsAbs(path):
					named = append(named, path)
				case strings.Contains(path, ".."), strings.Contains(strings.ToLower(path), "bepinex"):
					for _, from := range append([]string{dir, s.own}, s.roots...) {
						relative = append(relative, filepath.Join(from, path))
					}
				}
			}
		}
	}
	// Without a core, a BepInEx folder that is named relatively is where the build lays out its package.
	for must, paths := range map[string][]string{"": named, "core": relative} {
		for _, path := range unique(paths) {
			if at := strings.Index(strings.ToLower(filepath.ToSlash(path))+"/", "/bepinex/"); at >= 0 && at <= len(path) {
				path = path[:at]
			}
			if loader := filepath.Join(path, "BepInEx"); filepath.IsAbs(path) && files.IsDir(filepath.Join(loader, must)) {
				found = append(found, loader)
			}
		}
	}
	return found
}

// settingsAbove lists the files of the folders above the sources that a build may import.
func (s Sources) settingsAbove() (found []string) {
	for dir := s.roots[0]; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		entries, _ := os.ReadDir(dir) // the build cannot read them either
		for _, entry := range entries {
			if hasExtension(entry.Name(), ".props", ".targets") {
				found = append(found, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return found
}

// words gives all that may be a path: what stands between tags or quotes, and its parts.
func words(text string) (all []string) {
	for _, whole := range strings.FieldsFunc(html.UnescapeString(text), func(r rune) bool { return strings.ContainsRune("<>\"\r\n", r) }) {
		all = append(append(all, whole), strings.Fields(whole)...)
		all = append(all, strings.FieldsFunc(whole, func(r rune) bool { return strings.ContainsRune("'=;", r) })...)
	}
	for i := range all {
		all[i] = strings.TrimSpace(all[i])
	}
	return unique(all)
}

// variables holds every value that a name, in lower case, may have: conditions are not evaluated.
type variables struct {
	written  map[string][]string
	expanded [deepestExpansion + 1]map[string][]string // by depth
}

func (v *variables) add(name, value string) {
	name = strings.ToLower(name)
	v.written[name] = append(v.written[name], value)
}

// values includes the empty one. An unknown name may also be a folder of the build, as $(ProjectDir) and $PSScriptRoot are.
func (v *variables) values(name string, depth int) []string {
	if depth == 0 || v.written[name] == nil {
		return []string{"", "./"}
	}
	if v.expanded[depth] == nil {
		v.expanded[depth] = map[string][]string{}
	}
	if v.expanded[depth][name] == nil {
		all := []string{""}
		for _, value := range unique(v.written[name]) {
			all = append(all, v.expand(value, depth-1)...)
		}
		v.expanded[depth][name] = shortest(all)
	}
	return v.expanded[depth][name]
}

// expand gives what text may stand for.
func (v *variables) expand(text string, depth int) []string {
	all := []string{""}
	for at := variable().FindStringIndex(text); at != nil; at = variable().FindStringIndex(text) {
		var longer []string
		name := strings.TrimPrefix(strings.ToLower(strings.Trim(text[at[0]:at[1]], "$%(){}")), "env:")
		for _, value := range v.values(name, depth) {
			for _, start := range all {
				longer = append(longer, start+text[:at[0]]+value)
			}
		}
		all, text = shortest(longer), text[at[1]:]
	}
	for i := range all {
		all[i] += text
	}
	return all
}

// shortest keeps the values in which a variable is repeated least.
func shortest(all []string) []string {
	all = unique(all)
	slices.SortStableFunc(all, func(a, b string) int { return len(a) - len(b) })
	return all[:min(len(all), mostExpansions)]
}
