package files

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// Create makes a new file, and its folders. It never opens an existing one,
// which might be a hard link into the game's install.
func Create(path string, mode fs.FileMode) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}

// Copy makes a new file of source's content. The system may share their blocks.
func Copy(source, target string, mode fs.FileMode) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := Create(target, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}

// Replace leaves at path either all that write writes, or what was there. The
// file is made under the name partial, which must be the caller's alone.
func Replace(path, partial string, write func(io.Writer) error) error {
	_ = os.Remove(partial) // a crash may have left it
	file, err := Create(partial, 0o666)
	if err != nil {
		return err
	}
	if err = errors.Join(write(file), file.Close()); err == nil {
		// On Windows a virus scanner or an editor may hold the old file for a moment.
		err = robustio.Rename(partial, path)
	}
	if err != nil {
		_ = os.Remove(partial)
	}
	return err
}

// SyncDir makes the names in dir survive a power cut, where the system needs
// and allows that; Windows does neither.
func SyncDir(dir string) {
	if file, err := os.Open(dir); err == nil {
		_ = file.Sync()
		file.Close()
	}
}
