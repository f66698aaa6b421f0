package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// List gives the files at or under the given places in dir: relative to dir,
// written with "/", in byte order. A missing place holds none, links are
// followed as the game follows them, and what Finder leaves behind is skipped.
func List(dir string, places ...string) ([]string, error) {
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
			if info.Mode().IsRegular() && !IsMacMetadata(path) {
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

// IsMacMetadata reports whether Finder left the file behind.
func IsMacMetadata(path string) bool {
	name := filepath.Base(path)
	return name == ".DS_Store" || strings.HasPrefix(name, "._")
}
