package compat

import (
	"fmt"
	"strconv"
	"strings"

	"vtlua/host/formats/dotnet"
)

var keywords = map[string]string{
	"System.Void": "void", "System.Boolean": "bool", "System.Char": "char", "System.SByte": "sbyte", "System.Byte": "byte",
	"System.Int16": "short", "System.UInt16": "ushort", "System.Int32": "int", "System.UInt32": "uint", "System.Int64": "long",
	"System.UInt64": "ulong", "System.Single": "float", "System.Double": "double", "System.String": "string", "System.Object": "object",
}

// target is a member's name in a finding's Target and UsedBy.
func target(class, member string) string { return class + "::" + member }

// shortName is Namespace.Outer/Inner`1 as Outer.Inner.
func shortName(name string) string {
	parts := strings.Split(name, "/")
	parts[0] = dotnet.LastName(parts[0])
	for i := range parts {
		parts[i], _, _ = strings.Cut(parts[i], "`")
	}
	return strings.Join(parts, ".")
}

// shortTarget is a Target as C# names it.
func shortTarget(target string) string {
	class, member, isMember := strings.Cut(target, "::")
	switch {
	case !isMember:
		return shortName(class)
	case member == ".ctor":
		return "new " + shortName(class)
	case member == ".cctor":
		return "static " + shortName(class)
	}
	return shortName(class) + "." + member
}

// userName is the method as its author wrote it. A compiler moves a lambda or
// an iterator into a method or a class named <Written>b__0 or <Written>d__1.
func userName(m *dotnet.Method) string {
	class, name := m.Owner, m.Name
	for ; class.Outer != nil && strings.HasPrefix(class.Name[len(class.Outer.Name):], "/<"); class = class.Outer {
		if own := class.Name[len(class.Outer.Name)+1:]; !strings.HasPrefix(own, "<>") {
			name = own
		}
	}
	if written, _, generated := strings.Cut(strings.TrimLeft(name, "<"), ">"); generated && name[0] == '<' && written != "" {
		name = written
	}
	return target(class.Name, name)
}

// classUser is userName for what a class itself uses.
func classUser(t *dotnet.Type) string {
	for t.Outer != nil && strings.HasPrefix(t.Name[len(t.Outer.Name):], "/<") {
		t = t.Outer
	}
	return t.Name
}

// typeText is a type as C# writes it, without namespaces.
func typeText(t *dotnet.TypeRef) string {
	switch t.Kind {
	case dotnet.Array:
		return typeText(t.Element) + "[" + strings.Repeat(",", max(0, int(t.Rank)-1)) + "]"
	case dotnet.ByReference:
		if len(t.Modifiers) > 0 {
			return "in " + typeText(t.Element)
		}
		return "ref " + typeText(t.Element)
	case dotnet.Pointer:
		return typeText(t.Element) + "*"
	case dotnet.TypeParameter, dotnet.MethodParameter:
		return "T" + strings.TrimPrefix(strconv.Itoa(t.Index), "0")
	case dotnet.FunctionPointer:
		return "delegate*"
	}
	if keyword := keywords[t.Name]; keyword != "" {
		return keyword
	}
	if len(t.Arguments) > 0 {
		return shortName(t.Name) + "<" + typesText(t.Arguments) + ">"
	}
	return shortName(t.Name)
}

func typesText(types []*dotnet.TypeRef) string {
	texts := make([]string, len(types))
	for i, t := range types {
		texts[i] = typeText(t)
	}
	return strings.Join(texts, ", ")
}

// referenceText is a member as a mod names it: Hearth.Fuel(int).
func referenceText(m *dotnet.MemberRef) string {
	text := shortTarget(target(m.Owner.Name, m.Name))
	if m.Signature != nil {
		text += "(" + typesText(m.Signature.Parameters) + ")"
	}
	return text
}

// methodText is a method as the game declares it: Hearth.Fuel(int, bool quiet = false).
// Only the parameters from the given one on are named.
func methodText(m *dotnet.Method, namedFrom int) string {
	var parameters []string
	for i, p := range m.Parameters() {
		text := typeText(p.Type)
		if p.Out && p.Type.Kind == dotnet.ByReference {
			text = "out " + typeText(p.Type.Element)
		}
		if i >= namedFrom {
			if text = strings.TrimSpace(text + " " + p.Name); p.Optional {
				text += " = " + valueText(p.Default())
			}
		}
		parameters = append(parameters, text)
	}
	name := shortTarget(target(m.Owner.Name, m.Name))
	if generics := m.TypeParameters(); generics != nil {
		name += "<" + strings.Join(generics, ", ") + ">"
	}
	return name + "(" + strings.Join(parameters, ", ") + ")"
}

func valueText(value any) string {
	switch value := value.(type) {
	case nil:
		return "default"
	case string:
		return strconv.Quote(value)
	case float64:
		return strconv.FormatFloat(value, 'g', -1, 32)
	}
	return fmt.Sprint(value)
}

// fieldText is a field as the game declares it: const long Hearth.Anyone.
func fieldText(f *dotnet.Field) string {
	text := typeText(f.Type()) + " " + shortName(f.Owner.Name) + "." + f.Name
	if len(f.Type().Modifiers) > 0 {
		text = "volatile " + text
	}
	switch {
	case f.Literal():
		return "const " + text
	case f.Static():
		return "static " + text
	}
	return text
}

func propertyText(owner *dotnet.Type, p *dotnet.Property) string {
	accessors := ""
	if p.Getter != nil {
		accessors += "get; "
	}
	if p.Setter != nil {
		accessors += "set; "
	}
	return typeText(p.Type) + " " + shortName(owner.Name) + "." + p.Name + " { " + accessors + "}"
}
