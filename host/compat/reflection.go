package compat

import (
	"slices"

	"vtlua/host/formats/dotnet"
)

// System.Reflection.BindingFlags.
const (
	ignoreCase       = 1
	declaredOnly     = 2
	instanceMembers  = 4
	staticMembers    = 8
	publicMembers    = 16
	nonPublicMembers = 32
	flattenHierarchy = 64

	allMembers = instanceMembers | staticMembers | publicMembers | nonPublicMembers
)

// outcome is how a search by reflection ends.
type outcome int

const (
	undecided outcome = iota
	found
	missing
	ambiguous
)

// search is a call such as Type.GetMethod.
type search struct {
	name  string
	flags int64
	types []*dotnet.TypeRef // of the parameters; nil for any
	// eachBase tries again in each base class, as AccessTools does, and so finds their private members.
	eachBase bool
}

// reflected is what the flags ask of a field or a method.
type reflected interface {
	Access() dotnet.Access
	Static() bool
}

// shows reports whether the search sees a member of the class, which may be an inherited one.
func (l *library) shows(s search, class *dotnet.Type, m reflected, inherited bool) bool {
	if inherited && !s.eachBase && (m.Access() == dotnet.Private || m.Static() && s.flags&flattenHierarchy == 0) {
		return false
	}
	either := func(first bool, a, b int64) bool { return first && s.flags&a != 0 || !first && s.flags&b != 0 }
	return either(m.Static(), staticMembers, instanceMembers) &&
		(either(m.Access() == dotnet.Public, publicMembers, nonPublicMembers) || l.publicized(class.Assembly))
}

// classesOf are those that a search looks in, and its outcome if they have nothing.
func (l *library) classesOf(t *dotnet.Type, s search) ([]ancestor, outcome) {
	line := l.lineage(t)
	switch {
	case s.flags&declaredOnly != 0 || s.name == ".ctor" && !s.eachBase:
		return line.classes[:1], missing
	case line.mayInherit(s.name) || s.name == ".ctor" && line.beyond != nil && len(s.types) == 0:
		return line.classes, undecided
	}
	return line.classes, missing
}

func (l *library) getField(t *dotnet.Type, s search) (*dotnet.Field, outcome) {
	classes, otherwise := l.classesOf(t, s)
	for i, class := range classes {
		for _, f := range class.FieldsNamed(s.name) {
			if l.shows(s, class.Type, f, i > 0) {
				return f, found
			}
		}
	}
	// Unity's own few fields are not the ones that a mod asks a class of the game for.
	if otherwise == undecided && !l.lineage(t).mayHaveMoved(s.name) && s.name != "m_CachedPtr" {
		otherwise = missing
	}
	return nil, otherwise
}

func (l *library) getProperty(t *dotnet.Type, s search) (*dotnet.Property, outcome) {
	classes, otherwise := l.classesOf(t, s)
	for i, class := range classes {
		var all []*dotnet.Property
		for _, p := range class.Properties() {
			shown := func(m *dotnet.Method) bool { return m != nil && l.shows(s, class.Type, m, i > 0) }
			if p.Name == s.name && (shown(p.Getter) || shown(p.Setter)) {
				all = append(all, p)
			}
		}
		if len(all) == 1 {
			return all[0], found
		} else if len(all) > 1 {
			return nil, ambiguous
		}
	}
	return nil, otherwise
}

// getMethod gives no method with found when the binder would choose among several.
func (l *library) getMethod(t *dotnet.Type, s search) (*dotnet.Method, outcome) {
	classes, otherwise := l.classesOf(t, s)
	var candidates []*dotnet.Method
	var signatures []signed
	for i, class := range classes {
		nearer := len(candidates)
		for _, m := range class.MethodsNamed(s.name) {
			own := signed{m.Signature(), class.arguments}
			hidden := slices.ContainsFunc(signatures[:nearer], func(other signed) bool { return l.sameSignature(own, other) })
			// AccessTools goes to a base class's private methods only when it has found no other.
			if !hidden && l.shows(s, class.Type, m, i > 0) && (nearer == 0 || m.Access() != dotnet.Private && !m.Static()) && l.takes(own, s) {
				candidates, signatures = append(candidates, m), append(signatures, own)
			}
		}
	}
	switch {
	case len(candidates) == 0:
		return nil, otherwise
	case len(candidates) == 1:
		return candidates[0], found
	case s.types == nil:
		return nil, ambiguous
	}
	for _, m := range candidates {
		if slices.EqualFunc(m.Signature().Parameters, s.types, l.sameValue) {
			return m, found
		}
	}
	return nil, found
}

// takes reports whether the binder may choose a method for the search's types.
func (l *library) takes(m signed, s search) bool {
	return s.types == nil || slices.EqualFunc(m.Parameters, s.types, func(parameter, given *dotnet.TypeRef) bool {
		return l.mayPass(parameter.With(m.arguments), given)
	})
}
