package dotnet

import "slices"

// TypeRefs lists the types of other DLLs that this one names, outside its attributes' arguments.
func (a *Assembly) TypeRefs() (types []*TypeRef) {
	for row := 1; row <= a.rows[typeRef]; row++ {
		if t := a.reference(typeRef, row, 0); t.Assembly != "" {
			types = append(types, t)
		}
	}
	return types
}

// MemberRefs lists the fields and methods of other DLLs that this one names.
// A generic method is there once, without Arguments. The list is shared: do not change it.
func (a *Assembly) MemberRefs() []*MemberRef {
	if a.foreign == nil {
		a.foreign = make([]*MemberRef, 0, a.rows[memberRef])
		for row := 1; row <= a.rows[memberRef]; row++ {
			if a.ownedElsewhere(row) {
				a.foreign = append(a.foreign, a.member(memberRef, row))
			}
		}
	}
	return a.foreign
}

// ownedElsewhere looks at a generic class alone, without its arguments: most of those are the DLL's own.
func (a *Assembly) ownedElsewhere(member int) bool {
	switch table, row := a.target(memberRef, member, 0); table {
	case typeRef:
		return a.reference(table, row, 0).Assembly != ""
	case typeSpec:
		c := a.blob(typeSpec, row, 0)
		return c.Uint(1) == codeGeneric && c.Take(1) != nil && a.className(c).Assembly != ""
	}
	return false
}

// users has a linked list for each row of the references, of the methods whose code names it.
type users struct {
	last   []int32 // each list's entry in uses; 0 for none
	uses   []use
	static []bool
}

type use struct{ method, before int32 }

// IndexCode reads all of the DLL's code, which shows any damage in it. Otherwise the first call of Users does.
func (a *Assembly) IndexCode() {
	if a.users != nil {
		return
	}
	u := &users{last: make([]int32, a.rows[memberRef]+1), uses: make([]use, 1, 4*a.rows[memberRef]+1)}
	a.users, u.static = u, make([]bool, len(u.last))
	for method := 1; method <= a.rows[methodDef] && a.err == nil; method++ {
		for in := (Instruction{il: a.body(method).il}); in.end < len(in.il); {
			if !in.skipToToken() {
				a.failCode()
				return
			}
			table, row := in.token()
			if table == methodSpec {
				table, row = a.target(methodSpec, row, 0)
			}
			if table != memberRef || row >= len(u.last) {
				continue
			}
			if u.static[row] = u.static[row] || in.Op.NeedsStaticField(); int(u.uses[u.last[row]].method) != method {
				u.uses = append(u.uses, use{int32(method), u.last[row]})
				u.last[row] = int32(len(u.uses) - 1)
			}
		}
	}
}

// Users lists the methods whose code names any of these MemberRefs, in the file's order.
func (a *Assembly) Users(members ...*MemberRef) []*Method {
	a.IndexCode()
	var rows []int
	for _, m := range members {
		for at := a.users.last[m.row]; at != 0; at = a.users.uses[at].before {
			rows = append(rows, int(a.users.uses[at].method))
		}
	}
	return a.methodsAt(rows)
}

// MethodsWith lists the methods that have one of the names, or an attribute
// from another DLL's namespace. It spares decoding all the others.
func (a *Assembly) MethodsWith(namespace string, names ...string) []*Method {
	rows := a.marked(methodDef, namespace)
	for row := 1; row <= a.rows[methodDef]; row++ {
		if slices.Contains(names, a.string(methodDef, row, 3)) {
			rows = append(rows, row)
		}
	}
	return a.methodsAt(rows)
}

// TypesWith lists the types that have an attribute from another DLL's namespace.
func (a *Assembly) TypesWith(namespace string) (types []*Type) {
	for _, row := range a.marked(typeDef, namespace) {
		types = append(types, a.typeAt(row))
	}
	return types
}

// marked gives the rows of a table that have such an attribute, in order.
func (a *Assembly) marked(table column, namespace string) (rows []int) {
	for row := 1; row <= a.rows[customAttribute]; row++ {
		ownerTable, owner := a.target(customAttribute, row, 0)
		if ownerTable != table || owner < 1 || owner > a.rows[table] {
			continue
		}
		if constructorTable, constructor := a.target(customAttribute, row, 1); constructorTable == memberRef {
			if classTable, class := a.target(memberRef, constructor, 0); classTable == typeRef && a.string(typeRef, class, 2) == namespace {
				rows = append(rows, owner)
			}
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

func (a *Assembly) methodsAt(rows []int) (methods []*Method) {
	slices.Sort(rows)
	for _, row := range slices.Compact(rows) {
		if m := a.methodAt(row); m != nil {
			methods = append(methods, m)
		}
	}
	return methods
}

// UsesAsStatic reports whether the code takes one of its MemberRefs for a static field, which the reference itself does not say.
func (a *Assembly) UsesAsStatic(m *MemberRef) bool {
	a.IndexCode()
	return a.users.static[m.row]
}

func (a *Assembly) methodAt(row int) *Method {
	t := a.definer(methodDef, row)
	if t == nil {
		return nil
	}
	l := t.methods()
	// A type's methods are consecutive rows, unless an obfuscator has shuffled them.
	if i := row - l.rows.first; i >= 0 && i < l.rows.count && l.rows.at(i) == row {
		return l.at(i, t.readMethod)
	}
	a.spend(l.rows.count)
	for i := range l.rows.count {
		if l.rows.at(i) == row {
			return l.at(i, t.readMethod)
		}
	}
	return nil
}
