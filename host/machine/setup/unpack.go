package setup

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"vtlua/host/base/fault"
)

const (
	maxEntries       = 2000
	maxUnpackedBytes = 256 << 20
)

// notPortable matches a name that Windows reads as something else: a drive or a
// stream, a device, or the same name without its last dot or space. Such names
// are refused on every system, so that an archive is judged alike everywhere.
var notPortable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)[\x00-\x1f<>:"|?*]|[. ](?:/|$)|(?:^|/)(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]) *(?:[./]|$)`)
})

// entries checks every entry of a zip and returns its files by name.
func entries(raw []byte) (map[string]*zip.File, error) {
	archive, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fault.New(fault.Invalid, "this is no zip archive, or only a part of one")
	}
	if len(archive.File) > maxEntries {
		return nil, fault.New(fault.Invalid, "the archive has more than %d entries", maxEntries)
	}
	files, seen := map[string]*zip.File{}, map[string]bool{}
	var size uint64
	for _, file := range archive.File {
		// Windows PowerShell writes its own separator.
		name, isDir := strings.CutSuffix(strings.ReplaceAll(file.Name, `\`, "/"), "/")
		size += min(file.UncompressedSize64, maxUnpackedBytes+1) // archive/zip fails a file that outgrows this
		switch {
		case !fs.ValidPath(name) || notPortable().MatchString(name):
			return nil, fault.New(fault.Invalid, "the archive's entry %q is not a plain path inside its folder", file.Name)
		case isDir:
			continue
		case !file.Mode().IsRegular():
			return nil, fault.New(fault.Invalid, "the archive's entry %q is a link or a device", file.Name)
		case seen[strings.ToLower(name)]:
			return nil, fault.New(fault.Invalid, "the archive holds %q twice", file.Name)
		case size > maxUnpackedBytes:
			return nil, fault.New(fault.Invalid, "the archive unpacks to more than %d MiB", maxUnpackedBytes>>20)
		}
		files[name], seen[strings.ToLower(name)] = file, true
	}
	return files, nil
}

// unpack writes into dir the folder of the archive that holds landmark.
func unpack(ctx context.Context, raw []byte, landmark, dir string) error {
	files, err := entries(raw)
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
