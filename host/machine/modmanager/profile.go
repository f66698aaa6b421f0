// Package modmanager finds plugins in the profiles of r2modman, Thunderstore
// Mod Manager and Gale. It only reads.
//
// All three put a package's files in BepInEx/<kind>/<Author>-<Name>/, and
// disable a package by adding ".old" to the name of each file. So the folders
// say all that is needed, and no manager's own list (mods.yml, Gale's database)
// is read.
package modmanager

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/machine"
)

// homes are the managers' default data folders, under Machine.ModManagers.
var homes = []struct {
	os           machine.OS
	manager, dir string
}{
	{machine.Windows, "r2modman", "r2modmanPlus-local"},
	{machine.Windows, "Thunderstore Mod Manager", "Thunderstore Mod Manager/DataFolder"},
	{machine.Windows, "Gale", "com.kesomannen.gale"},
	{machine.Linux, "r2modman", ".config/r2modmanPlus-local"},
	{machine.Linux, "r2modman", ".var/app/io.github.ebkr.r2modman/config/r2modmanPlus-local"},
	{machine.Linux, "Gale", ".local/share/com.kesomannen.gale"},
	{machine.Linux, "Gale", ".var/app/com.kesomannen.gale/data/com.kesomannen.gale"},
	{machine.MacOS, "r2modman", "Library/Application Support/r2modmanPlus-local"},
	{machine.MacOS, "Gale", "Library/Application Support/com.kesomannen.gale"},
}

// Profile is a mod manager's profile: a folder that holds BepInEx.
type Profile struct {
	Name, Dir string
	manager   string
}

// Find resolves the value of --profile. A value with a separator is a folder.
// Any other is a profile's name, in any letter case, or failing that a folder.
func Find(m *machine.Machine, nameOrDir string) (*Profile, error) {
	profile, err := find(m, nameOrDir)
	return profile, fault.At("--profile", err)
}

func find(m *machine.Machine, value string) (*Profile, error) {
	if err := decode.CheckPath(value); err != nil {
		return nil, err
	}
	if strings.ContainsAny(value, `/\`) {
		return open(Profile{Dir: value})
	}
	all := list(m)
	named := slices.DeleteFunc(slices.Clone(all), func(p Profile) bool { return !strings.EqualFold(p.Name, value) })
	switch {
	case len(named) == 1:
		return open(named[0])
	case len(named) > 1:
		var places string
		for _, p := range named {
			places += "\n    " + p.Dir + " (" + p.manager + ")"
		}
		return nil, fault.New(fault.Invalid, "%d profiles are named %s:%s", len(named), value, places).WithFix("give the folder of the one that you mean")
	case files.IsDir(value):
		return open(Profile{Dir: value})
	case len(all) == 0:
		return nil, fault.New(fault.Invalid, "found no Valheim profile of r2modman, Thunderstore Mod Manager or Gale under %s", m.ModManagers).WithFix(giveFolder)
	}
	var names []string
	for _, p := range all {
		names = append(names, p.Name)
	}
	return nil, fault.New(fault.Invalid, "no mod manager has a Valheim profile named %s", value).
		WithFix("%s", fault.SuggestOr(value, names, "if the manager's data was moved, give the profile's folder"))
}

const giveFolder = "give the profile's folder, the one that holds BepInEx; the manager's settings can open it"

func list(m *machine.Machine) (all []Profile) {
	for _, home := range homes {
		if home.os != m.OS || m.ModManagers == "" {
			continue
		}
		dir := descend(filepath.Join(m.ModManagers, home.dir), "Valheim", "profiles")
		for _, name := range folders(dir) {
			all = append(all, Profile{Name: name, Dir: filepath.Join(dir, name), manager: home.manager})
		}
	}
	return all
}

func open(p Profile) (*Profile, error) {
	dir, err := filepath.Abs(p.Dir)
	switch {
	case err != nil:
		return nil, err
	case !files.IsDir(dir):
		return nil, fault.New(fault.Invalid, "%s is no folder", dir).WithFix(giveFolder)
	case descend(dir, "BepInEx") == "" && p.manager != "":
		return nil, fault.New(fault.Invalid, "the %s profile %s has no mods", p.manager, p.Name).WithFix("install them in %s, or choose another profile", p.manager)
	case descend(dir, "BepInEx") == "":
		return nil, fault.New(fault.Invalid, "%s holds no BepInEx folder", dir).WithFix(giveFolder)
	}
	return &Profile{Name: filepath.Base(dir), Dir: dir}, nil
}

// descend follows folder names in any letter case, and is "" when one is missing.
func descend(dir string, names ...string) string {
	for _, name := range names {
		all := folders(dir)
		i := slices.Index(all, name)
		if i < 0 {
			i = slices.IndexFunc(all, func(other string) bool { return strings.EqualFold(other, name) })
		}
		if i < 0 {
			return ""
		}
		dir = filepath.Join(dir, all[i])
	}
	return dir
}

// folders includes links to folders, and is empty for a folder that is not there.
func folders(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if e.IsDir() || files.IsDir(filepath.Join(dir, e.Name())) {
			names = append(names, e.Name())
		}
	}
	return names
}
