// Package dotnet reads a .NET assembly (ECMA-335) without loading it. Only the
// metadata is read from the file, so embedded assets cost nothing, and each
// part of it is decoded when it is first asked for.
//
// Damage can therefore show at any call. The call then gives empty values, and
// Assembly.Err says why: ask it before trusting what was read. An Assembly is
// for one goroutine at a time.
package dotnet

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"vtlua/host/base/fault"
)

// ErrNative is the cause of the error for a library of machine code. Test for
// it with errors.Is.
var ErrNative = errors.New("a native library, not a .NET assembly")

// Assembly is one DLL.
type Assembly struct {
	Name       string
	Version    [4]int
	References []string // assembly names

	*metadata
	types      []*Type
	outers     map[int]int // the row of each nested type's outer type
	references map[token]*TypeRef
	attributes ownedRows
	constants  ownedRows
}

// Read reads the DLL at path, which its errors name.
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
	a := &Assembly{Name: m.string(assemblyDef, 1, 7), metadata: m, references: map[token]*TypeRef{}}
	for part := range a.Version {
		a.Version[part] = m.cell(assemblyDef, 1, 1+part)
	}
	for row := 1; row <= m.rows[assemblyRef]; row++ {
		a.References = append(a.References, m.string(assemblyRef, row, 6))
	}
	if m.err != nil {
		return nil, m.err
	}
	return a, nil
}

// Err is the first damage that reading has met.
func (a *Assembly) Err() error { return a.err }

// Damaged is the error for a DLL whose content makes no sense.
func Damaged(format string, args ...any) error {
	return fault.New(fault.Invalid, "a damaged DLL: "+format, args...).WithFix("build or download it again")
}

// ModuleID is the MVID, which differs between builds, as the 32 digits that
// Mono prints in a stack frame's "in <...>:0". It is empty if the DLL has none.
func (a *Assembly) ModuleID() string {
	if a.rows[module] == 0 {
		return ""
	}
	c := cursor{rest: a.guids}
	c.take(16 * (a.cell(module, 1, 2) - 1))
	id := fmt.Sprintf("%08x%04x%04x%x", c.uint(4), c.uint(2), c.uint(2), c.take(8))
	if c.short {
		return ""
	}
	return id
}

// Resources names the files embedded in the DLL.
func (a *Assembly) Resources() (names []string) {
	for row := 1; row <= a.rows[manifestResource]; row++ {
		if _, elsewhere := a.target(manifestResource, row, 3); elsewhere == 0 {
			names = append(names, a.string(manifestResource, row, 2))
		}
	}
	return names
}

// open looks before it opens, because opening a named pipe blocks.
func open(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, Unreadable(path, err)
	}
	if !info.Mode().IsRegular() {
		return nil, 0, fault.At(path, fault.New(fault.Invalid, "not a file").WithFix("name the DLL itself"))
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, 0, Unreadable(path, err)
	}
	return f, info.Size(), nil
}

// Unreadable is the error for a DLL, or a folder of them, that the system would not open.
func Unreadable(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fault.At(path, fault.New(fault.Invalid, "%w", fs.ErrNotExist).WithFix("build it, or correct the path"))
	}
	return fault.At(path, fault.New(fault.Invalid, "cannot be read: %w", errors.Unwrap(err)))
}
