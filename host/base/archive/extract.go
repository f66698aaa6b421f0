package archive

import (
	"archive/zip"
	"hash/crc32"
	"io"
	"os"
	"path"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
)

// Extract writes an entry to a new file, which is executable if the entry is.
func Extract(entry *zip.File, target string) error {
	return failed(entry, files.Save(target, entry.Mode(), entry.Open))
}

// IsExtracted reports whether target holds what the entry does.
func IsExtracted(entry *zip.File, target string) bool {
	file, err := os.Open(target)
	if err != nil {
		return false
	}
	defer file.Close()
	sum := crc32.NewIEEE()
	size, err := io.Copy(sum, file)
	return err == nil && uint64(size) == entry.UncompressedSize64 && sum.Sum32() == entry.CRC32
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
