package gametypes

import (
	"fmt"
	"slices"
	"strings"

	"vtlua/host/formats/dotnet"
)

// describe gives a type's classes: for its objects, and for the type itself.
func (d describer) describe(t *dotnet.Type) string {
	name := path(t.Name)
	var object, partial, static strings.Builder
	objectBase, staticBase := "clr.object", "vt.GameType"
	if base := t.Base(); base != nil && d.types[base.Name] != nil {
		objectBase, staticBase = objectClass(path(base.Name)), staticClass(path(base.Name))
	}
	if t.Enum() {
		fmt.Fprintf(&object, "---@alias %s %sstring\n", objectClass(name), enumNames(t))
	} else {
		// A table that stands for an object need not have every member, which only inherited ones may lack.
		members := "clr.members." + name
		fmt.Fprintf(&object, "---@class %s: %s\n", members, objectBase)
		fmt.Fprintf(&partial, "---@class (partial) %s: %s\n", objectClass(name), members)
	}
	fmt.Fprintf(&static, "---@class %s: %s\n", staticClass(name), staticBase)
	shown := func(name string, access dotnet.Access) bool {
		return identifier().MatchString(name) && (access == dotnet.Public || !isUnity(t))
	}
	field := func(isStatic bool, name, luaType string) {
		if isStatic {
			fmt.Fprintf(&static, "---@field %s %s\n", fieldName(name), luaType)
		} else if !t.Enum() {
			fmt.Fprintf(&object, "---@field %s %s\n", fieldName(name), luaType)
		}
	}
	for _, f := range t.Fields() {
		if shown(f.Name, f.Access()) {
			field(f.Static(), f.Name, d.luaType(f.Type()))
		}
	}
	var accessors []*dotnet.Method
	for _, p := range t.Properties() {
		accessors = append(accessors, p.Getter, p.Setter)
		if get := p.Getter; get != nil && len(get.Parameters()) == 0 && shown(p.Name, get.Access()) {
			field(get.Static(), p.Name, d.luaType(p.Type))
		}
	}
	var constructors strings.Builder
	for _, m := range t.Methods() {
		if operator, ok := operators[m.Name]; ok && len(m.Parameters()) == 2 {
			fmt.Fprintf(&partial, "---@operator %s(any): %s\n", operator, d.luaType(m.Signature().Returns))
		} else if m.Name == ".ctor" && shown("new", m.Access()) {
			fmt.Fprintf(&constructors, "---@overload %s\n", d.function(m))
		} else if shown(m.Name, m.Access()) && !slices.Contains(accessors, m) && !strings.HasPrefix(m.Name, "op_") {
			field(m.Static(), m.Name, d.function(m))
		}
	}
	if base := t.Base(); base != nil && base.Is("System.ValueType") {
		fmt.Fprintf(&constructors, "---@overload fun(): %s\n", objectClass(name))
	}
	return object.String() + "\n" + partial.String() + "\n" + static.String() + constructors.String() + "\n"
}

var operators = map[string]string{"op_Addition": "add", "op_Subtraction": "sub", "op_Multiply": "mul", "op_Division": "div"}

func enumNames(t *dotnet.Type) string {
	var names strings.Builder
	for _, f := range t.Fields() {
		if f.Literal() && identifier().MatchString(f.Name) {
			fmt.Fprintf(&names, "%q|", f.Name)
		}
	}
	return names.String()
}

var keywords = strings.Fields("and break do else elseif end false for function goto if in local nil not or repeat return self then true until while")

// function takes the type arguments first and no out parameter, and returns the out and ref ones after the result.
func (d describer) function(m *dotnet.Method) string {
	var parameters, results []string
	if m.Name == ".ctor" {
		results = append(results, objectClass(path(m.Owner.Name)))
	} else if !m.Static() {
		parameters = append(parameters, "self: "+objectClass(path(m.Owner.Name)))
	}
	if returns := m.Signature().Returns; !returns.Is("System.Void") {
		results = append(results, d.luaType(returns))
	}
	if m.Signature().Generics > 0 { // its types may be given or inferred
		return "fun(" + strings.Join(append(parameters, "...: any"), ", ") + "): any"
	}
	for i, p := range m.Parameters() {
		if p.Type.Kind == dotnet.ByReference {
			if results = append(results, d.luaType(p.Type)); p.Out {
				continue
			}
		}
		name := p.Name
		if !identifier().MatchString(name) {
			name = fmt.Sprint("argument", i+1)
		} else if slices.Contains(keywords, name) {
			name += "_"
		}
		if slices.ContainsFunc(p.Attributes(), func(a dotnet.Attribute) bool { return a.Type.Is("System.ParamArrayAttribute") }) {
			parameters = append(parameters, "...: any")
		} else if p.Optional {
			parameters = append(parameters, name+"?: "+d.accepted(p.Type))
		} else {
			parameters = append(parameters, name+": "+d.accepted(p.Type))
		}
	}
	return strings.TrimSuffix("fun("+strings.Join(parameters, ", ")+"): "+strings.Join(results, ", "), ": ")
}

var scalars = map[string]string{
	"Boolean": "boolean", "String": "string", "Char": "string", "Int64": "string", "UInt64": "string",
	"Single": "number", "Double": "number", "Decimal": "number",
	"Int32": "integer", "UInt32": "integer", "Int16": "integer", "UInt16": "integer", "Byte": "integer", "SByte": "integer",
}

// luaType is what a value of the type is when it comes from the game.
func (d describer) luaType(t *dotnet.TypeRef) string {
	t = t.Value()
	name, inSystem := strings.CutPrefix(t.Name, "System.")
	switch {
	case t.Kind == dotnet.Array:
		return "clr.List<" + d.luaType(t.Element) + ">"
	case t.Kind != dotnet.Named:
	case inSystem && scalars[name] != "":
		return scalars[name]
	case name == "Collections.Generic.List`1" && len(t.Arguments) == 1:
		return "clr.List<" + d.luaType(t.Arguments[0]) + ">"
	case d.types[t.Name] != nil:
		return objectClass(path(t.Name))
	}
	return "any"
}

// accepted is what a parameter of the type takes.
func (d describer) accepted(t *dotnet.TypeRef) string {
	t = t.Value()
	switch own := d.luaType(t); {
	case t.Is("System.Int64") || t.Is("System.UInt64"):
		return "string|integer"
	case own == "integer":
		return "number" // the server cannot tell whether a computed one is whole
	case strings.HasPrefix(own, "clr.List<"):
		return "any"
	case d.types[t.Name] == nil:
		return own
	case d.types[t.Name].Enum():
		return own + "|integer"
	default:
		return own + "|table|nil"
	}
}
