package compat

import (
	"slices"
	"strings"

	"vtlua/host/formats/dotnet"
)

// reflects reports whether a call's arguments may name a member or a patch.
func reflects(m *dotnet.MemberRef) bool {
	if !m.Owner.Is("System.Type") && !strings.HasPrefix(m.Owner.Name, "HarmonyLib.") {
		return false
	}
	_, isLookup := lookups[[2]string{m.Owner.Name, m.Name}]
	return isLookup || m.Owner.Is(harmonyClass) || m.Owner.Is(processorClass)
}

type memberKind int

const (
	aField memberKind = iota
	aMethod
	aProperty
	aGetter
	aSetter
	aConstructor
	aNestedType
)

// lookup is a function that finds a member by its name.
type lookup struct {
	kind     memberKind
	flags    int64 // unless the call gives them
	eachBase bool
}

var lookups = func() map[[2]string]lookup {
	const tools, code = "HarmonyLib.AccessTools", "HarmonyLib.CodeInstruction"
	all := map[[2]string]lookup{}
	for name, kind := range map[string]memberKind{"Field": aField, "Method": aMethod, "Property": aProperty,
		"PropertyGetter": aGetter, "PropertySetter": aSetter, "Constructor": aConstructor} {
		all[[2]string{tools, name}] = lookup{kind, allMembers, true}
		all[[2]string{tools, "Declared" + name}] = lookup{kind, allMembers | declaredOnly, false}
	}
	for name, kind := range map[[2]string]memberKind{{tools, "Inner"}: aNestedType, {tools, "FieldRefAccess"}: aField,
		{tools, "StaticFieldRefAccess"}: aField, {tools, "StructFieldRefAccess"}: aField,
		{code, "Call"}: aMethod, {code, "LoadField"}: aField, {code, "StoreField"}: aField, {harmonyMethodClass, ".ctor"}: aMethod} {
		all[name] = lookup{kind, allMembers, true}
	}
	for name, kind := range map[string]memberKind{"GetField": aField, "GetMethod": aMethod, "GetProperty": aProperty,
		"GetConstructor": aConstructor, "GetNestedType": aNestedType} {
		all[[2]string{"System.Type", name}] = lookup{kind, publicMembers | instanceMembers | staticMembers, false}
	}
	return all
}()

// checkCalls judges the lookups and the patches that the mod's code spells out.
func (c *checker) checkCalls() {
	for _, call := range c.mod.calls {
		called := call.called
		switch l := lookups[[2]string{called.Owner.Name, called.Name}]; {
		case called.Owner.Is(harmonyClass) || called.Owner.Is(processorClass):
			c.callsHarmony(call.in, called, call.arguments)
		case called.Owner.Is(harmonyMethodClass) && argument[*dotnet.TypeRef](call.arguments, 0) == nil:
			call.found = methodAt(call.arguments, 0)
		default:
			call.found = nil
			if class, s, literal := c.readLookup(l, called, call.arguments); literal {
				call.found = c.checkLookup(call.in, called, l.kind, class, s)
			}
		}
	}
}

// readLookup tells a call's arguments apart by the types of its parameters.
func (c *checker) readLookup(l lookup, called *dotnet.MemberRef, arguments []any) (class *dotnet.TypeRef, s search, literal bool) {
	s = search{flags: l.flags, eachBase: l.eachBase}
	parameters := called.Signature.Parameters
	if len(arguments) > len(parameters) {
		class, arguments = argument[*dotnet.TypeRef](arguments, 0), arguments[1:]
	} else if len(parameters) > 0 && parameters[0].Is("System.Type") {
		class = argument[*dotnet.TypeRef](arguments, 0)
	} else if len(called.Arguments) == 2 { // FieldRefAccess<T, F>
		class = called.Arguments[0]
	}
	if l.kind == aConstructor {
		s.name, s.types = ".ctor", []*dotnet.TypeRef{}
	}
	listed := false
	for i, p := range parameters {
		switch value := arguments[i]; {
		case p.Is("System.String"):
			s.name = argument[string](arguments, i)
		case p.Is("System.Reflection.BindingFlags"):
			if s.flags = allMembers | flattenHierarchy; value != nil {
				s.flags = argument[int64](arguments, i)
			}
		case p.Is("System.Boolean") && l.kind == aConstructor && value != int64(0): // searchForStatic
			return nil, s, false
		case p.Kind == dotnet.Array && p.Element.Is("System.Type") && !listed: // a second list is the type arguments
			listed = true
			if list, isList := value.(*array); isList {
				if s.types, literal = typeList(list.items); !literal {
					return nil, s, false
				}
			} else if value == nil {
				return nil, s, false
			}
		}
	}
	if className, name, joined := strings.Cut(s.name, ":"); joined && class == nil {
		// A type that is not found may be another mod's, which this one can do without.
		className = strings.ReplaceAll(className, "+", "/")
		if game := c.game(); game != nil && game.Type(className) != nil {
			class, s.name, s.flags = game.Type(className).Ref(), name, allMembers|declaredOnly
		}
	}
	return class, s, class != nil && s.name != "" && s.flags&ignoreCase == 0
}

// checkLookup returns the method that the lookup finds, if it is for one.
func (c *checker) checkLookup(user *dotnet.Method, called *dotnet.MemberRef, kind memberKind, class *dotnet.TypeRef, s search) *dotnet.Method {
	owner := c.resolve(class).Type
	if owner == nil || class.Is("System.Object") {
		return nil
	}
	method, result := c.findMember(owner, kind, s)
	if result == ambiguous && kind == aMethod && s.eachBase && s.flags&declaredOnly == 0 {
		// AccessTools.Method then takes the overload without parameters.
		none := s
		none.types = []*dotnet.TypeRef{}
		if method, result = c.getMethod(owner, none); result == missing {
			result = ambiguous
		}
	}
	switch {
	case method != nil:
		return method
	case result == undecided:
		c.skip(c.lineage(owner).absent)
	case result != found:
		sought := shortTarget(target(owner.Name, s.name))
		if s.types != nil {
			sought += "(" + typesText(s.types) + ")"
		}
		f := Finding{Kind: Lookup, Severity: Warning, Target: target(owner.Name, s.name),
			Message: shortTarget(target(called.Owner.Name, called.Name)) + " finds no " + sought,
			logged:  [][]string{{"Could not find", dotnet.LastName(owner.Name), s.name}}}
		if result == ambiguous {
			f.Message = shortTarget(target(called.Owner.Name, called.Name)) + " throws, because " + sought + " is overloaded"
			f.logged = [][]string{{"Ambiguous match", dotnet.LastName(owner.Name), s.name}}
		}
		c.offer(&f, owner, c.similar(owner, s.name), "")
		if _, anywhere := c.findMember(owner, kind, search{s.name, allMembers, s.types, true}); anywhere == found && result == missing {
			f.Advice += ", which this call does not see: it is inherited, or the BindingFlags leave it out"
		}
		c.add(f).usedBy(userName(user))
	}
	return nil
}

// findMember also gives the member if that is a method or an accessor.
func (l *library) findMember(owner *dotnet.Type, kind memberKind, s search) (method *dotnet.Method, result outcome) {
	switch kind {
	case aField:
		_, result = l.getField(owner, s)
	case aMethod, aConstructor:
		method, result = l.getMethod(owner, s)
	case aNestedType:
		classes, otherwise := l.classesOf(owner, s)
		if result = otherwise; slices.ContainsFunc(classes, func(class ancestor) bool { return class.Assembly.Type(class.Name+"/"+s.name) != nil }) {
			result = found
		}
	default:
		var p *dotnet.Property
		if p, result = l.getProperty(owner, s); p != nil && kind != aProperty {
			if method = p.Getter; kind == aSetter {
				method = p.Setter
			}
			if method == nil {
				result = missing
			}
		}
	}
	return method, result
}
