package compat

import (
	"cmp"
	"slices"
	"strings"

	"vtlua/host/formats/dotnet"
)

// patchKind is also the name of such a method, and of its attribute after "Harmony".
type patchKind string

const (
	prefix      patchKind = "Prefix"
	postfix     patchKind = "Postfix"
	transpiler  patchKind = "Transpiler"
	finalizer   patchKind = "Finalizer"
	reverse     patchKind = "ReversePatch"
	manipulator patchKind = "ILManipulator"
)

// patch is a method of a mod's that is applied to a method that was found.
type patch struct {
	mod            *dll
	kind           patchKind
	method, target *dotnet.Method
	unapplied      bool
}

func (p patch) rewrites() bool { return p.kind == transpiler || p.kind == manipulator }

// consequence is what follows from a patch that Harmony refuses.
type consequence struct {
	severity Severity
	text     string
}

// isMarked reports whether Harmony takes m for a Prefix, a Prepare and so on, by its name or its attribute.
func isMarked(m *dotnet.Method, attributes []dotnet.Attribute, role string) bool {
	return m.Name == role || slices.ContainsFunc(attributes, func(a dotnet.Attribute) bool {
		rest, isHarmonys := strings.CutPrefix(a.Type.Name, "HarmonyLib.Harmony")
		return isHarmonys && rest == role
	})
}

// patchMethods lists the methods that Harmony would take for patches, class by class.
func patchMethods(mod *dll) (all []patch) {
	kinds := []string{string(prefix), string(postfix), string(transpiler), string(finalizer), string(reverse), string(manipulator)}
	for _, m := range mod.MethodsWith("HarmonyLib", kinds...) {
		attributes := m.Attributes()
		if i := slices.IndexFunc(kinds, func(kind string) bool { return isMarked(m, attributes, kind) }); i >= 0 {
			all = append(all, patch{mod: mod, kind: patchKind(kinds[i]), method: m})
		}
	}
	return all
}

// checkPatchClasses goes through the mod's classes as Harmony's PatchClassProcessor does.
func (c *checker) checkPatchClasses() {
	var class patchClass
	for _, p := range c.mod.patchMethods {
		if class.Type != p.method.Owner {
			class = c.readPatchClass(p.method.Owner)
		}
		c.checkPatchMethod(p, class)
	}
}

// patchClass is what Harmony reads of a class before its patches.
type patchClass struct {
	*dotnet.Type
	annotations []annotation
	helpers     map[string]*dotnet.Method // Prepare, Cleanup, TargetMethod and TargetMethods
}

// readPatchClass takes in the base classes too, whose attributes and helpers a class inherits.
func (c *checker) readPatchClass(t *dotnet.Type) patchClass {
	p := patchClass{Type: t, helpers: map[string]*dotnet.Method{}}
	for _, class := range c.lineage(t).classes {
		if d := c.assembly(class.Assembly.Name); class.Assembly != t.Assembly && (d == nil || !d.isMod) {
			break
		}
		p.annotations = append(p.annotations, c.annotations(class.Attributes())...)
		for _, m := range class.Methods() {
			attributes := m.Attributes()
			for _, role := range [...]string{"Prepare", "Cleanup", "TargetMethod", "TargetMethods"} {
				if isMarked(m, attributes, role) {
					p.helpers[role] = cmp.Or(p.helpers[role], m)
				}
			}
		}
	}
	return p
}

func (c *checker) checkPatchMethod(p patch, class patchClass) {
	if class.helpers["TargetMethod"] != nil || class.helpers["TargetMethods"] != nil {
		return // the lookups in these are checked
	}
	chance := c.applied.chanceOf(p.method.Owner, class.annotations != nil)
	result := consequence{Error, "PatchAll will throw, and skip the patches after it"}
	prepare, cleanup := class.helpers["Prepare"], class.helpers["Cleanup"]
	switch p.unapplied = chance == never; {
	case chance == never:
		result = consequence{Warning, "nothing in the DLL applies that class"}
	case chance == perhaps:
		result = consequence{Warning, "Harmony will throw if the mod applies that class"}
	case prepare != nil && mayReturnFalse(prepare):
		result = consequence{Warning, "PatchAll will throw unless " + prepare.Name + " returns false"}
	case cleanup != nil && cleanup.Signature().Returns.Is("System.Exception"):
		result = consequence{Warning, "PatchAll will throw unless " + cleanup.Name + " drops the exception"}
	}
	for _, a := range targetsOf(merge(class.annotations), c.annotations(p.method.Attributes())) {
		if a.opaque || chance != surely && !a.hasClass() {
			continue
		}
		var f *Finding
		if p.target, f = c.findTarget(a); p.target != nil {
			c.checkPatch(p, result)
		} else if f != nil {
			f.Severity, f.namesUser, f.Message = result.severity, true, shortName(class.Name)+" patches "+f.Message+"; "+result.text
			f.logged = append(f.logged, []string{"Undefined target method", dotnet.LastName(class.Name)})
			c.add(*f).usedBy(userName(p.method))
		}
	}
}

// findTarget gives the method, or a finding whose message follows "patches", or neither if it cannot tell.
func (c *checker) findTarget(a annotation) (*dotnet.Method, *Finding) {
	if a.class == nil && a.className != "" {
		if a.class = c.mod.ParseTypeName(a.className); a.class == nil {
			return nil, nil
		}
	}
	kind, s := aMethod, search{name: a.name, flags: allMembers | declaredOnly, types: a.types}
	name := a.name
	switch a.methodType {
	case getterMethod:
		kind, name, s.types = aGetter, "get_"+name, nil
	case setterMethod:
		kind, name, s.types = aSetter, "set_"+name, nil
	case constructorMethod:
		name, s.name, s.types = ".ctor", ".ctor", append([]*dotnet.TypeRef{}, a.types...)
	case staticConstructorMethod:
		name, s.name, s.types = ".cctor", ".cctor", nil
	case 0, normalMethod, enumeratorMethod:
	default: // of a newer Harmony
		return nil, nil
	}
	if a.class == nil || s.name == "" {
		return nil, &Finding{Kind: PatchTarget, Target: target(cmp.Or(a.class, &dotnet.TypeRef{}).Name, name), Message: "no method: its attributes do not name both a class and a method"}
	}
	f := &Finding{Kind: PatchTarget, Target: target(a.class.Name, name), Message: shortTarget(target(a.class.Name, name))}
	if s.types != nil {
		f.Message += "(" + typesText(s.types) + ")"
	}
	for _, t := range append([]*dotnet.TypeRef{a.class}, a.types...) {
		for part := range t.Parts {
			if c.resolve(part).gone {
				gone := c.goneType(part)
				f.Message, f.Instead, f.Advice, f.logged = f.Message+", but "+gone.Message, gone.Instead, gone.Advice, gone.logged
				return nil, f
			}
		}
	}
	owner := c.resolve(a.class)
	if c.skip(owner.absent); owner.Type == nil {
		return nil, nil
	}
	method, result := c.findMember(owner.Type, kind, s)
	if result == found {
		if a.methodType == enumeratorMethod && method != nil {
			method = c.moveNext(method)
		}
		if method == nil || !method.Abstract() {
			return method, nil
		}
		f.Message, f.Advice = f.Message+", which is abstract", "patch the methods that override it"
		f.logged = [][]string{{"HarmonyException", "Method has no body"}}
		return nil, f
	}
	problem, ending := ", which is gone", ""
	f.logged = [][]string{{"Could not find", dotnet.LastName(owner.Name), s.name}}
	s.flags, s.eachBase = allMembers, true
	if result == ambiguous {
		f.Kind, problem, ending = PatchAmbiguous, ", which is overloaded", ": give the parameters' types in [HarmonyPatch]"
		f.logged = [][]string{{"Ambiguous match", dotnet.LastName(owner.Name), s.name}}
	} else if moved, _ := c.findMember(owner.Type, kind, s); moved != nil && name[0] != '.' {
		problem, ending = ", which that class only inherits", ": patch that class"
	}
	f.Message += problem
	c.offer(f, owner.Type, c.similar(owner.Type, s.name), ending)
	return nil, f
}

// moveNext is the method that holds an iterator's code, or nil.
func (l *library) moveNext(iterator *dotnet.Method) *dotnet.Method {
	for in := range iterator.Instructions {
		if made := in.Member(); in.Op == dotnet.Newobj && made != nil {
			if class := l.resolve(made.Owner).Type; class != nil && len(class.MethodsNamed("MoveNext")) == 1 {
				return class.MethodsNamed("MoveNext")[0]
			}
			break
		}
	}
	return nil
}

// mayReturnFalse is false for a method that returns no bool, or only `true`.
func mayReturnFalse(m *dotnet.Method) bool {
	if !m.Signature().Returns.Is("System.Boolean") {
		return false
	}
	joins, returns, afterTrue := map[int]bool{}, []int{}, false
	for in := range m.Instructions {
		for _, offset := range in.Targets() {
			joins[offset] = true
		}
		if in.Op == dotnet.Ret {
			if !afterTrue {
				return true
			}
			returns = append(returns, in.Offset)
		}
		afterTrue = in.Op == dotnet.LdcI4 && in.Operand == 1
	}
	return slices.ContainsFunc(returns, func(offset int) bool { return joins[offset] })
}
