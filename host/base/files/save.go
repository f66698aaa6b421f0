package files

import (
	"errors"
	"io"
	"io/fs"
)

// Save makes a new file of what open gives, which is on the disk when it returns. The file is executable if mode is.
func Save(target string, mode fs.FileMode, open func() (io.ReadCloser, error)) error {
	from, err := open()
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := Create(target, 0o644|mode&0o111)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Sync(), to.Close())
}
