package setup

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"vtlua/host/base/archive"
	"vtlua/host/base/fault"
)

// unpack writes into dir the folder of the archive that holds landmark.
func unpack(ctx context.Context, raw []byte, landmark, dir string) error {
	files, err := archive.Files(raw)
	if err != nil {
		return err
	}
	var roots []string
	for name := range files {
		if strings.HasSuffix("/"+name, "/"+landmark) {
			roots = append(roots, strings.TrimSuffix(name, landmark))
		}
	}
	if len(roots) != 1 {
		return fault.New(fault.Invalid, "the archive must hold one %s, and holds %d", landmark, len(roots))
	}
	for name, file := range files {
		if err := fault.Ended(ctx); err != nil {
			return err
		}
		if name, inside := strings.CutPrefix(name, roots[0]); inside {
			if err := write(filepath.Join(dir, name), file.Mode(), file.Open); err != nil {
				return fault.New(fault.Failed, "cannot unpack %s: %w", path.Base(name), err)
			}
		}
	}
	return nil
}

// write makes a new file, which is executable if mode is.
func write(target string, mode fs.FileMode, open func() (io.ReadCloser, error)) error {
	from, err := open()
	if err != nil {
		return err
	}
	defer from.Close()
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	to, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644|mode&0o111)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Sync(), to.Close())
}
