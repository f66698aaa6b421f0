package machine

import (
	"os"
	"path/filepath"
	"strings"

	"vtlua/host/base/files"
)

// LoaderFiles lists the files of Doorstop and BepInEx's core that are in dir,
// for whichever system, as files.List does. BepInEx.cfg is not among them, since
// BepInEx rewrites it.
func LoaderFiles(dir string) ([]string, error) {
	return files.List(dir, "winhttp.dll", "doorstop_config.ini", "libdoorstop.dylib", "BepInEx/core", "doorstop_libs")
}

// IsFullPath reports whether path is absolute on any of the three systems, so
// that a file written on one can be read on another.
func IsFullPath(path string) bool { return strings.HasPrefix(path, "/") || IsWindowsPath(path) }

// IsWindowsPath reports whether path starts with a drive or a share.
func IsWindowsPath(path string) bool {
	return strings.HasPrefix(path, `\\`) ||
		len(path) > 2 && 'a' <= path[0]|0x20 && path[0]|0x20 <= 'z' && path[1] == ':' && (path[2] == '\\' || path[2] == '/')
}

func nearestExisting(path string) string {
	for {
		if _, err := os.Stat(path); err == nil || path == filepath.Dir(path) {
			return path
		}
		path = filepath.Dir(path)
	}
}
