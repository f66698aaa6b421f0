package dotnet

import (
	"bytes"
	"encoding/binary"
	"io"

	"vtlua/host/base/fault"
)

// maxStream bounds each stream of the metadata. The game's own largest is about 2 MB.
const maxStream = 128 << 20

var le = binary.LittleEndian

// impostors are other kinds of file that turn up under a DLL's name, told by their first
// bytes.
var impostors = []struct{ magic, what, fix string }{
	{"version https://git-lfs", "a Git LFS pointer, not the DLL itself", "run `git lfs pull`"},
	{"PK\x03\x04", "a zip archive, not a DLL", "unpack it and name the DLL inside"},
}

// nativeMagics begin ELF and Mach-O libraries.
var nativeMagics = []string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe"}

// image is a PE file. After its first error every read gives zeros.
type image struct {
	r        io.ReaderAt
	size     int64
	sections []byte
	literals span // the heap of the code's strings, which is read with the code
	err      error
}

// span is a place in the file.
type span struct{ offset, size int64 }

const sectionSize = 40

func native() error {
	return fault.New(fault.Invalid, "%w", ErrNative).WithFix("name the mod's .NET DLL, or the folder that holds both")
}

func (p *image) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *image) need(end int64) {
	if end > p.size {
		p.fail(fault.New(fault.Invalid, "a truncated DLL: it ends at byte %d, and its headers need %d", p.size, end).
			WithFix("wait for the build or the copy to finish, or get the file again"))
	}
}

func (p *image) read(offset, n int64) []byte {
	p.need(offset + n)
	b := make([]byte, n)
	if p.err == nil && n > 0 {
		if got, err := p.r.ReadAt(b, offset); got < len(b) {
			p.fail(fault.New(fault.Invalid, "cannot be read: %w", err))
		}
	}
	return b
}

// locate turns a data directory (an address in memory and a size) into a place in the file.
func (p *image) locate(directory []byte) (offset, size int64) {
	rest, size := p.from(int64(le.Uint32(directory))), int64(le.Uint32(directory[4:]))
	if rest.size == 0 || size > rest.size {
		p.fail(Damaged("its metadata lies outside its sections"))
		return 0, 0
	}
	return rest.offset, size
}

// from is the part of the file from an address in memory to the end of its section.
func (p *image) from(address int64) span {
	for s := p.sections; len(s) > 0; s = s[sectionSize:] {
		start, length := int64(le.Uint32(s[12:])), int64(le.Uint32(s[16:]))
		if address >= start && address < start+length {
			return span{int64(le.Uint32(s[20:])) + address - start, start + length - address}
		}
	}
	return span{}
}

// identify refuses what does not begin as a PE file.
func (p *image) identify() error {
	if p.size == 0 {
		return fault.New(fault.Invalid, "an empty file, not a DLL").WithFix("wait for the build to finish, or build it again")
	}
	head := p.read(0, min(p.size, 64))
	if p.err != nil || bytes.HasPrefix([]byte("MZ"), head[:min(2, len(head))]) {
		return p.err
	}
	for _, magic := range nativeMagics {
		if bytes.HasPrefix(head, []byte(magic)) {
			return native()
		}
	}
	for _, i := range impostors {
		if bytes.HasPrefix(head, []byte(i.magic)) {
			return fault.New(fault.Invalid, "%s", i.what).WithFix("%s", i.fix)
		}
	}
	return fault.New(fault.Invalid, "not a DLL: it does not begin with MZ").WithFix("name the DLL that the build writes")
}

// metadataRoot follows the headers (ECMA-335 II.25) to the metadata.
func (p *image) metadataRoot() (offset, size int64) {
	p.fail(p.identify())
	at := int64(le.Uint32(p.read(0, 64)[0x3c:]))
	header := p.read(at, 24)
	if string(header[:4]) != "PE\x00\x00" {
		p.fail(Damaged("it has no PE header"))
		return 0, 0
	}
	const maxSections = 96 // as for Windows' loader
	if le.Uint16(header[6:]) > maxSections {
		p.fail(Damaged("it has more than %d sections", maxSections))
		return 0, 0
	}
	optional := p.read(at+24, int64(le.Uint16(header[20:])))
	p.sections = p.read(at+24+int64(len(optional)), sectionSize*int64(le.Uint16(header[6:])))
	for s := p.sections; len(s) > 0; s = s[sectionSize:] {
		if length := int64(le.Uint32(s[16:])); length > 0 {
			p.need(int64(le.Uint32(s[20:])) + length)
		}
	}
	directories := 96
	if bytes.HasPrefix(optional, []byte{0x0b, 0x02}) { // 64-bit
		directories = 112
	}
	const cliDirectory = 14
	cli := directories + 8*cliDirectory
	if len(optional) < cli+8 || le.Uint32(optional[directories-4:]) <= cliDirectory || le.Uint32(optional[cli:]) == 0 {
		p.fail(native())
		return 0, 0
	}
	at, _ = p.locate(optional[cli:])
	return p.locate(p.read(at, 16)[8:])
}

// streams are the places of the metadata's tables and heaps.
type streams struct{ tables, names, blobs, guids, literals span }

func (p *image) load(place span) []byte { return p.read(place.offset, place.size) }

func (p *image) streams() (s streams) {
	root, size := p.metadataRoot()
	c := newReader(p.read(root, min(size, 1024)))
	if string(c.Take(4)) != "BSJB" {
		p.fail(Damaged("its metadata has no signature"))
	}
	c.Take(8)
	c.Take(c.Uint(4) + 2) // the runtime's version, and flags
	wanted := map[string]*span{"#~": &s.tables, "#-": &s.tables, "#Strings": &s.names, "#Blob": &s.blobs, "#GUID": &s.guids, "#US": &s.literals}
	for range c.Uint(2) {
		offset, length := int64(c.Uint(4)), int64(c.Uint(4))
		name, _, _ := bytes.Cut(c.Rest, []byte{0})
		c.Take(len(name)&^3 + 4)
		switch into := wanted[string(name)]; {
		case c.Bad || offset+length > size:
			p.fail(Damaged("a stream lies outside its metadata"))
		case into == nil || into.size != 0 || p.err != nil:
		case length > maxStream:
			p.fail(fault.New(fault.Invalid, "its metadata stream %s is over the limit of %d MiB", name, maxStream>>20))
		default:
			*into = span{root + offset, length}
		}
	}
	p.literals = s.literals
	return s
}
