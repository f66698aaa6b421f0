package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Walk lists what is no folder below root, in no certain order, outside the
// folders that skip names. It follows links and junctions, and enters each
// folder once: by its own name if that is below root. A link to a folder above
// root is not followed. What can be read is listed beside any error.
func Walk(root string, skip func(dir string) bool) ([]string, error) {
	w := walk{skip: skip, seen: map[int64][]fs.FileInfo{}}
	if dir, err := filepath.Abs(root); err == nil {
		for parent := filepath.Dir(dir); parent != dir; dir, parent = parent, filepath.Dir(parent) {
			w.isNew(parent, false)
		}
	}
	w.isNew(root, false)
	w.enter(root, false)
	for i := 0; i < len(w.links); i++ { // entering one can add more
		if w.isNew(w.links[i], true) {
			w.enter(w.links[i], true)
		}
	}
	return w.files, errors.Join(w.errs...)
}

type walk struct {
	skip         func(dir string) bool
	seen         map[int64][]fs.FileInfo // folders by their time, so that few need comparing
	files, links []string
	errs         []error
}

// isNew notes a folder. Only one that a link led to can have been seen before.
func (w *walk) isNew(dir string, linked bool) bool {
	info, err := os.Stat(dir)
	if err != nil {
		return true // reading it gives the error
	}
	key := info.ModTime().UnixNano()
	if linked && slices.ContainsFunc(w.seen[key], func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
		return false
	}
	w.seen[key] = append(w.seen[key], info)
	return true
}

func (w *walk) enter(dir string, linked bool) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.errs = append(w.errs, err)
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		// Go calls a Windows junction irregular.
		link := entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 && IsDir(path)
		switch {
		case !link && !entry.IsDir():
			w.files = append(w.files, path)
		case w.skip(path):
		case link:
			w.links = append(w.links, path)
		case w.isNew(path, linked):
			w.enter(path, linked)
		}
	}
}
