package dotnet

import (
	"math"

	"vtlua/host/base/fault"
)

// code is the part of the file that holds the methods' bodies, and their strings.
type code struct {
	offset   int64
	bytes    []byte
	literals []byte
}

// body is a method's (II.25.4).
type body struct {
	il      []byte
	locals  int    // a row of standAloneSig
	clauses []byte // of try and catch
	fat     bool   // whether the clauses have the wide form
}

// LoadCode reads the methods' bodies now, and lets go of the file. Otherwise
// that happens when the first is asked for.
func (a *Assembly) LoadCode() {
	if a.code != nil {
		return
	}
	a.code = &code{}
	p := a.image
	defer func() { p.r = nil }()
	if a.path != "" {
		f, info, err := open(a.path)
		if err == nil {
			defer f.Close()
			if p.r = f; info.Size() != a.file.Size() || !info.ModTime().Equal(a.file.ModTime()) {
				err = fault.New(fault.Invalid, "it changed while it was read").WithFix("wait for the build or the update to finish")
			}
		}
		p.fail(err)
	}
	// Compilers put the bodies side by side, apart from the embedded assets.
	first, last := int64(math.MaxInt64), span{}
	for row := 1; row <= a.rows[methodDef]; row++ {
		if at := a.bodyAt(row); at.size > 0 {
			if first = min(first, at.offset); at.offset > last.offset {
				last = at
			}
		}
	}
	if last.size > 0 {
		const clausesAllowance = 64 << 10
		header := newReader(p.read(last.offset, min(last.size, 12)))
		size, _, _ := header.bodyHeader()
		end := last.offset + min(last.size, int64(size)+clausesAllowance)
		if end-first > maxStream {
			p.fail(fault.New(fault.Invalid, "its code is over the limit of %d MiB", maxStream>>20))
		} else {
			a.code = &code{first, p.read(first, end-first), p.load(p.literals)}
		}
	}
	if a.err == nil {
		a.err = p.err
	}
}

// bodyAt is where a method's IL begins; empty for one that is abstract, extern or machine code.
func (a *Assembly) bodyAt(row int) span {
	const codeType = 3
	address := a.cell(methodDef, row, 0)
	if address == 0 || a.cell(methodDef, row, 1)&codeType != 0 {
		return span{}
	}
	at := a.image.from(int64(address))
	if at.size == 0 {
		a.failCode()
	}
	return at
}

func (a *Assembly) failCode() {
	if a.err == nil {
		a.err = fault.New(fault.Invalid, "its code cannot be read: it is obfuscated or damaged").
			WithFix("use a build that is not obfuscated, or download it again")
	}
}

// bodyHeader reads the size of the IL, the row of its locals, and whether clauses follow it.
func (c *reader) bodyHeader() (size, locals int, more bool) {
	const tiny, fat, moreSections = 2, 3, 8
	first := c.Uint(1)
	switch first & 3 {
	case tiny:
		return first >> 2, 0, false
	case fat:
		headerSize := c.Uint(1) >> 4 * 4
		c.Take(2) // the stack's depth
		size, locals = c.Uint(4), c.Uint(4)&0xffffff
		c.Take(headerSize - 12)
		return size, locals, first&moreSections != 0
	}
	c.Fail()
	return 0, 0, false
}

func (m *Method) readBody() body { return m.Owner.Assembly.body(m.row) }

func (a *Assembly) body(row int) (b body) {
	a.LoadCode()
	at := a.bodyAt(row)
	if at.size == 0 || a.err != nil {
		return b
	}
	c := newReader(a.code.bytes[at.offset-a.code.offset:])
	size, locals, more := c.bodyHeader()
	b = body{il: c.Take(size), locals: locals}
	if more {
		const fatSection = 0x40
		c.Take(-size & 3)
		header := c.Uint(4)
		length := header >> 8
		if b.fat = header&fatSection != 0; !b.fat {
			length &= 0xff
		}
		b.clauses = c.Take(min(max(0, length-4), len(c.Rest)))
	}
	if c.Bad {
		a.failCode()
	}
	if a.spend(len(b.il) + len(b.clauses)); a.err != nil {
		return body{}
	}
	return b
}

// MayBeInlined reports whether Mono may compile the method into its callers, by the rule that bridge/src/Inlining.cs gives.
func (m *Method) MayBeInlined() bool {
	const limit, noInlining, synchronized, aggressive = 20, 0x8, 0x20, 0x100
	b, flags := m.readBody(), m.Owner.Assembly.cell(methodDef, m.row, 1)
	return len(b.il) > 0 && (len(b.il) < limit || flags&aggressive != 0) && len(b.clauses) == 0 && flags&(noInlining|synchronized) == 0
}

// Locals are the types of the method's local variables.
func (m *Method) Locals() []*TypeRef {
	a, row := m.Owner.Assembly, m.readBody().locals
	if row == 0 {
		return nil
	}
	return a.typeList(a.blob(standAloneSig, row, 0))
}

// Caught are the types of the exceptions that the method catches.
func (m *Method) Caught() (types []*TypeRef) {
	b, flagsSize, size := m.readBody(), 2, 12
	if b.fat {
		flagsSize, size = 4, 24
	}
	for c := newReader(b.clauses); len(c.Rest) >= size; {
		flags := c.Uint(flagsSize)
		c.Take(size - flagsSize - 4)
		if token := c.Uint(4); flags == 0 {
			types = append(types, m.Owner.Assembly.reference(column(token>>24), token&0xffffff, 0))
		}
	}
	return types
}
