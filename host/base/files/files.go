// Package files holds the operations on paths and files that the standard
// library lacks: tests of a path, listings that follow links, writes that are
// whole or absent, and a removal that is safe for hard links.
package files

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Exists reports whether path is a file or a folder, or a link to one.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Taken reports whether anything has the name path, even a link that leads nowhere.
func Taken(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsDir reports whether path is a folder, or a link to one.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// IsFile reports whether path is an ordinary file, or a link to one.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Abs is path in full, or as it is when there is no working directory.
func Abs(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

// Resolved is path in full and without links, as far as it exists.
func Resolved(path string) string {
	path = Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolved(parent), filepath.Base(path))
	}
	return path
}

// Below is path relative to dir, if by their names it is dir or lies in it.
func Below(path, dir string) (relative string, ok bool) {
	relative, err := filepath.Rel(dir, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

// Inside reports whether path is dir or lies in it, through links too. Neither has to exist.
func Inside(path, dir string) bool {
	_, ok := Below(Resolved(path), Resolved(dir))
	return ok
}

// Same reports whether both paths lead to one file or folder, which exists.
func Same(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}

// Fold is equal for names that Windows or macOS takes for one file.
func Fold(name string) string { return strings.ToLower(strings.ToUpper(norm.NFC.String(name))) }
