// Package install reads a game install and a BepInEx loader folder, and says
// why they would not launch. It never writes. The files decide the platform,
// never the system that vtlua runs on. Each check returns all its problems,
// joined: `vtlua check` prints them, and staging refuses.
package install

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/formats/bepinex"
	"vtlua/host/machine"
)

// The builds that the fixes name. Others will do too.
const (
	packVersion = "5.4.2360"
	cliBuild    = "9aa6b71"
)

// The fixes for the two pieces that a game needs beside its own files.
const (
	GetLoader = "run `vtlua setup --loader https://thunderstore.io/package/download/denikson/BepInExPack_Valheim/" + packVersion + "/`, " +
		"or `vtlua setup --profile NAME` for the one in a mod manager's profile"
	GetCLI = "run `vtlua setup --cli https://github.com/tvongaza/valheimCLI/releases/download/cli-bundle-" + cliBuild + "/valheimcli-bundle-" + cliBuild + ".zip`, " +
		"or give a later bundle of those releases"
)

// CLIGUID is the GUID of the ValheimCLI plugin.
const CLIGUID = "valheimCLI.valheimCLI"

// Places in a loader folder.
const (
	coreDir    = "BepInEx/core"
	configDir  = "BepInEx/config"
	pluginsDir = "BepInEx/plugins"
	scriptsDir = "BepInEx/scripts"
	preloader  = coreDir + "/BepInEx.Preloader.dll"
)

// Install is a folder with one build of the game. Its paths are absolute.
type Install struct {
	Dir        string
	Role       machine.Role
	OS         machine.OS
	Executable string
	Managed    string // "" on another machine
	// Network is the network version of one on another machine, or 0.
	Network uint32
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
	if !files.IsDir(dir) {
		return nil, fault.Refuse(dir, "is not a folder").WithFix(choose)
	}
	found := machine.Layouts(dir)
	switch {
	case len(found) == 0 && strings.EqualFold(filepath.Ext(dir), ".app"):
		return nil, fault.Refuse(dir, "is the application bundle, not the install").WithFix("name its parent, %s", filepath.Dir(dir))
	case len(found) == 0:
		return nil, fault.Refuse(dir, "holds no Valheim executable (valheim.exe, valheim.x86_64, Valheim.app, or a dedicated server's)").WithFix(choose)
	case len(found) > 1:
		var names []string
		for _, l := range found {
			names = append(names, l.Executable)
		}
		return nil, fault.Refuse(dir, "holds several builds of the game: %s", strings.Join(names, ", ")).WithFix("keep each build in a folder of its own")
	}
	l := found[0]
	return &Install{Dir: dir, Role: l.Role, OS: l.OS, Executable: filepath.Join(dir, l.Executable), Managed: filepath.Join(dir, l.Managed)}, nil
}

// Require refuses an install that cannot be started as role on system.
func (i *Install) Require(role machine.Role, system machine.OS) error {
	if i.Role != role {
		return fault.Refuse(i.Dir, "is a %s install, and a %s is needed", i.Role.Title(), role.Title()).
			WithFix("name the %s's folder with %s", role.Title(), role.Flag())
	}
	if i.OS != system {
		return fault.Refuse(i.Dir, "is the %s build, and this machine runs %s", i.OS.Title(), system.Title()).
			WithFix("install the %s build; Wine and Proton are not supported", system.Title())
	}
	info, err := os.Stat(i.Executable)
	if err != nil {
		return err
	}
	// Windows reports no execute bit for any file.
	if i.OS != machine.Windows && runtime.GOOS != "windows" && info.Mode()&0o100 == 0 {
		return fault.Refuse(i.Executable, "is not executable").WithFix("chmod u+x it")
	}
	return nil
}

// Process is the name that a plugin's [BepInProcess] must give to load here.
func (i *Install) Process() string {
	name := filepath.Base(i.Executable)
	return strings.ToLower(strings.TrimSuffix(name, filepath.Ext(name)))
}

// Described is i for another machine, which cannot read its files.
func (i *Install) Described() *Install {
	network, _ := i.networkVersion() // the join judges it then
	return &Install{Dir: i.Dir, Role: i.Role, OS: i.OS, Executable: i.Executable, Network: network}
}

func (i *Install) networkVersion() (uint32, error) {
	if i.Managed == "" {
		return i.Network, nil
	}
	code, err := bepinex.Read(filepath.Join(i.Managed, gameAssembly))
	if err != nil {
		return 0, err
	}
	return code.NetworkVersion, nil
}

// CheckNetworkVersions refuses installs that could not join each other. An
// assembly that does not tell its version is left to the join to judge.
func CheckNetworkVersions(games ...*Install) error {
	var first *Install
	var want uint32
	var problems []error
	for _, game := range games {
		switch version, err := game.networkVersion(); {
		case err != nil:
			problems = append(problems, fault.Refuse(game.Dir, "its network version cannot be read: %s", fault.From(err).Message).WithFix("verify the game's files in Steam"))
		case version == 0:
		case first == nil:
			first, want = game, version
		case version != want:
			problems = append(problems, fault.Refuse(game.Dir, "has network version %d, and the %s in %s has %d, so the join would fail", version, first.Role.Title(), first.Dir, want).
				WithFix("update both in Steam, on the same branch"))
		}
	}
	return errors.Join(problems...)
}
