// Package process starts and stops the game. Compose works out each system's
// launch as plain data; Start runs it outside the terminal's reach; Stop asks
// the game to quit as a player or an operator would, and then kills it.
//
// A process is known by its PID and its start time, so that one left behind by
// a crashed run can be stopped without ever touching a stranger that has
// inherited the PID.
package process

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/machine"
)

// Spec is what a launch depends on. Paths are absolute, in the form of OS.
type Spec struct {
	Role       machine.Role
	OS         machine.OS
	Executable string
	Game       string // the folder of the game's files
	Loader     string // the folder that holds BepInEx, and the working directory
	InPlace    bool   // the install runs as it is, not from a profile

	Architecture string // macOS: the slice, "x64" or "arm64"
	Doorstop     string // macOS: the Doorstop library that has this slice

	Arguments []string          // the caller's; Compose adds -console for a client
	LogFile   string            // becomes -logFile, unless a server's arguments name their own
	Variables map[string]string // the caller's
	Secrets   map[string]string // variables too, whose values no message may quote
	Inherited []string          // NAME=value: os.Environ(), then the machine's
}

// Launch is a command line ready to start. It may hold passwords.
type Launch struct {
	Role        machine.Role
	Executable  string
	Arguments   []string
	Environment []string // NAME=value, sorted
	Directory   string
}

// Doorstop reads these. Inherited from a mod manager's shell they would switch
// BepInEx off, or point it at another profile.
var loaderVariables = []string{"DOORSTOP_ENABLED", "DOORSTOP_TARGET_ASSEMBLY", "DOORSTOP_ENABLE", "DOORSTOP_INVOKE_DLL_PATH",
	"DOORSTOP_DISABLE", "DOORSTOP_INITIALIZED"}

var slicesOfArch = map[string]string{"x64": "-x86_64", "arm64": "-arm64"}

// Compose works out the launch, or returns every reason to refuse it.
func Compose(spec Spec) (Launch, error) {
	if err := spec.check(); err != nil {
		return Launch{}, err
	}
	launch := Launch{Role: spec.Role, Executable: spec.Executable, Arguments: spec.arguments(), Directory: spec.Loader}
	env := spec.environment()
	if spec.OS == machine.MacOS {
		// The kernel strips DYLD_* from a system binary's environment, so arch
		// has to set them again. It then becomes the game, under the same PID.
		before := []string{slicesOfArch[spec.Architecture]}
		for _, name := range slices.Sorted(maps.Keys(env.entries)) {
			if strings.HasPrefix(name, "DYLD_") {
				before = append(before, "-e", env.entries[name])
				env.unset(name)
			}
		}
		launch.Executable, launch.Arguments = "/usr/bin/arch", slices.Concat(before, []string{spec.Executable}, launch.Arguments)
	}
	launch.Environment = slices.Sorted(maps.Values(env.entries))
	return launch, nil
}

func (s Spec) arguments() []string {
	arguments := slices.Clone(s.Arguments)
	if s.Role == machine.Client && !s.hasArgument("-console") {
		arguments = slices.Insert(arguments, 0, "-console")
	}
	if s.LogFile != "" && !s.hasArgument("-logFile") {
		arguments = append(arguments, "-logFile", s.LogFile)
	}
	return arguments
}

func (s Spec) hasArgument(flag string) bool {
	return slices.ContainsFunc(s.Arguments, func(a string) bool { return strings.EqualFold(a, flag) })
}

func (s Spec) environment() environment {
	env := environment{entries: map[string]string{}, ignoreCase: s.OS == machine.Windows}
	for _, entry := range s.Inherited {
		// Windows keeps each drive's directory under a name such as "=C:".
		end := strings.LastIndex(entry[:min(1, len(entry))], "=") + 1
		name, value, ok := strings.Cut(entry[end:], "=")
		foreignLibraries := s.Role == machine.Server && !s.InPlace && s.OS != machine.Windows &&
			(strings.HasPrefix(name, "LD_") || strings.HasPrefix(name, "DYLD_"))
		if ok && !foreignLibraries {
			env.set(entry[:end]+name, value)
		}
	}
	for _, name := range loaderVariables {
		env.unset(name)
	}
	for _, variables := range []map[string]string{s.Variables, s.Secrets} {
		for _, name := range slices.Sorted(maps.Keys(variables)) {
			env.set(name, variables[name])
		}
	}
	if env.get("SteamAppId") == "" {
		env.set("SteamAppId", "892970") // the client's id, which the server wants too
	}
	if s.OS == machine.Windows {
		return env // winhttp.dll beside the executable reads doorstop_config.ini
	}
	preloader := path.Join(s.Loader, "BepInEx/core/BepInEx.Preloader.dll")
	env.set("DOORSTOP_ENABLED", "1")
	env.set("DOORSTOP_TARGET_ASSEMBLY", preloader)
	// Doorstop 3 has other names for the two, and crashes without them. Each version ignores the other's.
	env.set("DOORSTOP_ENABLE", "TRUE")
	env.set("DOORSTOP_INVOKE_DLL_PATH", preloader)
	if s.OS == machine.MacOS {
		env.prepend("DYLD_INSERT_LIBRARIES", s.Doorstop)
		if s.Role == machine.Server {
			env.prepend("DYLD_LIBRARY_PATH", path.Join(s.Game, "valheim_server")) // for libmono-native.dylib
		}
		return env
	}
	// A bare name, because LD_PRELOAD splits a path at its spaces.
	env.prepend("LD_PRELOAD", "libdoorstop_x64.so")
	env.prepend("LD_LIBRARY_PATH", path.Join(s.Loader, "doorstop_libs"))
	if s.Role == machine.Server {
		env.prepend("LD_LIBRARY_PATH", path.Join(s.Game, "linux64"))
	}
	return env
}

// The characters that separate the entries of each system's library lists.
var listSeparators = map[machine.OS]string{machine.Linux: ":;", machine.MacOS: ":"}

func (s Spec) check() error {
	var problems []error
	refuse := func(fix, format string, args ...any) {
		problems = append(problems, fault.New(fault.Invalid, format, args...).WithFix("%s", fix))
	}
	for _, argument := range s.Arguments {
		if strings.HasPrefix(strings.ToLower(argument), "--doorstop-") {
			refuse("remove it; the launch sets up the loader", "the argument %s overrides the loader", argument)
		}
	}
	if s.Role == machine.Client && s.hasArgument("-logFile") {
		refuse("remove it; the Unity log is kept in the evidence", "a client's arguments cannot name -logFile")
	}
	for _, variables := range []map[string]string{s.Variables, s.Secrets} {
		for _, name := range slices.Sorted(maps.Keys(variables)) {
			switch {
			case !validName(name):
				refuse("use letters, digits and _, and no digit first", "%q is no name for an environment variable", name)
			case slices.Contains(loaderVariables, strings.ToUpper(name)):
				refuse("remove it; the launch sets up the loader", "the variable %s overrides the loader", name)
			case strings.ContainsAny(variables[name], "\x00\r\n"):
				refuse("give it one line of text", "the variable %s holds a line break or NUL", name)
			}
		}
	}
	for _, dir := range slices.Compact([]string{s.Game, s.Loader}) {
		if i := strings.IndexAny(dir, listSeparators[s.OS]); i >= 0 {
			refuse("use a folder without that character", "%s holds %q, which would split the list of libraries that loads BepInEx", dir, dir[i])
		}
	}
	if s.OS == machine.Windows && !strings.EqualFold(s.Game, s.Loader) {
		refuse("launch a profile, or the install in place", "on Windows the loader must lie beside the game, but it is in %s and the game in %s", s.Loader, s.Game)
	}
	if s.OS == machine.MacOS && (slicesOfArch[s.Architecture] == "" || s.Doorstop == "") {
		refuse("set architecture to x64 or arm64, with a loader built for it", "no Doorstop library for the slice %q", s.Architecture)
	}
	return errors.Join(problems...)
}

func validName(name string) bool {
	const letters, digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_", "0123456789"
	return name != "" && strings.Trim(name, letters+digits) == "" && strings.Contains(letters, name[:1])
}

// environment holds NAME=value entries by name.
type environment struct {
	entries    map[string]string
	ignoreCase bool
}

func (e environment) key(name string) string {
	if e.ignoreCase {
		return strings.ToUpper(name)
	}
	return name
}

func (e environment) set(name, value string) { e.entries[e.key(name)] = name + "=" + value }
func (e environment) unset(name string)      { delete(e.entries, e.key(name)) }

func (e environment) get(name string) string {
	_, value, _ := strings.Cut(e.entries[e.key(name)], "=")
	return value
}

// prepend adds no empty entry, which the dynamic linker reads as the working directory.
func (e environment) prepend(name, entry string) {
	if rest := e.get(name); rest != "" {
		entry += ":" + rest
	}
	e.set(name, entry)
}
