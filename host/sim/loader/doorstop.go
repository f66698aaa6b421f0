package loader

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/files"
	"vtlua/host/machine"
)

// Locate finds the BepInEx folder as Doorstop would for this process. Like
// Doorstop it says nothing when a setting is wrong: the game then runs unmodded.
func Locate(system machine.OS, executable string, arguments []string) (root string, found bool) {
	if os.Getenv("DOORSTOP_DISABLE") != "" || os.Getenv("DOORSTOP_INITIALIZED") != "" {
		return "", false
	}
	var target string
	if system == machine.Windows {
		target = windowsTarget(filepath.Dir(executable), arguments)
	} else if os.Getenv("DOORSTOP_ENABLED") == "1" && injected(system) {
		target, _ = filepath.Abs(os.Getenv("DOORSTOP_TARGET_ASSEMBLY"))
	}
	return filepath.Dir(filepath.Dir(target)), strings.EqualFold(filepath.Base(target), "BepInEx.Preloader.dll") && files.IsFile(target)
}

// injected reports whether the dynamic linker has been told of Doorstop's library.
func injected(system machine.OS) bool {
	variable := map[machine.OS]string{machine.Linux: "LD_PRELOAD", machine.MacOS: "DYLD_INSERT_LIBRARIES"}[system]
	return slices.ContainsFunc(filepath.SplitList(os.Getenv(variable)), func(library string) bool {
		if !strings.HasPrefix(filepath.Base(library), "libdoorstop") {
			return false
		}
		if strings.Contains(library, "/") {
			return files.IsFile(library)
		}
		return slices.ContainsFunc(filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")), func(dir string) bool {
			return files.IsFile(filepath.Join(dir, library))
		})
	})
}

// windowsTarget reads only the section and the arguments of the proxy's own version.
func windowsTarget(dir string, arguments []string) string {
	proxy, err := os.ReadFile(filepath.Join(dir, "winhttp.dll"))
	if err != nil {
		return ""
	}
	section, key, enableFlag, targetFlag := "unitydoorstop", "targetassembly", "--doorstop-enable", "--doorstop-target"
	if bytes.Contains(bytes.ReplaceAll(proxy, []byte{0}, nil), []byte("target_assembly")) {
		section, key, enableFlag, targetFlag = "general", "target_assembly", "--doorstop-enabled", "--doorstop-target-assembly"
	}
	text, _ := os.ReadFile(filepath.Join(dir, "doorstop_config.ini"))
	ini := map[Key]string{}
	for k, value := range parseConfig(string(text)) {
		ini[Key{strings.ToLower(k.Section), strings.ToLower(k.Name)}] = value
	}
	if !strings.EqualFold(Argument(arguments, enableFlag, ini[Key{section, "enabled"}]), "true") {
		return ""
	}
	target := filepath.FromSlash(strings.ReplaceAll(Argument(arguments, targetFlag, ini[Key{section, key}]), `\`, "/"))
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(dir, target)
}

// Argument is the word after a flag of the command line, whose case does not matter.
func Argument(arguments []string, flag, otherwise string) string {
	for i := len(arguments) - 2; i >= 0; i-- {
		if strings.EqualFold(arguments[i], flag) {
			return arguments[i+1]
		}
	}
	return otherwise
}
