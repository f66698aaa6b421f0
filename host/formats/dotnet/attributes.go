package dotnet

import (
	"math"
	"strings"
	"unicode/utf16"
)

// Attribute is one use of a custom attribute.
type Attribute struct {
	Type *TypeRef

	assembly *Assembly
	row      int
}

func (a *Assembly) attributesOf(table column, row int) (found []Attribute) {
	for _, r := range a.ownedBy(&a.attributes, customAttribute, 0, token{table, row}) {
		if table, constructor := a.target(customAttribute, int(r), 1); table == memberRef {
			if table, class := a.target(memberRef, constructor, 0); table == typeRef {
				found = append(found, Attribute{a.reference(table, class, 0), a, int(r)})
			}
		}
	}
	return found
}

// Arguments are the types of the constructor's parameters, and the values
// given for them: nil, a bool, an int64, a float64, a string or a []any. An
// enum is taken to have 32 bits, since only its own DLL could say otherwise.
func (t Attribute) Arguments() (types []*TypeRef, values []any) {
	a := t.assembly
	_, constructor := a.target(customAttribute, t.row, 1)
	types = a.methodSignature(a.blob(memberRef, constructor, 2), 0).Parameters
	c := a.blob(customAttribute, t.row, 2)
	sound := len(types) == 0 || c.uint(2) == 1
	for _, parameter := range types {
		values = append(values, a.argument(c, parameter))
	}
	if !sound || c.short {
		a.fail("a [%s] attribute cannot be read", t.Type.Name[strings.LastIndexAny(t.Type.Name, "./")+1:])
	}
	return types, values
}

func (a *Assembly) argument(c *cursor, t *TypeRef) any {
	switch {
	case t.code == codeString:
		if len(c.rest) > 0 && c.rest[0] == 0xff {
			c.take(1)
			return nil
		}
		return string(c.take(c.compressed()))
	case t.BuiltIn:
		return c.number(t.code)
	}
	return int64(int32(c.uint(4)))
}

// number reads a bool or a number of the built-in type with that code.
func (c *cursor) number(code int) any {
	switch code {
	case codeBool:
		return c.uint(1) != 0
	case codeFloat:
		return float64(math.Float32frombits(uint32(c.uint(4))))
	case codeDouble:
		return math.Float64frombits(uint64(c.uint(8)))
	}
	if code < codeBool || code > codeDouble {
		c.short = true
		return nil
	}
	// After char come the signed and the unsigned type of each size.
	size := [...]int{3: 2, 1, 1, 2, 2, 4, 4, 8, 8}[code]
	n := int64(c.uint(size))
	if code%2 == 0 {
		n = n << (64 - 8*size) >> (64 - 8*size)
	}
	return n
}

// constantOf is a constant's value, or a parameter's default.
func (a *Assembly) constantOf(table column, row int) any {
	rows := a.ownedBy(&a.constants, constant, 1, token{table, row})
	if len(rows) == 0 {
		return nil
	}
	code, c := a.cell(constant, int(rows[0]), 0)&0xff, a.blob(constant, int(rows[0]), 2)
	if code != codeString {
		return c.number(code)
	}
	return c.utf16()
}

// utf16 reads the rest as text.
func (c *cursor) utf16() string {
	units := make([]uint16, len(c.rest)/2)
	for i := range units {
		units[i] = uint16(c.uint(2))
	}
	return string(utf16.Decode(units))
}
