package compat

import (
	"slices"

	"vtlua/host/formats/dotnet"
)

// checkReferences binds every type and member of other assemblies that the mod
// names. Only for those that need it does it then read the code that uses them.
func (c *checker) checkReferences() {
	checksAccess := !c.mod.SkipsVerification()
	for _, t := range c.mod.TypeRefs() {
		if !isHooks(t.Assembly) {
			found := c.resolve(t)
			c.skip(found.absent)
			c.typeIsGone = c.typeIsGone || found.gone
		}
	}
	var suspects []*dotnet.MemberRef
	for _, m := range c.mod.MemberRefs() {
		b := c.lookUp(m)
		c.skip(b.absent)
		if b.gone || isHooks(m.Owner.Assembly) || b.dependsOnUse(checksAccess) || b.field != nil && !b.field.Static() && c.mod.UsesAsStatic(m) {
			suspects = append(suspects, m)
		}
	}
	if !c.typeIsGone {
		for _, m := range c.mod.Users(suspects...) {
			c.checkMethod(m, checksAccess)
		}
		return
	}
	for _, t := range c.mod.Types() {
		used := t.Interfaces()
		if t.Base() != nil {
			used = append(used, t.Base())
		}
		for _, f := range t.Fields() {
			used = append(used, f.Type())
		}
		for _, other := range used {
			for _, f := range c.missingTypes(other) {
				f.usedBy(classUser(t))
			}
		}
		for _, m := range t.Methods() {
			c.checkMethod(m, checksAccess)
		}
	}
}

func (c *checker) checkMethod(m *dotnet.Method, checksAccess bool) {
	uses := func(findings ...*Finding) {
		for _, f := range findings {
			if f != nil {
				f.usedBy(userName(m))
			}
		}
	}
	if c.typeIsGone {
		for _, t := range slices.Concat([]*dotnet.TypeRef{m.Signature().Returns}, m.Signature().Parameters, m.Locals(), m.Caught()) {
			uses(c.missingTypes(t)...)
		}
	}
	for in := range m.Instructions {
		if !in.Foreign() {
			continue
		}
		if t := in.Type(); t != nil {
			uses(c.missingTypes(t)...)
		} else if member := in.Member(); member != nil {
			b := c.bind(member)
			uses(b.findings...)
			uses(c.misused(in.Op, member, b))
			if checksAccess && in.Op != dotnet.Ldtoken {
				uses(c.inaccessible(m.Owner, member, b))
			}
			if isHooks(member.Owner.Assembly) {
				uses(c.checkHook(m, member))
			}
		}
	}
}

// missingTypes has a finding for each part of t that is gone.
func (c *checker) missingTypes(t *dotnet.TypeRef) []*Finding {
	if !c.typeIsGone || t.BuiltIn || t.Kind == dotnet.Named && t.Assembly == "" && t.Arguments == nil {
		return nil
	}
	findings, known := c.types[t]
	if known {
		return findings
	}
	for part := range t.Parts {
		if part.Assembly == "" || isHooks(part.Assembly) {
			continue
		}
		if c.resolve(part).gone {
			findings = append(findings, c.add(c.goneType(part)))
		}
	}
	c.types[t] = findings
	return findings
}

func (c *checker) goneType(t *dotnet.TypeRef) Finding {
	name := dotnet.LastName(t.Name)
	f := Finding{Kind: MissingType, Severity: Error, Target: t.Name, Message: "the type " + shortName(t.Name) + " is gone from " + t.Assembly,
		logged: [][]string{{"TypeLoadException", name}, {"Could not resolve type", name}, {"Could not load type", name}}}
	c.offerType(&f, t)
	return f
}

// bind is lookUp with the findings, for a member that the mod does use.
func (c *checker) bind(m *dotnet.MemberRef) *binding {
	if b := c.members[m]; b != nil {
		return b
	}
	b := c.lookUp(m)
	c.members[m] = &b
	if c.typeIsGone {
		types := append([]*dotnet.TypeRef{m.Owner}, m.Arguments...)
		if m.Field != nil {
			types = append(types, m.Field)
		} else {
			types = append(append(types, m.Signature.Returns), m.Signature.Parameters...)
		}
		for _, t := range types {
			b.findings = append(b.findings, c.missingTypes(t)...)
		}
	}
	if b.gone {
		b.findings = append(b.findings, c.add(c.goneMember(b.owner, m)))
	}
	return &b
}

func (c *checker) goneMember(owner *dotnet.Type, m *dotnet.MemberRef) Finding {
	name := dotnet.LastName(owner.Name) + "." + m.Name
	f := Finding{Kind: MissingMethod, Severity: Error, Target: target(m.Owner.Name, m.Name), Message: referenceText(m) + " is gone",
		logged: [][]string{{"MissingMethodException", name}, {"Method not found", name}}}
	if m.Signature != nil {
		c.offerMethod(&f, owner, m)
		return f
	}
	f.Kind, f.logged = MissingField, [][]string{{"MissingFieldException", name}, {"Field not found", name}}
	if owner.FieldsNamed(m.Name) != nil {
		f.Message = typeText(m.Field) + " " + f.Message
	}
	ending := ""
	if slices.ContainsFunc(owner.Properties(), func(p *dotnet.Property) bool {
		return p.Name == m.Name && p.Getter != nil && p.Setter != nil && c.same(p.Type, m.Field)
	}) {
		ending = rebuild
	}
	c.offer(&f, owner, c.similar(owner, m.Name), ending)
	return f
}

// misused is the finding for a member that binds, but not with this instruction.
func (c *checker) misused(op dotnet.Op, m *dotnet.MemberRef, b *binding) *Finding {
	switch {
	case b.field != nil && op.NeedsStaticField() && (b.field.Literal() || !b.field.Static()):
		f, ending := c.goneMember(b.field.Owner, m), ""
		if f.Message = referenceText(m) + " is now a constant"; !b.field.Literal() {
			f.Severity, f.Message = Warning, referenceText(m)+" is no longer static, which Mono does not notice"
		} else if op == dotnet.Ldsfld {
			ending = rebuild
		}
		c.offer(&f, b.field.Owner, []string{fieldText(b.field)}, ending)
		return c.add(f)
	case b.method != nil && op == dotnet.Newobj && b.method.Owner.Abstract():
		return c.add(Finding{Kind: MissingMethod, Severity: Error, Target: target(m.Owner.Name, m.Name),
			Message: shortName(m.Owner.Name) + " is now abstract, and cannot be created",
			logged:  [][]string{{"Cannot create an abstract class", dotnet.LastName(m.Owner.Name)}}})
	}
	return nil
}
