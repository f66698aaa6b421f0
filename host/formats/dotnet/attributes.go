package dotnet

import (
	"math"
	"unicode/utf16"
)

// Attribute is one use of a custom attribute.
type Attribute struct {
	Type *TypeRef

	assembly *Assembly
	row      int
}

func (a *Assembly) attributesOf(table column, row int) (found []Attribute) {
	for _, r := range a.ownedBy(customAttribute, 0, table, row) {
		found = append(found, Attribute{a.ownerOf(a.target(customAttribute, r.row(), 1)), a, r.row()})
	}
	return found
}

// Arguments are the types of the constructor's parameters, and the values given
// for them: nil, a bool, an int64, a float64, a string, a *TypeRef or a []any.
// An enum is taken to have 32 bits, since only its own DLL could say otherwise.
func (t Attribute) Arguments() (types []*TypeRef, values []any) {
	a := t.assembly
	if constructor := a.member(a.target(customAttribute, t.row, 1)).Signature; constructor != nil {
		types = constructor.Parameters
	}
	c := a.blob(customAttribute, t.row, 2)
	sound := len(types) == 0 || c.Uint(2) == 1
	a.spend(16 * len(types))
	for i := 0; i < len(types) && a.err == nil; i++ {
		values = append(values, a.argument(c, types[i], 0))
	}
	if !sound || c.Bad {
		a.fail("a [%s] attribute cannot be read", LastName(t.Type.Name))
	}
	return types[:len(values)], values
}

// argument reads one value (II.23.3).
func (a *Assembly) argument(c *reader, t *TypeRef, depth int) any {
	switch {
	case depth > maxDepth:
		c.Fail()
		return nil
	case t.Kind == Array:
		count := c.Uint(4)
		if count == math.MaxUint32 {
			return nil
		}
		items := []any{}
		for ; count > 0 && !c.Bad; count-- {
			items = append(items, a.argument(c, t.Element, depth+1))
		}
		return items
	case t.code == codeString:
		return c.text()
	case t.code == codeObject:
		return a.argument(c, c.boxedType(), depth+1)
	case t.BuiltIn:
		return c.number(int(t.code))
	case t.Name == "System.Type":
		if name, given := c.text().(string); given {
			if t := a.ParseTypeName(name); t != nil {
				return t
			}
			return unreadableType
		}
		return nil
	}
	return int64(int32(c.Uint(4)))
}

// boxedType reads the type that comes before the value of an object parameter.
func (c *reader) boxedType() *TypeRef {
	const systemType, boxed, enum = 0x50, 0x51, 0x55
	code := c.Uint(1)
	switch {
	case code == codeVector && len(c.Rest) > 0 && c.Rest[0] != codeVector:
		return &TypeRef{Kind: Array, Element: c.boxedType()}
	case code == systemType:
		return &TypeRef{Name: "System.Type"}
	case code == boxed:
		return builtIn[codeObject]
	case code == enum:
		c.text()
	case code >= codeBool && code <= codeString:
		return builtIn[code]
	default:
		c.Fail()
	}
	return unreadableType
}

// text reads a string or nil.
func (c *reader) text() any {
	if len(c.Rest) > 0 && c.Rest[0] == 0xff {
		c.Take(1)
		return nil
	}
	return string(c.Take(c.compressed()))
}

// number reads a bool or a number of the built-in type with that code.
func (c *reader) number(code int) any {
	switch code {
	case codeBool:
		return c.Uint(1) != 0
	case codeFloat:
		return float64(math.Float32frombits(uint32(c.Uint(4))))
	case codeDouble:
		return math.Float64frombits(uint64(c.Uint(8)))
	}
	if code < codeBool || code > codeDouble {
		c.Fail()
		return nil
	}
	// After char come the signed and the unsigned type of each size.
	size := [...]int{3: 2, 1, 1, 2, 2, 4, 4, 8, 8}[code]
	n := int64(c.Uint(size))
	if code%2 == 0 {
		n = n << (64 - 8*size) >> (64 - 8*size)
	}
	return n
}

// constantOf is a constant's value, or a parameter's default.
func (a *Assembly) constantOf(table column, row int) any {
	rows := a.ownedBy(constant, 1, table, row)
	if len(rows) == 0 {
		return nil
	}
	code, c := a.cell(constant, rows[0].row(), 0)&0xff, a.blob(constant, rows[0].row(), 2)
	if code != codeString {
		return c.number(code)
	}
	return c.utf16()
}

// utf16 reads the rest as text.
func (c *reader) utf16() string {
	units := make([]uint16, len(c.Rest)/2)
	for i := range units {
		units[i] = uint16(c.Uint(2))
	}
	return string(utf16.Decode(units))
}
