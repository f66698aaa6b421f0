package compat

import (
	"fmt"
	"slices"
	"strings"

	"vtlua/host/formats/dotnet"
)

// checkBodies warns of each transpiler whose target has other code than in the older game.
func (c *checker) checkBodies(old *library) {
	for _, p := range c.patches {
		if !p.rewrites() || p.unapplied {
			continue
		}
		before := old.counterpart(p.target)
		if before == nil {
			continue
		}
		was, is := listing(before), listing(p.target)
		if was == nil || is == nil || slices.Equal(was, is) {
			continue
		}
		name := userName(p.target) // of an iterator, the method that its author wrote
		c.add(Finding{Kind: ChangedBody, Severity: Warning, Target: name, namesUser: true,
			Message: shortTarget(userName(p.method)) + " rewrites " + shortTarget(name) + ", whose code has changed",
			Advice:  fmt.Sprintf("it had %d instructions and has %d: see that the transpiler still finds its place", len(was), len(is)),
		}).usedBy(userName(p.method))
	}
}

// counterpart is another game's method in this one: that with its parameters, or else the only one of its name.
func (l *library) counterpart(m *dotnet.Method) *dotnet.Method {
	d := l.assembly(m.Owner.Assembly.Name)
	if d == nil {
		return nil
	}
	owner := d.Type(m.Owner.Name)
	if strings.Contains(m.Owner.Name, "<") {
		if i := slices.IndexFunc(d.Types(), func(t *dotnet.Type) bool { return unnumbered(t.Name) == unnumbered(m.Owner.Name) }); i >= 0 && owner == nil {
			owner = d.Types()[i]
		}
	}
	if owner == nil {
		return nil
	}
	overloads := owner.MethodsNamed(m.Name)
	for _, other := range overloads {
		if len(overloads) == 1 || typesText(other.Signature().Parameters) == typesText(m.Signature().Parameters) {
			return other
		}
	}
	return nil
}

// unnumbered drops the numbers from a name that a compiler made, such as <Start>d__12. They change when any other member is added.
func unnumbered(name string) string {
	own, generated, _ := strings.Cut(name, "<")
	return own + strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, generated)
}

// listing is a method's code with names for its tokens, which differ in every build. It is nil where the code was stripped.
func listing(m *dotnet.Method) (lines []string) {
	var ops []dotnet.Op
	for in := range m.Instructions {
		operand := fmt.Sprint(in.Operand, in.Targets())
		switch t, member := in.Type(), in.Member(); {
		case t != nil:
			operand = partNames(t)
		case member != nil && member.Field != nil:
			operand = partNames(member.Owner, member.Field) + unnumbered(member.Name)
		case member != nil:
			operand = partNames(slices.Concat([]*dotnet.TypeRef{member.Owner, member.Signature.Returns}, member.Signature.Parameters, member.Arguments)...) + unnumbered(member.Name)
		case in.Op == dotnet.Ldstr:
			operand = in.Text()
		case in.Op == dotnet.Calli:
			operand = ""
		}
		ops, lines = append(ops, in.Op), append(lines, fmt.Sprint(in.Op, " ", operand))
	}
	if slices.Equal(ops, []dotnet.Op{dotnet.Ldnull, dotnet.Throw}) {
		return nil
	}
	return lines
}

func partNames(types ...*dotnet.TypeRef) string {
	var names strings.Builder
	for _, t := range types {
		for part := range t.Parts {
			fmt.Fprint(&names, part.Kind, unnumbered(part.Name), " ")
		}
	}
	return names.String()
}
