package machine

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// LoaderFiles lists the files of Doorstop and BepInEx's core that are in dir,
// for whichever system, as Files does. BepInEx.cfg is not among them, since
// BepInEx rewrites it.
func LoaderFiles(dir string) ([]string, error) {
	return Files(dir, "winhttp.dll", "doorstop_config.ini", "libdoorstop.dylib", "BepInEx/core", "doorstop_libs")
}

// Files lists the files at or under the given places in dir: relative to dir,
// written with "/", in byte order. A missing place holds none, links are
// followed as the game follows them, and what Finder leaves behind is skipped.
func Files(dir string, places ...string) ([]string, error) {
	var files []string
	var visit func(relative string, parents []fs.FileInfo) error
	visit = func(relative string, parents []fs.FileInfo) error {
		path := filepath.Join(dir, relative)
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case !info.IsDir():
			if name := filepath.Base(path); info.Mode().IsRegular() && name != ".DS_Store" && !strings.HasPrefix(name, "._") {
				files = append(files, filepath.ToSlash(relative))
			}
			return nil
		case slices.ContainsFunc(parents, func(p fs.FileInfo) bool { return os.SameFile(p, info) }):
			return nil // a link back up the tree
		}
		entries, err := os.ReadDir(path)
		for _, e := range entries {
			if err := visit(filepath.Join(relative, e.Name()), append(parents, info)); err != nil {
				return err
			}
		}
		return err
	}
	for _, place := range places {
		if err := visit(place, nil); err != nil {
			return nil, err
		}
	}
	slices.Sort(files)
	return files, nil
}

// IsFullPath reports whether path is absolute on any of the three systems, so
// that a file written on one can be read on another.
func IsFullPath(path string) bool { return strings.HasPrefix(path, "/") || IsWindowsPath(path) }

// IsWindowsPath reports whether path starts with a drive or a share.
func IsWindowsPath(path string) bool {
	return strings.HasPrefix(path, `\\`) ||
		len(path) > 2 && 'a' <= path[0]|0x20 && path[0]|0x20 <= 'z' && path[1] == ':' && (path[2] == '\\' || path[2] == '/')
}

// Inside reports whether path is dir or lies under it, through links too.
// Neither has to exist.
func Inside(path, dir string) bool {
	relative, err := filepath.Rel(resolved(dir), resolved(path))
	return err == nil && (relative == "." || filepath.IsLocal(relative))
}

func resolved(path string) string {
	existing := nearestExisting(path)
	target, err := filepath.EvalSymlinks(existing)
	if err != nil {
		return path
	}
	rest, _ := filepath.Rel(existing, path) // existing is an ancestor
	return filepath.Join(target, rest)
}

func nearestExisting(path string) string {
	for {
		if _, err := os.Stat(path); err == nil || path == filepath.Dir(path) {
			return path
		}
		path = filepath.Dir(path)
	}
}
