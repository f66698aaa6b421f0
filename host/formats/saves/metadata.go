// Package saves reads the game's world and character files, and holds the rules
// for folders of them: what a fixture looks like, and which files belong to a
// world or a character. The only file that it writes is a new world's.
package saves

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"vtlua/host/base/fault"
)

// What Valheim 1.0.16 writes. Later games open older worlds.
const (
	worldVersion     = 41
	generatorVersion = 2
)

// maxIndexBytes bounds a metadata file or a chunk list; a large world's are a few KB.
const maxIndexBytes = 16 << 20

// Metadata is a world's .fwl2 or .fwl file.
type Metadata struct {
	Version  int
	Name     string
	SeedName string
	Seed     int32
	UID      string // an int64 in plain decimal, as pins and plans hold it
	NeedsDB  bool   // false until the first save
}

// ReadMetadata reads a .fwl2 or .fwl file.
func ReadMetadata(path string) (Metadata, error) {
	return parseFile(path, maxIndexBytes, parseMetadata)
}

func parseMetadata(data []byte) (Metadata, error) {
	file := newReader(data)
	r := newReader(file.blob())
	m := Metadata{Version: r.int32(), Name: r.string(), SeedName: r.string(), Seed: int32(r.int32())}
	m.UID = strconv.FormatInt(r.int64(), 10)
	if m.Version >= 26 {
		r.int32() // the generator's version
	}
	if m.Version >= 30 {
		m.NeedsDB = r.Uint(1) != 0
	}
	switch {
	case r.Bad:
		return Metadata{}, damaged("world metadata", "it is cut short")
	case m.Name == "" || m.Version < 1:
		return Metadata{}, damaged("world metadata", "it has no name or no version")
	}
	return m, nil
}

// parseChunks gives the names of the files that a .chunks file lists.
func parseChunks(data []byte) ([]string, error) {
	r := newReader(data)
	r.Take(2 + 4) // the version, and the count of objects
	var names []string
	for left := r.count(); left > 0 && !r.Bad; left-- {
		low, high, size, version := r.Uint(1), r.Uint(1), r.Uint(1), r.Uint(4)
		r.Take(4) // its count of objects
		names = append(names, fmt.Sprintf("%02x_%02x__%d_%d.chunk", high, low, size, version))
	}
	if r.Bad {
		return nil, damaged("a list of chunks", "it is cut short")
	}
	return names, nil
}

// WriteSeeded writes a world that was never saved, <root>/<name>/_main.0.fwl2,
// which the game generates from the seed when it first opens it. It replaces
// nothing.
func WriteSeeded(root, name, seedName string, uid int64) (*World, error) {
	if err := CheckWorldName(name); err != nil {
		return nil, err
	}
	if err := CheckSeedName(seedName); err != nil {
		return nil, err
	}
	m := Metadata{Version: worldVersion, Name: name, SeedName: seedName, Seed: StableHash(seedName), UID: strconv.FormatInt(uid, 10)}
	body := le.AppendUint32(nil, worldVersion)
	for _, text := range []string{name, seedName} {
		body = append(binary.AppendUvarint(body, uint64(len(text))), text...)
	}
	body = le.AppendUint32(body, uint32(m.Seed))
	body = le.AppendUint64(body, uint64(uid))
	body = le.AppendUint32(body, generatorVersion)
	body = append(body, 0)                  // needsDB
	body = append(body, make([]byte, 8)...) // two empty lists, the first of the starting global keys

	file := name + "/" + unsavedFile
	err := os.MkdirAll(root, 0o755)
	if err == nil {
		err = os.Mkdir(filepath.Join(root, name), 0o755)
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(root, file), append(le.AppendUint32(nil, uint32(len(body))), body...), 0o644)
	}
	if err != nil {
		return nil, fault.New(fault.Failed, "cannot write the new world: %w", err)
	}
	return &World{Name: name, Root: root, Files: []string{file}, Metadata: m}, nil
}
