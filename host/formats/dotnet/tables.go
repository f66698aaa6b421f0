package dotnet

import (
	"math/bits"
	"slices"
	"strings"

	"vtlua/host/base/fault"
)

// A column is a table's number (an index into that table) or one of the kinds after them.
type column int

// The metadata's tables, numbered as in ECMA-335 II.22.
const (
	module column = iota
	typeRef
	typeDef
	fieldPtr
	field
	methodPtr
	methodDef
	paramPtr
	param
	interfaceImpl
	memberRef
	constant
	customAttribute
	fieldMarshal
	declSecurity
	classLayout
	fieldLayout
	standAloneSig
	eventMap
	eventPtr
	event
	propertyMap
	propertyPtr
	property
	methodSemantics
	methodImpl
	moduleRef
	typeSpec
	implMap
	fieldRVA
	encLog
	encMap
	assemblyDef
	assemblyProcessor
	assemblyOS
	assemblyRef
	assemblyRefProcessor
	assemblyRefOS
	file
	exportedType
	manifestResource
	nestedClass
	genericParam
	methodSpec
	genericParamConstraint
	unused

	u16
	u32
	str
	guid
	blob

	typeDefOrRef
	hasConstant
	hasCustomAttribute
	hasFieldMarshal
	hasDeclSecurity
	memberRefParent
	hasSemantics
	methodDefOrRef
	memberForwarded
	implementation
	customAttributeType
	resolutionScope
)

// coded lists the tables that each coded index can point into (II.24.2.6).
var coded = [...][]column{
	typeDefOrRef: {typeDef, typeRef, typeSpec},
	hasConstant:  {field, param, property},
	hasCustomAttribute: {methodDef, field, typeRef, typeDef, param, interfaceImpl, memberRef, module, declSecurity,
		property, event, standAloneSig, moduleRef, typeSpec, assemblyDef, assemblyRef, file, exportedType,
		manifestResource, genericParam, genericParamConstraint, methodSpec},
	hasFieldMarshal:     {field, param},
	hasDeclSecurity:     {typeDef, methodDef, assemblyDef},
	memberRefParent:     {typeDef, typeRef, moduleRef, methodDef, typeSpec},
	hasSemantics:        {event, property},
	methodDefOrRef:      {methodDef, memberRef},
	memberForwarded:     {field, methodDef},
	implementation:      {file, assemblyRef, exportedType},
	customAttributeType: {unused, unused, methodDef, memberRef, unused},
	resolutionScope:     {module, moduleRef, assemblyRef, typeRef},
}

// schema has every table up to the last that is read: each one's size places the next.
var schema = [...][]column{
	module:               {u16, str, guid, guid, guid},
	typeRef:              {resolutionScope, str, str},
	typeDef:              {u32, str, str, typeDefOrRef, field, methodDef},
	fieldPtr:             {field},
	field:                {u16, str, blob},
	methodPtr:            {methodDef},
	methodDef:            {u32, u16, u16, str, blob, param},
	paramPtr:             {param},
	param:                {u16, u16, str},
	interfaceImpl:        {typeDef, typeDefOrRef},
	memberRef:            {memberRefParent, str, blob},
	constant:             {u16, hasConstant, blob},
	customAttribute:      {hasCustomAttribute, customAttributeType, blob},
	fieldMarshal:         {hasFieldMarshal, blob},
	declSecurity:         {u16, hasDeclSecurity, blob},
	classLayout:          {u16, u32, typeDef},
	fieldLayout:          {u32, field},
	standAloneSig:        {blob},
	eventMap:             {typeDef, event},
	eventPtr:             {event},
	event:                {u16, str, typeDefOrRef},
	propertyMap:          {typeDef, property},
	propertyPtr:          {property},
	property:             {u16, str, blob},
	methodSemantics:      {u16, methodDef, hasSemantics},
	methodImpl:           {typeDef, methodDefOrRef, methodDefOrRef},
	moduleRef:            {str},
	typeSpec:             {blob},
	implMap:              {u16, memberForwarded, str, moduleRef},
	fieldRVA:             {u32, field},
	encLog:               {u32, u32},
	encMap:               {u32},
	assemblyDef:          {u32, u16, u16, u16, u16, u32, blob, str, str},
	assemblyProcessor:    {u32},
	assemblyOS:           {u32, u32, u32},
	assemblyRef:          {u16, u16, u16, u16, u32, blob, str, str, blob},
	assemblyRefProcessor: {u32, assemblyRef},
	assemblyRefOS:        {u32, u32, u32, assemblyRef},
	file:                 {u32, str, blob},
	exportedType:         {u32, u32, str, str, implementation},
	manifestResource:     {u32, u32, str, implementation},
	nestedClass:          {typeDef, typeDef},
}

// maxText bounds the text taken from one DLL, whose rows may all point at one long name.
const maxText = 128 << 20

// metadata gives the cells of the tables. After its first error the values mean nothing.
type metadata struct {
	rows    [64]int
	data    [len(schema)][]byte
	offsets [len(schema)][]int // of each column in a row, and then the row's size
	names   string
	blobs   []byte
	guids   []byte
	text    int
	err     error
}

func readMetadata(p *image) (*metadata, error) {
	tables, names, blobs, guids := p.streams()
	if p.err != nil {
		return nil, p.err
	}
	m := &metadata{names: string(names), blobs: blobs, guids: guids}
	c := cursor{rest: tables}
	c.take(6)
	heaps := c.uint(2)
	present := uint64(c.uint(4)) | uint64(c.uint(4))<<32
	c.take(8)
	for t := range m.rows {
		if present>>t&1 == 1 {
			m.rows[t] = c.uint(4)
		}
	}
	if heaps&0x40 != 0 { // undocumented, written by obfuscators: four more bytes
		c.take(4)
	}
	for t, columns := range schema {
		size := 0
		for _, col := range columns {
			m.offsets[t] = append(m.offsets[t], size)
			size += m.width(col, heaps)
		}
		m.offsets[t] = append(m.offsets[t], size)
		m.data[t] = c.take(size * m.rows[t])
	}
	if c.short {
		return nil, Damaged("its metadata tables are cut short")
	}
	if m.rows[assemblyDef] == 0 {
		return nil, fault.New(fault.Invalid, "a .NET module, not an assembly").WithFix("build it as a library")
	}
	return m, nil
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
		m.fail("its names are over the limit of %d MiB", maxText>>20)
	}
}

// cell is a column of a row; rows count from 1.
func (m *metadata) cell(table column, row, col int) int {
	if row < 1 || row > m.rows[table] {
		m.fail("it points at row %d of table %#x, which has %d", row, table, m.rows[table])
		return 0
	}
	offsets := m.offsets[table]
	cell := m.data[table][(row-1)*offsets[len(offsets)-1]+offsets[col]:]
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
	s, _, ended := strings.Cut(m.names[min(m.cell(table, row, col), len(m.names)):], "\x00")
	if !ended {
		m.fail("a name lies outside its heap")
	}
	m.spend(len(s))
	return s
}

func (m *metadata) blob(table column, row, col int) *cursor {
	c := cursor{rest: m.blobs}
	c.take(m.cell(table, row, col))
	b := c.take(c.compressed())
	if c.short {
		m.fail("a value lies outside its heap")
	}
	m.spend(len(b))
	return &cursor{rest: b}
}
