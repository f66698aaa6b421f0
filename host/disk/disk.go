// Package disk holds the two file operations that the standard library lacks
// for undoing a run: a removal that is safe for hard links, and a folder's sync.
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
