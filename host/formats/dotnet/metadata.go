package dotnet

import (
	"math/bits"
	"slices"
	"strings"
	"unsafe"

	"vtlua/host/base/fault"
)

// maxText bounds what is decoded from one DLL, whose rows may all point at one long name or signature.
const maxText = 256 << 20

// metadata gives the cells of the tables. After its first error the values mean nothing.
type metadata struct {
	rows     [64]int
	data     [len(schema)][]byte
	offsets  [len(schema)][10]int // of each column in a row, and of the row's end
	rowSizes [len(schema)]int
	names    string
	blobs    []byte
	guids    []byte
	owners   [len(schema)][]ownedRow
	text     int
	err      error
}

func readMetadata(p *image) (*metadata, error) {
	s := p.streams()
	tables, names, blobs, guids := p.load(s.tables), p.load(s.names), p.load(s.blobs), p.load(s.guids)
	if p.err != nil {
		return nil, p.err
	}
	// Nothing else holds the names, which are a third of the metadata, so they need no copy.
	m := &metadata{names: unsafe.String(unsafe.SliceData(names), len(names)), blobs: blobs, guids: guids}
	places, err := m.layOut(tables, s.tables.size)
	if err != nil {
		return nil, err
	}
	for t, place := range places {
		m.data[t] = tables[place.offset:][:place.size]
	}
	return m, nil
}

// maxTablesHeader is the header's size when every table is present.
const maxTablesHeader = 24 + 4*64 + 4

// layOut reads the header of a stream of tables, and gives each table's place in it.
func (m *metadata) layOut(header []byte, streamSize int64) (places [len(schema)]span, _ error) {
	c := newReader(header)
	c.Take(6)
	heaps := c.Uint(2)
	present := uint64(c.Uint(4)) | uint64(c.Uint(4))<<32
	c.Take(8)
	for t := range m.rows {
		if present>>t&1 == 1 {
			m.rows[t] = c.Uint(4)
		}
	}
	if heaps&0x40 != 0 { // undocumented, written by obfuscators: four more bytes
		c.Take(4)
	}
	end := int64(len(header) - len(c.Rest))
	for t, columns := range schema {
		for i, col := range columns {
			m.offsets[t][i+1] = m.offsets[t][i] + m.width(col, heaps)
		}
		m.rowSizes[t] = m.offsets[t][len(columns)]
		places[t] = span{end, int64(m.rowSizes[t]) * int64(m.rows[t])}
		end += places[t].size
	}
	if c.Bad || end > streamSize {
		return places, Damaged("its metadata tables are cut short")
	}
	if m.rows[assemblyDef] == 0 {
		return places, fault.New(fault.Invalid, "a .NET module, not an assembly").WithFix("build it as a library")
	}
	return places, nil
}

func (m *metadata) width(col column, heaps int) int {
	var wide bool
	switch {
	case col < unused:
		wide = m.rows[col] >= 1<<16
	case col <= u32:
		wide = col == u32
	case col <= blob:
		wide = heaps>>(col-str)&1 == 1
	default:
		wide = slices.ContainsFunc(coded[col], func(t column) bool { return m.rows[t] >= 1<<(16-tagBits(col)) })
	}
	if wide {
		return 4
	}
	return 2
}

func tagBits(col column) int { return bits.Len(uint(len(coded[col]) - 1)) }

func (m *metadata) fail(format string, args ...any) {
	if m.err == nil {
		m.err = Damaged(format, args...)
	}
}

// spend counts n bytes of text against maxText.
func (m *metadata) spend(n int) {
	if m.text += n; m.text > maxText {
		m.fail("its names and code are over the limit of %d MiB", maxText>>20)
	}
}

// cell is a column of a row; rows count from 1.
func (m *metadata) cell(table column, row, col int) int {
	if row < 1 || row > m.rows[table] {
		m.fail("it points at row %d of table %#x, which has %d", row, table, m.rows[table])
		return 0
	}
	offsets := &m.offsets[table]
	cell := m.data[table][(row-1)*m.rowSizes[table]+offsets[col]:]
	if offsets[col+1]-offsets[col] == 2 {
		return int(le.Uint16(cell))
	}
	return int(le.Uint32(cell))
}

// target is the table and the row that a coded cell points at.
func (m *metadata) target(table column, row, col int) (column, int) {
	return split(schema[table][col], m.cell(table, row, col))
}

func split(kind column, value int) (column, int) {
	tag := value & (1<<tagBits(kind) - 1)
	if tag >= len(coded[kind]) {
		return unused, 0
	}
	return coded[kind][tag], value >> tagBits(kind)
}

func (m *metadata) string(table column, row, col int) string {
	if m.err != nil {
		return ""
	}
	rest := m.names[min(m.cell(table, row, col), len(m.names)):]
	length := strings.IndexByte(rest, 0)
	if length < 0 {
		m.fail("a name lies outside its heap")
		return ""
	}
	m.spend(length)
	return rest[:length]
}

// isString compares a cell's name in place. It spends nothing, so any number of mods can ask.
func (m *metadata) isString(table column, row, col int, name string) bool {
	rest, begins := strings.CutPrefix(m.names[min(m.cell(table, row, col), len(m.names)):], name)
	return begins && strings.HasPrefix(rest, "\x00")
}

func (m *metadata) blob(table column, row, col int) *reader {
	c := newReader(m.bytes(table, row, col))
	return &c
}

func (m *metadata) bytes(table column, row, col int) []byte {
	c := newReader(m.blobs)
	c.Take(m.cell(table, row, col))
	b := c.Take(c.compressed())
	if c.Bad {
		m.fail("a value lies outside its heap")
	}
	m.spend(len(b))
	return b
}
