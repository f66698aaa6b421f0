//go:build unix

package files

import "os"

// RemoveAll is os.RemoveAll, which here changes nothing about a file but its name.
func RemoveAll(path string) error { return os.RemoveAll(path) }

// RemoveNow is RemoveAll, which waits for open files only on Windows.
func RemoveNow(path string) error { return RemoveAll(path) }
