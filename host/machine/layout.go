package machine

import (
	"os"
	"path/filepath"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
)

// Layout is where one of the game's six builds keeps its files, relative to the
// install and written with "/".
type Layout struct {
	Role                Role
	OS                  OS
	Executable, Managed string
}

var layouts = [...]Layout{
	{Client, Windows, "valheim.exe", "valheim_Data/Managed"},
	{Client, Linux, "valheim.x86_64", "valheim_Data/Managed"},
	{Client, MacOS, "Valheim.app/Contents/MacOS/Valheim", "Valheim.app/Contents/Resources/Data/Managed"},
	{Server, Windows, "valheim_server.exe", "valheim_server_Data/Managed"},
	{Server, Linux, "valheim_server.x86_64", "valheim_server_Data/Managed"},
	{Server, MacOS, "valheim_server/Valheim", "valheim_server/Data/Managed"},
}

// Layouts lists the builds whose executable is in dir, spelled as on the disk.
func Layouts(dir string) []Layout {
	var found []Layout
	for _, l := range layouts {
		// Steam's depots have both Valheim.app and valheim.app.
		if top, rest, ok := strings.Cut(l.Executable, ".app/"); ok {
			bundle := spelledIn(dir, top+".app")
			l.Executable, l.Managed = bundle+"/"+rest, bundle+strings.TrimPrefix(l.Managed, top+".app")
		}
		if files.IsFile(filepath.Join(dir, l.Executable)) {
			found = append(found, l)
		}
	}
	return found
}

func spelledIn(dir, name string) string {
	entries, _ := os.ReadDir(dir) // an unreadable folder holds no build
	for _, e := range entries {
		if strings.EqualFold(e.Name(), name) {
			return e.Name()
		}
	}
	return name
}

// Title is the system's name in a sentence.
func (o OS) Title() string {
	return map[OS]string{Windows: "Windows", Linux: "Linux", MacOS: "macOS"}[o]
}

// Title is the program's name in a sentence.
func (r Role) Title() string {
	if r == Server {
		return "dedicated server"
	}
	return "client"
}

// Flag is the command-line flag that names the role's install.
func (r Role) Flag() string {
	if r == Server {
		return "--server-install"
	}
	return "--game"
}

// The two slices of a macOS program. The other systems' builds are X64 only.
const (
	X64   = "x64"
	ARM64 = "arm64"
)

// CheckArchitecture refuses a name that is neither empty nor a slice's.
func CheckArchitecture(name string) error {
	if name != "" && name != X64 && name != ARM64 {
		return fault.New(fault.Invalid, "%q is neither x64 nor arm64", name).WithFix("leave it out for the machine's own")
	}
	return nil
}
