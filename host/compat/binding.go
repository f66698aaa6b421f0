package compat

import "vtlua/host/formats/dotnet"

// binding is what became of a reference to a field or a method.
type binding struct {
	owner    *dotnet.Type
	field    *dotnet.Field
	method   *dotnet.Method
	gone     bool   // its class is there, without it
	absent   string // the assembly without which that cannot be told
	findings []*Finding
}

// lookUp finds a member as Mono does: by name and whole signature, in its class or a base class.
func (c *checker) lookUp(m *dotnet.MemberRef) (b binding) {
	if m.Owner.Assembly == "" || isHooks(m.Owner.Assembly) {
		return b
	}
	owner := c.resolve(m.Owner)
	if b = (binding{owner: owner.Type, absent: owner.absent}); b.owner == nil {
		return b
	}
	if m.Field != nil {
		b.field = c.findField(b.owner, m)
	} else {
		b.method = c.findMethod(b.owner, m)
	}
	if b.field == nil && b.method == nil {
		line := c.lineage(b.owner)
		if b.gone = m.Name == ".ctor" || !line.mayHaveMoved(m.Name); !b.gone {
			b.absent = line.absent
		}
	}
	return b
}

// dependsOnUse reports whether the member can fail by who uses it, or with which instruction.
func (b *binding) dependsOnUse(checksAccess bool) bool {
	switch {
	case b.field != nil:
		return b.field.Literal() || checksAccess && b.field.Access() != dotnet.Public
	case b.method == nil:
		return false
	}
	hidden := b.method.Access() != dotnet.Public
	for t := b.method.Owner; t != nil; t = t.Outer {
		hidden = hidden || t.Access() != dotnet.Public
	}
	return checksAccess && hidden || b.method.Name == ".ctor" && b.method.Owner.Abstract()
}

func (l *library) findField(owner *dotnet.Type, m *dotnet.MemberRef) *dotnet.Field {
	for _, class := range l.lineage(owner).classes {
		for _, f := range class.FieldsNamed(m.Name) {
			// Unlike a method's, a field's type is compared without the base class's type arguments.
			if l.same(f.Type(), m.Field) {
				return f
			}
		}
	}
	return nil
}

func (l *library) findMethod(owner *dotnet.Type, m *dotnet.MemberRef) *dotnet.Method {
	for _, class := range l.searched(owner, m.Name) {
		for _, method := range class.MethodsNamed(m.Name) {
			if l.sameSignature(signed{method.Signature(), class.arguments}, signed{Signature: m.Signature}) {
				return method
			}
		}
	}
	return nil
}
