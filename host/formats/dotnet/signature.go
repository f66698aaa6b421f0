package dotnet

// The codes of signatures (II.23.1.16), besides those in builtIn.
const (
	codeBool        = 0x02
	codeFloat       = 0x0c
	codeDouble      = 0x0d
	codeString      = 0x0e
	codePointer     = 0x0f
	codeByReference = 0x10
	codeValueType   = 0x11
	codeClass       = 0x12
	codeTypeVar     = 0x13
	codeArray       = 0x14
	codeGeneric     = 0x15
	codeFunction    = 0x1b
	codeObject      = 0x1c
	codeVector      = 0x1d
	codeMethodVar   = 0x1e
	codeRequired    = 0x1f
	codeOptional    = 0x20
	codeSentinel    = 0x41
	codePinned      = 0x45
)

const maxRank = 32

var builtIn = func() (types [codeObject + 1]*TypeRef) {
	for code, name := range [...]string{1: "Void", "Boolean", "Char", "SByte", "Byte", "Int16", "UInt16", "Int32", "UInt32",
		"Int64", "UInt64", "Single", "Double", "String", 0x16: "TypedReference", 0x18: "IntPtr", "UIntPtr", codeObject: "Object"} {
		if name != "" {
			types[code] = &TypeRef{Name: "System." + name, BuiltIn: true, code: uint8(code)}
		}
	}
	return types
}()

// unreadableType stands in after an error, so that no caller meets nil.
var unreadableType = &TypeRef{}

// reference is the type at a row of the definitions, the references or the composed types.
func (a *Assembly) reference(table column, row, depth int) *TypeRef {
	if table != typeDef && table != typeRef && table != typeSpec || row < 1 || row > a.rows[table] {
		a.fail("it names a type by something that is none")
		return unreadableType
	}
	if a.references[table] == nil {
		a.references[table] = make([]*TypeRef, a.rows[table]+1)
	}
	if known := &a.references[table][row]; *known != nil {
		return *known
	} else if table == typeSpec {
		*known = a.typeSignature(a.blob(typeSpec, row, 0), depth+1)
	} else {
		*known = &TypeRef{From: a}
		(*known).Assembly, (*known).Name = a.named(table, row, depth)
	}
	return a.references[table][row]
}

// named is the type at a row of the definitions or of the references.
func (a *Assembly) named(table column, row, depth int) (assembly, name string) {
	if depth > maxDepth {
		a.fail("its classes nest more than %d deep", maxDepth)
	}
	if a.err != nil {
		return "", ""
	}
	name = a.string(table, row, 1)
	if space := a.string(table, row, 2); space != "" {
		name = space + "." + name
	}
	outerTable, outerRow := typeDef, 0
	if table == typeRef {
		outerTable, outerRow = a.target(typeRef, row, 0)
	} else {
		outerRow = a.outerRow(row)
	}
	switch {
	case outerTable == assemblyRef:
		assembly = a.string(assemblyRef, outerRow, 6)
	case outerTable == table && outerRow != 0:
		assembly, outer := a.named(table, outerRow, depth+1)
		a.spend(len(outer))
		return assembly, outer + "/" + name
	}
	return assembly, name
}

// className reads the class that a signature names. A composed type is not
// allowed there, which keeps a type no larger than its own signature.
func (a *Assembly) className(c *reader) *TypeRef {
	table, row := split(typeDefOrRef, c.compressed())
	if table == typeSpec {
		table = unused
	}
	return a.reference(table, row, 0)
}

// typeSignature reads one type (II.23.2.12).
func (a *Assembly) typeSignature(c *reader, depth int) *TypeRef {
	if depth > maxDepth {
		a.fail("a signature nests more than %d deep", maxDepth)
	}
	code := c.Uint(1)
	if a.spend(64); a.err != nil {
		return unreadableType
	}
	if code < len(builtIn) && builtIn[code] != nil {
		return builtIn[code]
	}
	switch code {
	case codeClass, codeValueType:
		return a.className(c)
	case codePinned, codeSentinel:
		return a.typeSignature(c, depth+1)
	}
	var t TypeRef
	switch code {
	case codeGeneric:
		c.Take(1) // class or value type
		t = *a.className(c)
		t.Arguments = a.typeSignatures(c, c.compressed(), depth+1)
	case codeRequired, codeOptional:
		modifier := a.className(c)
		t = *a.typeSignature(c, depth+1)
		t.Modifiers = append([]*TypeRef{modifier}, t.Modifiers...)
	case codeVector:
		t = TypeRef{Kind: Array, Element: a.typeSignature(c, depth+1)}
	case codeArray:
		t = TypeRef{Kind: Array, Element: a.typeSignature(c, depth+1), Rank: uint8(min(c.compressed(), maxRank))}
		for range 2 { // the sizes, then the lower bounds
			for n := c.compressed(); n > 0 && !c.Bad; n-- {
				c.compressed()
			}
		}
	case codeByReference:
		t = TypeRef{Kind: ByReference, Element: a.typeSignature(c, depth+1)}
	case codePointer:
		t = TypeRef{Kind: Pointer, Element: a.typeSignature(c, depth+1)}
	case codeTypeVar:
		t = TypeRef{Kind: TypeParameter, Index: c.compressed()}
	case codeMethodVar:
		t = TypeRef{Kind: MethodParameter, Index: c.compressed()}
	case codeFunction:
		a.methodSignature(c, depth+1)
		t.Kind = FunctionPointer
	default:
		c.Fail()
	}
	if c.Bad {
		a.fail("a signature cannot be read")
	}
	return &t
}

func (a *Assembly) typeSignatures(c *reader, n, depth int) []*TypeRef {
	if n > len(c.Rest) {
		a.fail("a signature cannot be read")
		return nil
	}
	types := make([]*TypeRef, n)
	for i := range types {
		types[i] = a.typeSignature(c, depth)
	}
	return types
}

// methodSignature reads a method's or a property's (II.23.2.1).
func (a *Assembly) methodSignature(c *reader, depth int) *Signature {
	const varargs, generic, instance = 0x05, 0x10, 0x20
	convention := c.Uint(1)
	s := &Signature{Instance: convention&instance != 0, Varargs: convention&0x0f == varargs}
	if convention&generic != 0 {
		s.Generics = c.compressed()
	}
	count := c.compressed()
	s.Returns = a.typeSignature(c, depth)
	s.Parameters = a.typeSignatures(c, count, depth)
	return s
}

// signatureAt is the method's signature in a cell. Many cells share one.
func (a *Assembly) signatureAt(table column, row, col int) *Signature {
	at := a.cell(table, row, col)
	if a.signatures[at] == nil {
		a.signatures[at] = a.methodSignature(a.blob(table, row, col), 0)
	}
	return a.signatures[at]
}

// fieldSignature reads a field's type (II.23.2.4).
func (a *Assembly) fieldSignature(c *reader) *TypeRef {
	c.Take(1)
	return a.typeSignature(c, 0)
}

// typeList reads a method's local variables, or the arguments of a generic method.
func (a *Assembly) typeList(c *reader) []*TypeRef {
	c.Take(1)
	return a.typeSignatures(c, c.compressed(), 0)
}
