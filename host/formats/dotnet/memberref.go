package dotnet

// MemberRef is a field or a method as code names it, which may be defined in
// another DLL. It is shared: do not change it.
type MemberRef struct {
	Owner     *TypeRef
	Name      string
	Field     *TypeRef   // a field's type; nil for a method
	Signature *Signature // nil for a field
	Arguments []*TypeRef // of a generic method

	row int // of the references, if it is one
}

// unreadableMember stands in after an error, so that no caller meets nil.
var unreadableMember = &MemberRef{Owner: unreadableType, Field: unreadableType}

// member is the field or the method at a row of one of the four tables that name them.
func (a *Assembly) member(table column, row int) *MemberRef {
	if table != field && table != methodDef && table != memberRef && table != methodSpec || row < 1 || row > a.rows[table] {
		a.fail("it names a member by something that is none")
		return unreadableMember
	}
	if a.members[table] == nil {
		a.members[table] = make([]*MemberRef, a.rows[table]+1)
	}
	if m := a.members[table][row]; m != nil {
		return m
	}
	m := &MemberRef{}
	switch table {
	case field:
		*m = MemberRef{Owner: a.ownerOf(table, row), Name: a.string(field, row, 1), Field: a.fieldSignature(a.blob(field, row, 2))}
	case methodDef:
		*m = MemberRef{Owner: a.ownerOf(table, row), Name: a.string(methodDef, row, 3), Signature: a.signatureAt(methodDef, row, 4)}
	case methodSpec:
		*m = *a.member(a.target(methodSpec, row, 0))
		m.Arguments = a.typeList(a.blob(methodSpec, row, 1))
	default:
		const fieldMark = 0x06
		m.Owner, m.Name, m.row = a.ownerOf(table, row), a.string(memberRef, row, 1), row
		if c := a.blob(memberRef, row, 2); len(c.Rest) > 0 && c.Rest[0] == fieldMark {
			m.Field = a.fieldSignature(c)
		} else {
			m.Signature = a.signatureAt(memberRef, row, 2)
		}
	}
	a.members[table][row] = m
	return m
}

// ownerOf is the type of a field, a method or a reference to either.
func (a *Assembly) ownerOf(table column, row int) *TypeRef {
	if table == memberRef {
		switch table, row = a.target(memberRef, row, 0); table {
		case moduleRef: // a global function of another file
			return unreadableType
		case methodDef: // a call with __arglist
		default:
			return a.reference(table, row, 0)
		}
	}
	if table != field && table != methodDef || row > a.rows[table] {
		a.fail("it names a member by something that is none")
		return unreadableType
	}
	if t := a.definer(table, row); t != nil {
		return t.Ref()
	}
	return unreadableType
}

// definer is the type that declares the field or the method at a row, or nil.
func (a *Assembly) definer(table column, row int) *Type {
	if a.definitions[table] == nil {
		a.definitions[table] = make([]int32, a.rows[table]+1)
		col := map[column]int{field: 4, methodDef: 5}[table]
		for owner := 1; owner <= a.rows[typeDef]; owner++ {
			for member := range a.list(typeDef, owner, col).all {
				a.definitions[table][min(member, a.rows[table])] = int32(owner)
			}
		}
	}
	if owner := a.definitions[table][row]; owner > 0 {
		return a.typeAt(int(owner))
	}
	return nil
}
