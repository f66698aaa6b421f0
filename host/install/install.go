// Package install reads a game install and a BepInEx loader folder, and says
// why they would not launch. It never writes. The files decide the platform,
// never the system that vtlua runs on. Each check returns all its problems,
// joined: `vtlua check` prints them, and staging refuses.
package install

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"vtlua/host/decode"
	"vtlua/host/fault"
	"vtlua/host/machine"
)

// Install is a folder with one build of the game. Its paths are absolute.
type Install struct {
	Dir        string
	Role       machine.Role
	OS         machine.OS
	Executable string
	Managed    string
}

// Open recognises the install in dir by its executable.
func Open(dir string) (*Install, error) {
	if err := decode.CheckPath(dir); err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	const choose = "name the folder that Steam opens under Manage, Browse local files"
	if !isDir(dir) {
		return nil, refuse(dir, "is not a folder").WithFix(choose)
	}
	found := machine.Layouts(dir)
	switch {
	case len(found) == 0 && strings.EqualFold(filepath.Ext(dir), ".app"):
		return nil, refuse(dir, "is the application bundle, not the install").WithFix("name its parent, %s", filepath.Dir(dir))
	case len(found) == 0:
		return nil, refuse(dir, "holds no Valheim executable (valheim.exe, valheim.x86_64, Valheim.app, or a dedicated server's)").WithFix(choose)
	case len(found) > 1:
		var names []string
		for _, l := range found {
			names = append(names, l.Executable)
		}
		return nil, refuse(dir, "holds several builds of the game: %s", strings.Join(names, ", ")).WithFix("keep each build in a folder of its own")
	}
	l := found[0]
	return &Install{Dir: dir, Role: l.Role, OS: l.OS, Executable: filepath.Join(dir, l.Executable), Managed: filepath.Join(dir, l.Managed)}, nil
}

// Require refuses an install that cannot be started as role on system.
func (i *Install) Require(role machine.Role, system machine.OS) error {
	if i.Role != role {
		return refuse(i.Dir, "is a %s install, and a %s is needed", i.Role.Title(), role.Title()).
			WithFix("name the %s's folder with %s", role.Title(), role.Flag())
	}
	if i.OS != system {
		return refuse(i.Dir, "is the %s build, and this machine runs %s", i.OS.Title(), system.Title()).
			WithFix("install the %s build; Wine and Proton are not supported", system.Title())
	}
	info, err := os.Stat(i.Executable)
	if err != nil {
		return err
	}
	// Windows reports no execute bit for any file.
	if i.OS != machine.Windows && runtime.GOOS != "windows" && info.Mode()&0o100 == 0 {
		return refuse(i.Executable, "is not executable").WithFix("chmod u+x it")
	}
	return nil
}

func refuse(where, format string, args ...any) *fault.Error {
	err := fault.New(fault.Refused, format, args...)
	err.Where = where
	return err
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
