package compat

import (
	"slices"

	"vtlua/host/formats/dotnet"
)

// same compares types as Mono does in a signature. Those that are not at hand are compared by name.
func (l *library) same(a, b *dotnet.TypeRef) bool {
	return l.sameTypes(a.Modifiers, b.Modifiers) && l.sameValue(a, b)
}

// sameValue is same without modreq and modopt, which reflection does not see.
func (l *library) sameValue(a, b *dotnet.TypeRef) bool {
	switch {
	case a == b:
		return true
	case a.Kind != b.Kind || a.Name != b.Name || a.Rank != b.Rank || a.Index != b.Index:
		return false
	case a.Element != nil:
		return l.same(a.Element, b.Element)
	case a.Kind == dotnet.Named && homeOf(a) != homeOf(b):
		if first, second := l.resolve(a).Type, l.resolve(b).Type; first != nil && second != nil && first != second {
			return false
		}
	}
	return l.sameTypes(a.Arguments, b.Arguments)
}

func (l *library) sameTypes(a, b []*dotnet.TypeRef) bool { return slices.EqualFunc(a, b, l.same) }

// signed is a method's signature in a class that has these type arguments.
type signed struct {
	*dotnet.Signature
	arguments []*dotnet.TypeRef
}

func (l *library) sameSignature(a, b signed) bool {
	same := func(x, y *dotnet.TypeRef) bool { return l.same(x.With(a.arguments), y.With(b.arguments)) }
	if a.Varargs && b.Varargs { // a call's signature has the further arguments too
		return true
	}
	return a.Instance == b.Instance && a.Generics == b.Generics && slices.EqualFunc(a.Parameters, b.Parameters, same) && same(a.Returns, b.Returns)
}

// mayAssign is false only if Type.IsAssignableFrom surely is.
func (l *library) mayAssign(to, from *dotnet.TypeRef) bool {
	isOpen := func(t *dotnet.TypeRef) bool {
		return t.Kind == dotnet.TypeParameter || t.Kind == dotnet.MethodParameter || t.Kind == dotnet.Named && t.Name == ""
	}
	switch {
	case l.sameValue(to, from) || to.Is("System.Object") || isOpen(to) || isOpen(from):
		return true
	case to.Element != nil:
		return to.Kind == from.Kind && l.mayAssign(to.Element, from.Element)
	case from.Kind == dotnet.Array:
		return to.Is("System.Array") || !to.BuiltIn && isPlatform(homeOf(to)) && l.mayBeInterface(to)
	case from.Kind != dotnet.Named || to.BuiltIn || isBuiltIn(to):
		return false
	}
	source := l.resolve(from).Type
	if source == nil {
		return isPlatform(homeOf(to)) || !isPlatform(homeOf(from))
	}
	line := l.lineage(source)
	interfaces, complete := l.interfaces(line.classes)
	// Type arguments are not compared, because variance lets them differ.
	if slices.ContainsFunc(slices.Concat(line.classes, interfaces), func(a ancestor) bool { return a.Name == to.Name }) {
		return source.Name != to.Name || source.Interface() || !source.Sealed() || source.Base() != nil && source.Base().Is("System.MulticastDelegate")
	}
	if b := line.beyond; b != nil && !b.Is("System.Object") && (isPlatform(homeOf(to)) || !isPlatform(homeOf(b))) {
		return true
	}
	return !complete && l.mayBeInterface(to)
}

func (l *library) mayBeInterface(t *dotnet.TypeRef) bool {
	found := l.resolve(t).Type
	return found == nil || found.Interface()
}

// isBuiltIn is true of int, string and the like also where typeof names them, which is by their class.
func isBuiltIn(t *dotnet.TypeRef) bool { return t.Kind == dotnet.Named && keywords[t.Name] != "" }

// widenings has the types to which reflection converts each number.
var widenings = map[string][]string{
	"char":   {"ushort", "uint", "int", "ulong", "long", "float", "double"},
	"byte":   {"char", "ushort", "short", "uint", "int", "ulong", "long", "float", "double"},
	"sbyte":  {"short", "int", "long", "float", "double"},
	"short":  {"int", "long", "float", "double"},
	"ushort": {"uint", "int", "ulong", "long", "float", "double"},
	"int":    {"long", "float", "double"},
	"uint":   {"ulong", "long", "float", "double"},
	"long":   {"float", "double"},
	"ulong":  {"float", "double"},
	"float":  {"double"},
}

// mayPass reports whether reflection's binder may take an argument's type for a parameter.
func (l *library) mayPass(parameter, argument *dotnet.TypeRef) bool {
	if isBuiltIn(parameter) && isBuiltIn(argument) && slices.Contains(widenings[keywords[argument.Name]], keywords[parameter.Name]) {
		return true
	}
	return l.mayAssign(parameter, argument) || isBuiltIn(parameter) && !parameter.Is("System.String") && l.mayBeEnum(argument)
}

func (l *library) mayBeEnum(t *dotnet.TypeRef) bool {
	if t.Kind != dotnet.Named || isBuiltIn(t) {
		return false
	}
	found := l.resolve(t).Type
	return found == nil || found.Enum()
}

// unrelated reports whether a value of one type surely makes no sense as the other.
func (l *library) unrelated(a, b *dotnet.TypeRef) bool {
	if a, b = a.Value(), b.Value(); l.sameValue(a, b) {
		return false
	}
	if isBuiltIn(a) && l.mayBeEnum(b) || isBuiltIn(b) && l.mayBeEnum(a) || l.mayBeInterface(a) && !isBuiltIn(a) && !isBuiltIn(b) {
		return false
	}
	return !l.mayAssign(a, b) && !l.mayAssign(b, a)
}
