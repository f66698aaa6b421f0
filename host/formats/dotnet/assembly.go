// Package dotnet reads a .NET assembly (ECMA-335) without loading it. Only the
// metadata is read from the file, so embedded assets cost nothing, and each
// part of it is decoded when it is first asked for.
//
// Damage can therefore show at any call. The call then gives empty values, and
// Assembly.Err says why: ask it before trusting what was read. An Assembly is
// for one goroutine at a time.
package dotnet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"vtlua/host/base/fault"
)

// ErrNative is the cause of the error for a library of machine code. Test for
// it with errors.Is.
var ErrNative = errors.New("a native library, not a .NET assembly")

// Assembly is one DLL.
type Assembly struct {
	Identity
	References []string // assembly names

	*metadata
	image *image
	path  string      // "" after Parse
	file  fs.FileInfo // as it was when the metadata was read
	code  *code

	types       []*Type
	signatures  map[int]*Signature // by their place in the heap
	typesMade   int
	users       *users
	foreign     []*MemberRef
	byName      *nameIndex  // of the types, by the last part of their names
	forwarded   *nameIndex  // of those that have moved
	outers      map[int]int // the row of each nested type's outer type
	references  [len(schema)][]*TypeRef
	members     [len(schema)][]*MemberRef
	definitions [len(schema)][]int32 // the row of the type of each field and method
}

// Read reads the DLL at path, which its errors name.
func Read(path string) (*Assembly, error) {
	f, info, err := open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	a, err := Parse(f, info.Size())
	if err != nil {
		return nil, fault.At(path, err)
	}
	a.path, a.file, a.image.r = path, info, nil
	return a, nil
}

// Parse is Read for a DLL of size bytes that is no file. It keeps r, to read the code from.
func Parse(r io.ReaderAt, size int64) (*Assembly, error) {
	p := &image{r: r, size: size}
	m, err := readMetadata(p)
	if err != nil {
		return nil, err
	}
	a := &Assembly{metadata: m, image: p, signatures: map[int]*Signature{}}
	a.Identity = Identity{m.string(assemblyDef, 1, 7), m.version(assemblyDef, 1, 1), m.rows[methodDef]}
	for row := 1; row <= m.rows[assemblyRef]; row++ {
		a.References = append(a.References, m.string(assemblyRef, row, 6))
	}
	if m.err != nil {
		return nil, m.err
	}
	return a, nil
}

// Identity tells one DLL from another.
type Identity struct {
	Name    string
	Version [4]int
	Methods int // how many it has, which tells builds of one version apart
}

// Identify reads no more of the DLL at path than it must.
func Identify(path string) (id Identity, err error) {
	f, info, err := open(path)
	if err != nil {
		return id, err
	}
	defer f.Close()
	p, m := &image{r: f, size: info.Size()}, &metadata{}
	s := p.streams()
	places, err := m.layOut(p.read(s.tables.offset, min(s.tables.size, maxTablesHeader)), s.tables.size)
	if err = cmp.Or(p.err, err); err != nil {
		return id, fault.At(path, err)
	}
	m.data[assemblyDef] = p.read(s.tables.offset+places[assemblyDef].offset, int64(m.rowSizes[assemblyDef]))
	const maxName = 1024
	at := min(int64(m.cell(assemblyDef, 1, 7)), s.names.size)
	name, _, _ := bytes.Cut(p.read(s.names.offset+at, min(maxName, s.names.size-at)), []byte{0})
	return Identity{string(name), m.version(assemblyDef, 1, 1), m.rows[methodDef]}, fault.At(path, p.err)
}

func (m *metadata) version(table column, row, col int) (version [4]int) {
	for part := range version {
		version[part] = m.cell(table, row, col+part)
	}
	return version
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
	c := newReader(a.guids)
	c.Take(16 * (a.cell(module, 1, 2) - 1))
	id := fmt.Sprintf("%08x%04x%04x%x", c.Uint(4), c.Uint(2), c.Uint(2), c.Take(8))
	if c.Bad {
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

// ReferenceVersion is the version of another assembly that this one was built against.
func (a *Assembly) ReferenceVersion(name string) (version [4]int) {
	if i := slices.Index(a.References, name); i >= 0 {
		version = a.version(assemblyRef, i+1, 0)
	}
	return version
}

// Attributes are the assembly's own custom attributes.
func (a *Assembly) Attributes() []Attribute { return a.attributesOf(assemblyDef, 1) }

// SkipsVerification reports whether the assembly asks for that permission, as
// a compiler writes it when unsafe code is allowed.
func (a *Assembly) SkipsVerification() bool {
	for _, r := range a.ownedBy(declSecurity, 1, assemblyDef, 1) {
		// The name is followed by its value. Compilers before .NET 2 wrote XML in UTF-16.
		set := a.blob(declSecurity, r.row(), 2)
		if bytes.Contains(set.Rest, []byte("SkipVerification\x01")) || strings.Contains(set.utf16(), "SkipVerification") {
			return true
		}
	}
	return false
}

// open looks before it opens, because opening a named pipe blocks.
func open(path string) (*os.File, fs.FileInfo, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, Unreadable(path, err)
	}
	if !info.Mode().IsRegular() {
		return nil, nil, fault.At(path, fault.New(fault.Invalid, "not a file").WithFix("name the DLL itself"))
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, nil, Unreadable(path, err)
	}
	return f, info, nil
}

// Unreadable is the error for a DLL, or a folder of them, that the system would not open.
func Unreadable(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fault.At(path, fault.New(fault.Invalid, "%w", fs.ErrNotExist).WithFix("build it, or correct the path"))
	}
	return fault.At(path, fault.New(fault.Invalid, "cannot be read: %w", errors.Unwrap(err)))
}
