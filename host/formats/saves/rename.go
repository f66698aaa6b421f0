package saves

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"

	"vtlua/host/base/fault"
)

// FileAs is what one of the world's Files is called in a copy of that name.
func (w *World) FileAs(file, name string) string {
	return name + string([]rune(file)[len([]rune(w.Name)):])
}

// IsMetadata reports whether a world's file holds its name.
func IsMetadata(file string) bool {
	ext := filepath.Ext(strings.TrimSuffix(file, ".old"))
	return ext == ".fwl" || ext == ".fwl2"
}

// MetadataAs is the content of a metadata file with another name inside.
func MetadataAs(path, name string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	file := newReader(data)
	r := newReader(file.blob())
	version, _ := r.int32(), r.string()
	if r.Bad {
		return nil, fault.At(path, damaged("world metadata", "it is cut short"))
	}
	body := binary.AppendUvarint(le.AppendUint32(nil, uint32(version)), uint64(len(name)))
	body = append(append(body, name...), r.Rest...)
	return append(append(le.AppendUint32(nil, uint32(len(body))), body...), file.Rest...), nil
}
