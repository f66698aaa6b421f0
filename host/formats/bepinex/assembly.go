// Package bepinex reads what a .NET DLL declares, and judges a set of DLLs as
// BepInEx 5 would. It loads no assembly and reads only the metadata, so assets
// embedded in a mod cost nothing. A damaged file gives an error, never a part
// of its data.
package bepinex

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"vtlua/host/base/fault"
)

// ErrNative is the cause of the error for a library of machine code, which
// BepInEx passes over. Test for it with errors.Is.
var ErrNative = errors.New("a native library, not a .NET assembly")

// Assembly is what one DLL declares.
type Assembly struct {
	Name           string
	Version        Version  // always four parts
	References     []string // assembly names
	Plugins        []Plugin // those that BepInEx accepts, in the file's order
	Skipped        []Skip   // classes with [BepInPlugin] that it does not
	NetworkVersion uint32   // the game's Version.c_networkVersion; 0 in any other DLL
	WorldVersion   int      // likewise c_WorldVersion, the newest that the game opens

	classes   map[string]*class
	declarers []*class // those with [BepInPlugin]
}

// Read reads the DLL at path, which its errors name. Attributes that a plugin
// inherits from another DLL are missing until Link.
func Read(path string) (*Assembly, error) {
	f, size, err := open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	a, err := Parse(f, size)
	return a, fault.At(path, err)
}

// Parse is Read for a DLL of size bytes that is no file.
func Parse(r io.ReaderAt, size int64) (*Assembly, error) {
	m, err := readMetadata(&image{r: r, size: size})
	if err != nil {
		return nil, err
	}
	a := m.assembly()
	if m.err != nil {
		return nil, m.err
	}
	a.findPlugins(nil)
	return a, nil
}

// open looks before it opens, because opening a named pipe blocks.
func open(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, unreadable(path, err)
	}
	if !info.Mode().IsRegular() {
		return nil, 0, fault.At(path, fault.New(fault.Invalid, "not a file").WithFix("name the DLL itself"))
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, 0, unreadable(path, err)
	}
	return f, info.Size(), nil
}

func unreadable(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fault.At(path, fault.New(fault.Invalid, "%w", fs.ErrNotExist).WithFix("build it, or correct the path"))
	}
	return fault.At(path, fault.New(fault.Invalid, "cannot be read: %w", errors.Unwrap(err)))
}
