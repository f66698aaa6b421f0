package dotnet

import (
	"cmp"
	"slices"
	"strings"
)

// Kind is the form of a TypeRef.
type Kind uint8

// The forms of a type.
const (
	Named           Kind = iota // a class, a struct or a built-in type; with Arguments, a generic one
	Array                       // of Element
	ByReference                 // ref, out or in Element
	Pointer                     // to Element
	TypeParameter               // the declaring type's, at Index
	MethodParameter             // a generic method's, at Index
	FunctionPointer
)

// TypeRef is a type as a DLL names it, which may be defined in another. It is shared: do not change it.
type TypeRef struct {
	From      *Assembly // the DLL that names it; nil for a built-in type
	Assembly  string    // empty for a type of the same DLL, and for a built-in one
	Name      string    // Namespace.Outer/Inner, and for a generic type its `1
	Arguments []*TypeRef
	Element   *TypeRef
	Modifiers []*TypeRef // modreq and modopt, which `in` and `volatile` leave
	Index     int
	Rank      uint8 // of an array; 0 for the usual T[]
	Kind      Kind
	BuiltIn   bool // int, string, object and the others that signatures name by a code

	code uint8 // a built-in type's
}

// Signature is what a method takes and returns.
type Signature struct {
	Instance   bool
	Varargs    bool // C-style, with __arglist
	Generics   int  // the number of the method's own type parameters
	Returns    *TypeRef
	Parameters []*TypeRef
}

// maxTypeParts bounds a type that is built from others, which could double at each base class.
const maxTypeParts = 1000

// With puts arguments in the place of a generic type's parameters.
func (t *TypeRef) With(arguments []*TypeRef) *TypeRef {
	if len(arguments) == 0 {
		return t
	}
	filled, parts := t.fill(arguments), 0
	for range filled.Parts {
		if parts++; parts > maxTypeParts {
			return unreadableType
		}
	}
	return filled
}

func (t *TypeRef) fill(arguments []*TypeRef) *TypeRef {
	if t.Element == nil && t.Arguments == nil && t.Kind != TypeParameter {
		return t
	}
	filled := *t
	switch {
	case t.Element != nil:
		filled.Element = t.Element.fill(arguments)
	case t.Kind != TypeParameter:
		filled.Arguments = make([]*TypeRef, len(t.Arguments))
		for i, argument := range t.Arguments {
			filled.Arguments[i] = argument.fill(arguments)
		}
	case t.Index < len(arguments):
		filled = *arguments[t.Index]
		filled.Modifiers = t.Modifiers
	}
	return &filled
}

// Parts yields t and every type inside it.
func (t *TypeRef) Parts(yield func(*TypeRef) bool) { t.walk(yield) }

func (t *TypeRef) walk(yield func(*TypeRef) bool) bool {
	if !yield(t) || t.Element != nil && !t.Element.walk(yield) {
		return false
	}
	return !slices.ContainsFunc(t.Arguments, func(argument *TypeRef) bool { return !argument.walk(yield) })
}

// Is reports whether t is the named type, such as System.Int32.
func (t *TypeRef) Is(name string) bool { return t.Kind == Named && t.Name == name }

// Value is t without its ref, out or in.
func (t *TypeRef) Value() *TypeRef {
	if t.Kind == ByReference {
		return t.Element
	}
	return t
}

// ParseTypeName reads a name as Type.GetType takes it and as an attribute stores
// it: "List`1[[Outer+Inner, game]][], mscorlib". It gives nil for what is none.
// A name without an assembly means a's own type, or else one of mscorlib.
func (a *Assembly) ParseTypeName(text string) *TypeRef {
	t, rest := a.typeName(text, true, 0)
	if rest != "" {
		return nil
	}
	return t
}

func (a *Assembly) typeName(text string, qualified bool, depth int) (t *TypeRef, rest string) {
	name, rest := cutBefore(text, ",[]&*")
	if name == "" || depth > maxDepth {
		return nil, rest
	}
	named := &TypeRef{From: a, Name: strings.ReplaceAll(strings.TrimSpace(name), "+", "/")}
	if len(rest) > 1 && rest[0] == '[' && !strings.Contains(",]*", rest[1:2]) {
		for more := true; more; more = strings.HasPrefix(rest, ",") {
			inner, bracketed := strings.CutPrefix(rest[1:], "[")
			if t, rest = a.typeName(inner, bracketed, depth+1); t == nil {
				return nil, rest
			}
			if named.Arguments = append(named.Arguments, t); bracketed {
				rest = strings.TrimPrefix(rest, "]")
			}
		}
		rest = strings.TrimPrefix(rest, "]")
	}
	for t = named; rest != "" && strings.Contains("[&*", rest[:1]); depth++ {
		t = &TypeRef{Kind: map[byte]Kind{'[': Array, '&': ByReference, '*': Pointer}[rest[0]], Element: t}
		if rest = rest[1:]; t.Kind == Array {
			var commas string
			if commas, rest, _ = strings.Cut(rest, "]"); commas != "" {
				t.Rank = uint8(min(1+strings.Count(commas, ","), maxRank))
			}
		}
		if depth > maxDepth {
			return nil, rest
		}
	}
	if qualified && strings.HasPrefix(rest, ",") {
		var assembly string
		assembly, rest = cutBefore(rest[1:], "]")
		assembly, _ = cutBefore(assembly, ",")
		named.Assembly = strings.TrimSpace(assembly)
	}
	if a.Type(named.Name) == nil {
		named.Assembly = cmp.Or(named.Assembly, "mscorlib")
	}
	return t, rest
}

func cutBefore(text, stops string) (before, rest string) {
	if i := strings.IndexAny(text, stops); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}
