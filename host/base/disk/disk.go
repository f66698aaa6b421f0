// Package disk holds the file operations that the standard library lacks: a
// removal that is safe for hard links, a folder's sync, and a test for a folder.
package disk

import "os"

// SyncDir makes the names in dir survive a power cut, where the system needs
// and allows that; Windows does neither.
func SyncDir(dir string) {
	if file, err := os.Open(dir); err == nil {
		_ = file.Sync()
		file.Close()
	}
}

// IsDir reports whether path is a folder, or a link to one.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
