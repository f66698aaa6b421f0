package archive

import (
	"archive/zip"
	"io"
	"path"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
)

// Extract writes an entry to a new file, which is executable if the entry is.
func Extract(entry *zip.File, target string) error {
	return failed(entry, files.Save(target, entry.Mode(), entry.Open))
}

// CopyRaw copies an entry as it is stored, which identifies its content without unpacking it.
func CopyRaw(to io.Writer, entry *zip.File) error {
	from, err := entry.OpenRaw()
	if err == nil {
		_, err = io.Copy(to, from)
	}
	return failed(entry, err)
}

func failed(entry *zip.File, err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.Failed, "cannot unpack %s: %w", path.Base(entry.Name), err)
}
