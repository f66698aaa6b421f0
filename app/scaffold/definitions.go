package scaffold

import (
	"bytes"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"vtlua/host/base/decode"
)

// The definitions belong to a build of vtlua and not to the repository, so they
// lie in the ignored folder, with a stamp of which ones they are.
const (
	definitionsDir = ".vtlua/definitions"
	stampFile      = "stamp"
)

var editorFiles = []string{".luarc.json", ".luarc.jsonc"}

// RefreshDefinitions gives a fresh clone, or a project of an older vtlua, this
// build's definitions, if the project's editor settings ask for them.
func RefreshDefinitions(dir string, definitions fs.FS) (err error) {
	if wantsDefinitions(dir) {
		_, err = writeDefinitions(dir, definitions)
	}
	return err
}

func wantsDefinitions(dir string) bool {
	return slices.ContainsFunc(editorFiles, func(name string) bool {
		text, _ := decode.TextFile(filepath.Join(dir, name)) // no file asks for nothing
		return bytes.Contains(text, []byte(definitionsDir))
	})
}

func writeDefinitions(dir string, definitions fs.FS) (wrote bool, err error) {
	dir = filepath.Join(dir, definitionsDir)
	names, err := fs.Glob(definitions, "*.lua")
	files, sum := map[string][]byte{}, fnv.New64a()
	for _, name := range names {
		if files[name], err = fs.ReadFile(definitions, name); err != nil {
			return false, err
		}
		_, _ = sum.Write(files[name]) // a hash takes every write
	}
	files[stampFile] = fmt.Appendf(nil, "%x\n", sum.Sum64())
	stamp, _ := os.ReadFile(filepath.Join(dir, stampFile)) // without one, all are written
	for _, name := range append(names, stampFile) {
		path := filepath.Join(dir, name)
		if _, missing := os.Stat(path); missing == nil && bytes.Equal(stamp, files[stampFile]) {
			continue
		}
		if err := errors.Join(os.MkdirAll(dir, 0o777), os.WriteFile(path, files[name], 0o666)); err != nil {
			return wrote, cannotWrite(definitionsDir, err)
		}
		wrote = true
	}
	return wrote, err
}
