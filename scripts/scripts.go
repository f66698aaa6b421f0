// Package scripts embeds the ready-made scenarios, which `vtlua run NAME` runs in
// the project of the working directory. They use the public Lua API alone, so a
// copy of one is a start for a script of one's own.
package scripts

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed *.lua
var files embed.FS

// Smoke is the scenario of `vtlua smoke`.
const Smoke = "smoke"

// Names lists the scenarios, sorted.
func Names() []string {
	names, _ := fs.Glob(files, "*.lua") // the pattern is well formed
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".lua")
	}
	return names
}

// Source is the text of a scenario.
func Source(name string) (source string, ok bool) {
	text, err := files.ReadFile(name + ".lua")
	return string(text), err == nil
}
