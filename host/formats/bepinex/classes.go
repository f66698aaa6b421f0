package bepinex

import "bytes"

// Limits far above what a compiler writes, which keep a looping or inflated file cheap.
const (
	maxDepth      = 200    // of nested classes, and of base classes
	maxAttributes = 10_000 // of BepInEx's, in one DLL
)

// typeName names a class; assembly is empty for one in the same DLL.
type typeName struct{ assembly, name string }

// class is a type definition with BepInEx's attributes on it.
type class struct {
	name             string // Namespace.Outer/Inner
	base             typeName
	abstract, nested bool

	plugin            []*string // GUID, name, version; nil without [BepInPlugin]
	dependencies      []Dependency
	incompatibilities []string
	processes         []string
	badMinimum        *string
}

func (m *metadata) assembly() *Assembly {
	a := &Assembly{Name: m.string(assemblyDef, 1, 7), classes: make(map[string]*class, m.rows[typeDef])}
	for part := range 4 {
		a.Version = append(a.Version, m.cell(assemblyDef, 1, 1+part))
	}
	for row := 1; row <= m.rows[assemblyRef]; row++ {
		a.References = append(a.References, m.string(assemblyRef, row, 6))
	}
	outers := map[int]int{}
	for row := 1; row <= m.rows[nestedClass]; row++ {
		outers[m.cell(nestedClass, row, 0)] = m.cell(nestedClass, row, 1)
	}
	classes := make([]class, m.rows[typeDef]+1)
	for row := 1; row < len(classes) && m.err == nil; row++ {
		const abstractFlag = 0x80 // interfaces and static classes have it too
		baseTable, baseRow := m.target(typeDef, row, 3)
		c := &classes[row]
		c.name, c.base = m.typeName(typeDef, row, outers, 0).name, m.typeName(baseTable, baseRow, outers, 0)
		c.abstract, c.nested = m.cell(typeDef, row, 0)&abstractFlag != 0, outers[row] != 0
		if c.name == "Version" && a.classes[c.name] == nil {
			a.NetworkVersion, a.WorldVersion = m.constant(row, "c_networkVersion"), int(m.constant(row, "c_WorldVersion"))
		}
		a.classes[c.name] = c
	}
	m.readAttributes(classes)
	for i := range classes {
		if classes[i].plugin != nil {
			a.declarers = append(a.declarers, &classes[i])
		}
	}
	return a
}

// typeName names a definition, a reference or an instance of a generic class.
func (m *metadata) typeName(table column, row int, outers map[int]int, depth int) typeName {
	if depth > maxDepth {
		m.fail("its classes nest more than %d deep", maxDepth)
	}
	if row == 0 || m.err != nil {
		return typeName{}
	}
	outerTable, outerRow := typeDef, outers[row]
	switch table {
	case typeSpec:
		signature := m.blob(typeSpec, row, 0)
		if string(signature.take(2)) != "\x15\x12" { // GENERICINST CLASS
			return typeName{}
		}
		table, row = split(typeDefOrRef, signature.compressed())
		return m.typeName(table, row, outers, depth+1)
	case typeRef:
		outerTable, outerRow = m.target(typeRef, row, 0)
	}
	t := typeName{name: m.string(table, row, 1)}
	if space := m.string(table, row, 2); space != "" {
		t.name = space + "." + t.name
	}
	switch {
	case outerTable == assemblyRef:
		t.assembly = m.string(assemblyRef, outerRow, 6)
	case outerTable == table && outerRow != 0:
		outer := m.typeName(table, outerRow, outers, depth+1)
		t = typeName{outer.assembly, outer.name + "/" + t.name}
	}
	return t
}

// constant is the 32-bit constant of that name in the class at row, or 0.
func (m *metadata) constant(row int, name string) uint32 {
	first, end := m.cell(typeDef, row, 4), m.rows[field]+1
	if row < m.rows[typeDef] {
		end = m.cell(typeDef, row+1, 4)
	}
	for r := 1; r <= m.rows[constant]; r++ {
		if table, f := m.target(constant, r, 1); table == field && f >= first && f < end && m.string(field, f, 1) == name {
			return uint32(m.blob(constant, r, 2).uint(4))
		}
	}
	return 0
}

// attributes reads the arguments of each of BepInEx's attributes into a class.
var attributes = map[string]func(c *class, signature []byte, value *cursor){
	"BepInPlugin": func(c *class, _ []byte, value *cursor) {
		c.plugin = []*string{value.nullable(), value.nullable(), value.nullable()}
	},
	"BepInDependency": func(c *class, signature []byte, value *cursor) {
		d := Dependency{GUID: orEmpty(value.nullable()), Hard: true}
		// Only the constructor tells a minimum version from flags.
		if bytes.Equal(signature, []byte{0x20, 2, 0x01, 0x0e, 0x0e}) {
			minimum := orEmpty(value.nullable())
			if d.Minimum = ParseVersion(minimum); d.Minimum == nil {
				c.badMinimum = &minimum
			}
		} else {
			d.Hard = value.uint(4)&1 == 1
		}
		c.dependencies = append(c.dependencies, d)
	},
	"BepInIncompatibility": func(c *class, _ []byte, value *cursor) {
		c.incompatibilities = append(c.incompatibilities, orEmpty(value.nullable()))
	},
	"BepInProcess": func(c *class, _ []byte, value *cursor) {
		c.processes = append(c.processes, orEmpty(value.nullable()))
	},
}

func (m *metadata) readAttributes(classes []class) {
	count := 0
	for row := 1; row <= m.rows[customAttribute] && m.err == nil; row++ {
		ownerTable, owner := m.target(customAttribute, row, 0)
		constructorTable, constructor := m.target(customAttribute, row, 1)
		if ownerTable != typeDef || constructorTable != memberRef {
			continue
		}
		table, attribute := m.target(memberRef, constructor, 0)
		if table != typeRef || m.string(typeRef, attribute, 2) != "BepInEx" {
			continue
		}
		name := m.string(typeRef, attribute, 1)
		read := attributes[name]
		if read == nil {
			continue
		}
		if count++; count > maxAttributes {
			m.fail("it has more than %d of BepInEx's attributes", maxAttributes)
		}
		value := m.blob(customAttribute, row, 2)
		sound := owner > 0 && owner < len(classes) && value.uint(2) == 1
		if sound {
			read(&classes[owner], m.blob(memberRef, constructor, 2).rest, value)
		}
		if !sound || value.short {
			m.fail("a [%s] attribute cannot be read", name)
		}
	}
}

// nullable reads an attribute's string argument.
func (c *cursor) nullable() *string {
	if len(c.rest) > 0 && c.rest[0] == 0xff {
		c.take(1)
		return nil
	}
	s := string(c.take(c.compressed()))
	return &s
}

func orEmpty(s *string) string {
	if s == nil {
		return ""
	}
	return *s
}
