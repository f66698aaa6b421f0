package home

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"vtlua/host/machine"
)

// MarkerName is the file in an install's data folder that makes the install a simulated one.
const MarkerName = "vtlua-simulator.json"

// Marker is that file's content.
type Marker struct{ Home Home }

// Layout is where an install keeps its files, relative to its root.
type Layout struct {
	OS               machine.OS
	Role             machine.Role
	Executable, Data string
}

var layouts = [...]Layout{
	{machine.Windows, machine.Client, "valheim.exe", "valheim_Data"},
	{machine.Windows, machine.Server, "valheim_server.exe", "valheim_server_Data"},
	{machine.Linux, machine.Client, "valheim.x86_64", "valheim_Data"},
	{machine.Linux, machine.Server, "valheim_server.x86_64", "valheim_server_Data"},
	{machine.MacOS, machine.Client, "Valheim.app/Contents/MacOS/Valheim", "Valheim.app/Contents/Resources/Data"},
	{machine.MacOS, machine.Server, "valheim_server/Valheim", "valheim_server/Data"},
}

// Layouts lists the client's and the server's layout on this system.
func Layouts() (here []Layout) {
	for _, layout := range layouts {
		if layout.OS == machine.LocalOS() {
			here = append(here, layout)
		}
	}
	return here
}

// Install is a simulated install, or a profile or copy made from one.
type Install struct {
	Layout
	Marker
	Root string
}

// Path resolves a path of the install.
func (i Install) Path(relative ...string) string {
	return filepath.Join(append([]string{i.Root}, relative...)...)
}

// Open reads the marker of the install at root.
func Open(root string, layout Layout) (Install, bool) {
	install := Install{Layout: layout, Root: root}
	text, err := os.ReadFile(install.Path(layout.Data, MarkerName))
	return install, err == nil && json.Unmarshal(text, &install.Marker) == nil
}

// Running finds the simulated install that this process was started from.
func Running() (Install, bool) {
	// Of a hard-linked file macOS may report another name than the one that was started.
	path := os.Args[0]
	if !filepath.IsAbs(path) {
		path, _ = os.Executable()
	}
	for _, layout := range Layouts() {
		cut := len(path) - len(layout.Executable)
		if cut > 0 && strings.EqualFold(filepath.ToSlash(path[cut-1:]), "/"+layout.Executable) {
			return Open(filepath.Clean(path[:cut]), layout)
		}
	}
	return Install{}, false
}
