// Package archive opens zip files, within limits of size and with plain paths only.
package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"vtlua/host/base/fault"
)

// The limits on an archive.
const (
	MaxBytes         = 64 << 20
	MaxEntries       = 2000
	MaxUnpackedBytes = 256 << 20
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
		return nil, fault.New(fault.Invalid, "this is no zip archive, or only a part of one")
	}
	if len(archive.File) > MaxEntries {
		return nil, fault.New(fault.Invalid, "the archive has more than %d entries", MaxEntries)
	}
	files, seen := map[string]*zip.File{}, map[string]bool{}
	var size uint64
	for _, file := range archive.File {
		name, isDir := nameOf(file)
		size += min(file.UncompressedSize64, MaxUnpackedBytes+1) // archive/zip fails a file that outgrows this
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
		case size > MaxUnpackedBytes:
			return nil, fault.New(fault.Invalid, "the archive unpacks to more than %d MiB", MaxUnpackedBytes>>20)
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
	return strings.TrimPrefix(name, "./"), isDir
}

// Open is Files for the zip at path.
func Open(path string) (map[string]*zip.File, error) {
	info, err := os.Stat(path)
	var raw []byte
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		return nil, fault.New(fault.Invalid, "not a file")
	case info.Size() > MaxBytes:
		return nil, fault.New(fault.Invalid, "the archive is larger than %d MiB", MaxBytes>>20)
	default:
		raw, err = os.ReadFile(path)
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, "cannot be read: %w", errors.Unwrap(err))
	}
	return Files(raw)
}
