package dotnet

import (
	"slices"
	"sort"
)

// maxDepth bounds the nesting of types and of signatures, far above what a compiler writes.
const maxDepth = 200

// token is a row of a table.
type token struct {
	table column
	row   int
}

// Type is a class, struct, interface, enum or delegate that a DLL defines.
type Type struct {
	Assembly *Assembly
	Name     string // Namespace.Outer/Inner
	Outer    *Type

	row, flags int
	fields     []*Field
}

// Types lists the DLL's types in the file's order, without <Module>, which holds what belongs to none.
func (a *Assembly) Types() []*Type {
	all := a.allTypes()
	return all[min(1, len(all)):]
}

// allTypes has the type of row n at n-1.
func (a *Assembly) allTypes() []*Type {
	if a.types != nil {
		return a.types
	}
	types := make([]Type, a.rows[typeDef])
	a.types = make([]*Type, len(types))
	for i := range types {
		row := i + 1
		types[i] = Type{Assembly: a, Name: a.named(typeDef, row, 0).Name, row: row, flags: a.cell(typeDef, row, 0)}
		if outer := a.outerRow(row); outer > 0 && outer <= len(types) && a.err == nil {
			types[i].Outer = &types[outer-1]
		}
		a.types[i] = &types[i]
	}
	return a.types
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

// Base is nil for an interface and for System.Object.
func (t *Type) Base() *TypeRef {
	table, row := t.Assembly.target(typeDef, t.row, 3)
	if row == 0 {
		return nil
	}
	return t.Assembly.reference(table, row, 0)
}

// Attributes are the custom attributes on the type itself.
func (t *Type) Attributes() []Attribute { return t.Assembly.attributesOf(typeDef, t.row) }

// Field is a field or a constant of a type.
type Field struct {
	Owner *Type
	Name  string

	row int
}

// Fields lists the fields that the type itself declares.
func (t *Type) Fields() []*Field {
	if t.fields == nil {
		t.fields = []*Field{}
		for _, row := range t.Assembly.list(typeDef, t.row, 4) {
			t.fields = append(t.fields, &Field{Owner: t, Name: t.Assembly.string(field, row, 1), row: row})
		}
	}
	return t.fields
}

// Constant is the value of a constant, in the forms of Attribute.Arguments, or nil.
func (f *Field) Constant() any { return f.Owner.Assembly.constantOf(field, f.row) }

// list gives the rows that a row owns: from the one in its column up to the one in the next row's.
func (m *metadata) list(table column, row, col int) []int {
	members := schema[table][col]
	// Obfuscators write a table of pointers, which comes just before the members' own.
	pointers, count := members-1, m.rows[members]
	if m.rows[pointers] > 0 {
		count = m.rows[pointers]
	}
	first, end := max(1, m.cell(table, row, col)), count+1
	if row < m.rows[table] {
		end = min(end, m.cell(table, row+1, col))
	}
	if m.spend(64 * max(0, end-first)); m.err != nil || first >= end {
		return nil
	}
	rows := make([]int, end-first)
	for i := range rows {
		if rows[i] = first + i; m.rows[pointers] > 0 {
			rows[i] = m.cell(pointers, first+i, 0)
		}
	}
	return rows
}

// ownedRows is a table's rows in the order of the column that names their owner.
// The format asks for that order in the file, but not every tool keeps it.
type ownedRows []int32

// ownedBy gives the rows of table whose column col points at owner.
func (m *metadata) ownedBy(index *ownedRows, table column, col int, owner token) []int32 {
	key := func(row int32) int { return m.cell(table, int(row), col) }
	if *index == nil {
		rows, sorted := make(ownedRows, m.rows[table]), true
		for i, last := 0, 0; i < len(rows); i++ {
			rows[i] = int32(i + 1)
			next := key(rows[i])
			sorted, last = sorted && last <= next, next
		}
		if !sorted {
			slices.SortStableFunc(rows, func(a, b int32) int { return key(a) - key(b) })
		}
		*index = rows
	}
	rows, want := *index, owner.row
	if kind := schema[table][col]; kind > unused {
		want = want<<tagBits(kind) | slices.Index(coded[kind], owner.table)
	}
	first := sort.Search(len(rows), func(i int) bool { return key(rows[i]) >= want })
	end := first
	for end < len(rows) && key(rows[end]) == want {
		end++
	}
	return rows[first:end]
}
