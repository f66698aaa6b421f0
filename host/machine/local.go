package machine

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
)

// Home is vtlua's data folder: VTLUA_HOME, or else "vtlua" where this system
// keeps a user's application data. It need not exist.
func Home() (string, error) {
	if dir := os.Getenv("VTLUA_HOME"); dir != "" {
		return filepath.Abs(dir)
	}
	f, err := localFolders()
	return f.data, err
}

// Local is the computer that vtlua runs on. It searches for nothing yet.
func Local() (*Machine, error) {
	f, err := localFolders()
	if err != nil {
		return nil, err
	}
	if f.data, err = Home(); err != nil {
		return nil, err
	}
	if f.steam = cmp.Or(f.steam, registeredSteam()); !files.IsDir(f.steam) {
		f.steam = ""
	}
	home, _ := os.UserHomeDir() // localFolders has read it
	return &Machine{
		OS: LocalOS(), Architecture: cpuArchitecture(),
		Data: f.data, UserData: f.userData, Steam: f.steam, ModManagers: f.modManagers,
		Preferences:  usualPreferences(LocalOS(), home, f.userData),
		FirstCLIPort: 5688, FirstGamePort: 2486,
		Host: localHost{}, local: true,
	}, nil
}

// LocalOS is the system that vtlua runs on.
func LocalOS() OS {
	switch runtime.GOOS {
	case "windows":
		return Windows
	case "darwin":
		return MacOS
	}
	return Linux
}

type folders struct{ data, userData, steam, modManagers string }

func localFolders() (folders, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return folders{}, fault.New(fault.Refused, "cannot tell the user's home folder: %w", err).WithFix("set that variable")
	}
	return usualFolders(LocalOS(), home, os.Getenv), nil
}

// usualFolders is where each system keeps things. On Windows only the registry
// knows Steam's root.
func usualFolders(system OS, home string, getenv func(string) string) folders {
	base := func(variable, usual string) string {
		if dir := getenv(variable); filepath.IsAbs(dir) {
			return dir
		}
		return filepath.Join(home, usual)
	}
	switch system {
	case Windows:
		return folders{
			data:        filepath.Join(base("LOCALAPPDATA", "AppData/Local"), "vtlua"),
			userData:    filepath.Join(home, "AppData/LocalLow/IronGate/Valheim"),
			modManagers: base("APPDATA", "AppData/Roaming"),
		}
	case MacOS:
		support := filepath.Join(home, "Library/Application Support")
		return folders{filepath.Join(support, "vtlua"), filepath.Join(support, "IronGate/Valheim"), filepath.Join(support, "Steam"), home}
	}
	return folders{
		data:        filepath.Join(base("XDG_DATA_HOME", ".local/share"), "vtlua"),
		userData:    filepath.Join(base("XDG_CONFIG_HOME", ".config"), "unity3d/IronGate/Valheim"),
		steam:       filepath.Join(home, ".steam/steam"),
		modManagers: home,
	}
}
