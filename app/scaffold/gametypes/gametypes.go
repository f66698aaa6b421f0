// Package gametypes describes the types of .NET assemblies to the Lua language
// server, as vt.clr shows them.
package gametypes

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"vtlua/host/formats/dotnet"
)

// maxFile stays below the 500 KB past which the language server skips a file.
const maxFile = 400 << 10

// The classes that all others derive from take any name, since a base class may be in a DLL that was not read.
const common = `---@class clr.object
---@field [string] any

---@class clr.List<T>: { [integer]: T, [string]: any }

`

// describer holds the types that have a description, by their names in the metadata.
type describer struct{ types map[string]*dotnet.Type }

// Describe returns the text of one or more ---@meta files. Of two types with one
// name, the first assembly's is taken. Of Unity's own, only the public part is described.
func Describe(assemblies []*dotnet.Assembly) []string {
	d := describer{types: map[string]*dotnet.Type{}}
	var types []*dotnet.Type
	for _, assembly := range assemblies {
		for _, t := range assembly.Types() {
			if d.types[t.Name] == nil && wanted(t) {
				d.types[t.Name], types = t, append(types, t)
			}
		}
	}
	var files []string
	var file strings.Builder
	add := func(text string) {
		if file.Len() > 0 && file.Len()+len(text) > maxFile {
			files = append(files, file.String())
			file.Reset()
		}
		if file.Len() == 0 {
			file.WriteString("---@meta\n\n")
		}
		file.WriteString(text)
	}
	add(common)
	inside := namespaces(types)
	for _, space := range slices.Sorted(maps.Keys(inside)) {
		header := "---@class " + staticClass(space) + ": vt.GameType\n"
		if space == "" {
			header = "---@class vt.GameTypes\n"
		}
		var fields strings.Builder
		for _, name := range slices.Sorted(maps.Keys(inside[space])) {
			fmt.Fprintf(&fields, "---@field %s %s\n", fieldName(name), staticClass(inside[space][name]))
		}
		add(header + fields.String() + "\n")
	}
	for _, t := range types {
		add(d.describe(t))
	}
	return append(files, file.String())
}

var identifier = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`) })

func isUnity(t *dotnet.Type) bool { return strings.HasPrefix(t.Assembly.Name, "UnityEngine") }

// wanted leaves out generic types, and those that the compiler or an obfuscator named.
func wanted(t *dotnet.Type) bool {
	if isUnity(t) && (t.Access() != dotnet.Public || strings.Count(t.Name, ".") != 1 || !strings.HasPrefix(t.Name, "UnityEngine.")) {
		return false
	}
	return !slices.ContainsFunc(strings.Split(path(t.Name), "."), func(part string) bool { return !identifier().MatchString(part) }) &&
		(t.Outer == nil || wanted(t.Outer))
}

// path is a type's name as a script writes it after "G.".
func path(name string) string { return strings.ReplaceAll(name, "/", ".") }

func objectClass(path string) string { return "clr." + path }

func staticClass(path string) string { return "clr.static." + path }

// namespaces gives, for each namespace or outer type, the paths of what its names lead to.
// The top, "", also has each short name that the bridge would take.
func namespaces(types []*dotnet.Type) map[string]map[string]string {
	inside := map[string]map[string]string{"": {}}
	short := map[string][]string{}
	for _, t := range types {
		space := ""
		for name := range strings.SplitSeq(path(t.Name), ".") {
			if inside[space] == nil {
				inside[space] = map[string]string{}
			}
			inner := strings.TrimPrefix(space+"."+name, ".")
			inside[space][name], space = inner, inner
		}
		if name := space[strings.LastIndex(space, ".")+1:]; t.Outer == nil && isUnity(t) {
			short[name] = slices.Insert(short[name], 0, space)
		} else if t.Outer == nil {
			short[name] = append(short[name], space)
		}
	}
	for name, paths := range short {
		if inside[""][name] == "" && (len(paths) == 1 || strings.HasPrefix(paths[0], "UnityEngine.")) {
			inside[""][name] = paths[0]
		}
	}
	return inside
}

// fieldName quotes the words that start a field's visibility.
func fieldName(name string) string {
	if slices.Contains([]string{"public", "private", "protected", "package"}, name) {
		return `["` + name + `"]`
	}
	return name
}
