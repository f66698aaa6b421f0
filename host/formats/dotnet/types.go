package dotnet

import "strings"

// maxDepth bounds the nesting of types and of signatures, far above what a compiler writes.
const maxDepth = 200

// Access says who may use a type or a member.
type Access int

// The kinds of access, numbered as a member's flags have them.
const (
	Private Access = iota + 1
	PrivateProtected
	Internal
	Protected
	ProtectedInternal
	Public
)

func (a Access) String() string {
	return [...]string{"private", "private", "private protected", "internal", "protected", "protected internal", "public", "private"}[a]
}

// Type is a class, struct, interface, enum or delegate that a DLL defines.
type Type struct {
	Assembly *Assembly
	Name     string // Namespace.Outer/Inner
	Outer    *Type

	row, flags int
	declared   *declared
}

// Types lists the DLL's types in the file's order, without <Module>, which holds what belongs to none.
func (a *Assembly) Types() []*Type {
	all := a.allTypes()
	return all[min(1, len(all)):]
}

// Type finds a type by its Name, or gives nil.
func (a *Assembly) Type(name string) *Type {
	// Few of a large DLL's types are asked for, so the others' names are not put together.
	if a.byName == nil {
		a.byName = newNameIndex(a.rows[typeDef], func(i int) string { return LastName(a.string(typeDef, i+1, 1)) })
	}
	for i := range a.byName.candidates(LastName(name)) {
		if t := a.typeAt(i + 1); t.Name == name {
			return t
		}
	}
	return nil
}

// LastName is a type's name without its namespace and outer types.
func LastName(name string) string {
	i := len(name)
	for i > 0 && name[i-1] != '.' && name[i-1] != '/' {
		i--
	}
	return name[i:]
}

// ForwardedTo is the assembly to which a type that is not nested has moved, or "".
func (a *Assembly) ForwardedTo(name string) string {
	if a.forwarded == nil {
		a.forwarded = newNameIndex(a.rows[exportedType], func(i int) string { return a.string(exportedType, i+1, 2) })
	}
	own := LastName(name)
	space := strings.TrimSuffix(name[:len(name)-len(own)], ".")
	for i := range a.forwarded.candidates(own) {
		if a.isString(exportedType, i+1, 2, own) && a.isString(exportedType, i+1, 3, space) {
			if table, home := a.target(exportedType, i+1, 4); table == assemblyRef && home >= 1 && home <= len(a.References) {
				return a.References[home-1]
			}
		}
	}
	return ""
}

// allTypes has the type of row n at n-1.
func (a *Assembly) allTypes() []*Type {
	for ; a.typesMade < a.rows[typeDef]; a.typesMade++ {
		a.typeAt(a.typesMade + 1)
	}
	return a.types
}

func (a *Assembly) typeAt(row int) *Type {
	if a.types == nil {
		a.types = make([]*Type, a.rows[typeDef])
	}
	if a.types[row-1] == nil {
		t := &Type{Assembly: a, row: row, flags: a.cell(typeDef, row, 0)}
		_, t.Name = a.named(typeDef, row, 0)
		// After an error the chain of outer types may be a loop.
		if outer := a.outerRow(row); outer > 0 && outer <= len(a.types) && a.err == nil {
			t.Outer = a.typeAt(outer)
		}
		a.types[row-1] = t
	}
	return a.types[row-1]
}

func (a *Assembly) outerRow(row int) int {
	if a.outers == nil {
		a.outers = make(map[int]int, a.rows[nestedClass])
		for r := 1; r <= a.rows[nestedClass]; r++ {
			a.outers[a.cell(nestedClass, r, 0)] = a.cell(nestedClass, r, 1)
		}
	}
	return a.outers[row]
}

// Abstract is true of interfaces and static classes too.
func (t *Type) Abstract() bool { return t.flags&0x80 != 0 }

// Sealed is true of structs and static classes too.
func (t *Type) Sealed() bool { return t.flags&0x100 != 0 }

// Interface reports whether t is one.
func (t *Type) Interface() bool { return t.flags&0x20 != 0 }

// Enum reports whether t is one. Its values are its Fields that are Literal.
func (t *Type) Enum() bool { base := t.Base(); return base != nil && base.Is("System.Enum") }

// Access is the type's own, whatever that of its outer type.
func (t *Type) Access() Access {
	return [...]Access{Internal, Public, Public, Private, Protected, Internal, PrivateProtected, ProtectedInternal}[t.flags&7]
}

// Ref names t.
func (t *Type) Ref() *TypeRef { return t.Assembly.reference(typeDef, t.row, 0) }

// Base is nil for an interface and for System.Object.
func (t *Type) Base() *TypeRef {
	table, row := t.Assembly.target(typeDef, t.row, 3)
	if row == 0 {
		return nil
	}
	return t.Assembly.reference(table, row, 0)
}

// Interfaces are those that the type itself lists.
func (t *Type) Interfaces() (interfaces []*TypeRef) {
	a := t.Assembly
	for _, r := range a.ownedBy(interfaceImpl, 0, typeDef, t.row) {
		table, row := a.target(interfaceImpl, r.row(), 1)
		interfaces = append(interfaces, a.reference(table, row, 0))
	}
	return interfaces
}

// Overrides names the methods that the type implements explicitly, as `void IDisposable.Dispose()` does.
func (t *Type) Overrides() (methods []*MemberRef) {
	a := t.Assembly
	for _, r := range a.ownedBy(methodImpl, 0, typeDef, t.row) {
		if m := a.member(a.target(methodImpl, r.row(), 2)); m.Signature != nil {
			methods = append(methods, m)
		}
	}
	return methods
}

// TypeParameters names a generic type's parameters.
func (t *Type) TypeParameters() []string { return t.Assembly.typeParameters(typeDef, t.row) }

func (a *Assembly) typeParameters(table column, row int) (names []string) {
	for _, r := range a.ownedBy(genericParam, 2, table, row) {
		names = append(names, a.string(genericParam, r.row(), 3))
	}
	return names
}

// Attributes are the custom attributes on the type itself.
func (t *Type) Attributes() []Attribute { return t.Assembly.attributesOf(typeDef, t.row) }
