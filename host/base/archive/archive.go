// Package archive opens zip files, within limits of size and with plain paths only.
package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"vtlua/host/base/fault"
)

// The limits on an archive in memory, and on a mod's, whose assets can be large.
const (
	MaxBytes         = 64 << 20
	MaxEntries       = 2000
	MaxUnpackedBytes = 256 << 20

	MaxModEntries       = 100_000
	MaxModUnpackedBytes = 8 << 30
)

// notPortable matches a name that Windows reads as something else: a drive or a
// stream, a device, or the same name without its last dot or space. Such names
// are refused on every system, so that an archive is judged alike everywhere.
var notPortable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)[\x00-\x1f<>:"|?*]|[. ](?:/|$)|(?:^|/)(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]) *(?:[./]|$)`)
})

// Files checks every entry of a zip and returns its files by name.
func Files(raw []byte) (map[string]*zip.File, error) {
	archive, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, errNoZip()
	}
	return checked(archive.File, MaxEntries, MaxUnpackedBytes)
}

func checked(entries []*zip.File, maxEntries int, maxBytes uint64) (map[string]*zip.File, error) {
	if len(entries) > maxEntries {
		return nil, fault.New(fault.Invalid, "the archive has more than %d entries", maxEntries)
	}
	files, seen := map[string]*zip.File{}, map[string]bool{}
	var size uint64
	for _, file := range entries {
		name, isDir := nameOf(file)
		size += min(file.UncompressedSize64, maxBytes+1) // archive/zip fails a file that outgrows this
		switch {
		case isDir && name == ".":
			continue
		case !fs.ValidPath(name) || notPortable().MatchString(name):
			return nil, fault.New(fault.Invalid, "the archive's entry %q is not a plain path inside its folder", file.Name)
		case isDir:
			continue
		case !file.Mode().IsRegular():
			return nil, fault.New(fault.Invalid, "the archive's entry %q is a link or a device", file.Name)
		case seen[strings.ToLower(name)]:
			return nil, fault.New(fault.Invalid, "the archive holds %q twice", file.Name)
		case size > maxBytes:
			return nil, fault.New(fault.Invalid, "the archive unpacks to more than %d MiB", maxBytes>>20)
		}
		files[name], seen[strings.ToLower(name)] = file, true
	}
	return files, nil
}

// nameOf is an entry's path, whichever of Windows' tools wrote it: Explorer uses the
// format's old code page, PowerShell its own separator, and tar starts with "./".
func nameOf(file *zip.File) (name string, isDir bool) {
	if name = file.Name; !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // it has a character for every byte
	}
	name, isDir = strings.CutSuffix(strings.ReplaceAll(name, `\`, "/"), "/")
	return strings.TrimPrefix(name, "./"), isDir || file.Mode().IsDir()
}

// Open is Files for a mod's zip, which can be large and so is read from the disk until it is closed.
func Open(path string) (map[string]*zip.File, io.Closer, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, nil, fault.New(fault.Invalid, "not a file")
	}
	archive, err := zip.OpenReader(path)
	if unread := (*fs.PathError)(nil); errors.As(err, &unread) {
		return nil, nil, fault.New(fault.Invalid, "cannot be read: %w", unread.Err)
	} else if archive == nil {
		return nil, nil, errNoZip()
	}
	files, err := checked(archive.File, MaxModEntries, MaxModUnpackedBytes)
	if err != nil {
		_ = archive.Close()
		return nil, nil, err
	}
	return files, archive, nil
}

func errNoZip() error {
	return fault.New(fault.Invalid, "this is no zip archive, or only a part of one")
}
