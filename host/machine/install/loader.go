package install

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/machine"
)

// Loader is the absolute path of a folder that holds BepInEx and Doorstop: an
// install, an unpacked pack, or a staged profile.
type Loader string

func (l Loader) path(relative string) string { return filepath.Join(string(l), relative) }

// macLibraries are Doorstop's two places on macOS, in order of preference.
var macLibraries = []string{"doorstop_libs/libdoorstop_x64.dylib", "libdoorstop.dylib"}

// required lists what a launch on system needs; one file of each entry will do.
func required(system machine.OS) [][]string {
	core := [][]string{{preloader}, {coreDir + "/BepInEx.dll"}}
	switch system {
	case machine.Windows:
		return append(core, []string{proxyFile}, []string{iniFile})
	case machine.Linux:
		return append(core, []string{"doorstop_libs/libdoorstop_x64.so"})
	}
	return append(core, macLibraries)
}

// Check refuses a loader that would not start BepInEx in game. The architecture
// is the slice that a macOS game runs as.
func (l Loader) Check(game *Install, architecture string) error {
	var missing []string
	for _, choices := range required(game.OS) {
		if !slices.ContainsFunc(choices, func(name string) bool { return files.IsFile(l.path(name)) }) {
			missing = append(missing, strings.Join(choices, " or "))
		}
	}
	var problems []error
	if files.IsDir(l.path(coreDir + "/core")) {
		problems = append(problems, fault.Refuse(l.path(coreDir+"/core"), "is a copy of BepInEx's core inside itself, on which the preloader dies before it logs").
			WithFix("remove the inner folder"))
	}
	switch {
	case len(missing) > 0:
		problems = append(problems, fault.Refuse(string(l), "has no complete BepInEx loader for %s: it lacks %s", game.OS.Title(), strings.Join(missing, ", ")).WithFix(GetLoader))
	case game.OS == machine.Windows:
		problems = append(problems, l.checkDoorstop())
	case game.OS == machine.MacOS:
		problems = append(problems, l.CheckSlice(game, architecture))
	}
	return errors.Join(problems...)
}
