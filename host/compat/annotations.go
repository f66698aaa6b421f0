package compat

import (
	"cmp"
	"slices"
	"strings"

	"vtlua/host/formats/dotnet"
)

// HarmonyLib.MethodType, after 0 for an annotation that gives none.
const (
	normalMethod = iota + 1
	getterMethod
	setterMethod
	constructorMethod
	staticConstructorMethod
	enumeratorMethod
)

// annotation is what [HarmonyPatch] attributes say of a target.
type annotation struct {
	class      *dotnet.TypeRef
	className  string // as Type.GetType takes it, in place of class
	name       string
	methodType int64
	types      []*dotnet.TypeRef // nil for any
	// opaque is true when only running the mod's code would tell the target.
	opaque bool
}

// merged is a with what a later annotation gives in place of its own.
func (a annotation) merged(later annotation) annotation {
	if later.types != nil {
		a.types = later.types
	}
	return annotation{cmp.Or(later.class, a.class), cmp.Or(later.className, a.className), cmp.Or(later.name, a.name),
		cmp.Or(later.methodType, a.methodType), a.types, a.opaque || later.opaque}
}

func merge(all []annotation) (result annotation) {
	for _, a := range all {
		result = result.merged(a)
	}
	return result
}

func (a annotation) hasClass() bool { return a.class != nil || a.className != "" }

// classAttributes derive from HarmonyAttribute, so that any of them makes PatchAll look at a class.
var classAttributes = []string{"HarmonyPriority", "HarmonyBefore", "HarmonyAfter", "HarmonyDebug", "HarmonyEmitIL", "HarmonyWrapSafe", "HarmonyReversePatch"}

// annotations has one for each attribute that derives from HarmonyAttribute.
func (l *library) annotations(attributes []dotnet.Attribute) (all []annotation) {
	for _, attribute := range attributes {
		name, isHarmonys := strings.CutPrefix(attribute.Type.Name, "HarmonyLib.")
		switch {
		case !isHarmonys:
			if l.extendsHarmony(attribute.Type) {
				all = append(all, annotation{opaque: true})
			}
		case name == "HarmonyPatch":
			all = append(all, readAnnotation(attribute))
		case name == "HarmonyPatchAll" || name == "HarmonyDelegate":
			all = append(all, annotation{opaque: true})
		case slices.Contains(classAttributes, name):
			all = append(all, annotation{})
		}
	}
	return all
}

// extendsHarmony is true of a mod's own attribute, whose constructor may set any target.
func (l *library) extendsHarmony(attribute *dotnet.TypeRef) bool {
	if isPlatform(attribute.Assembly) {
		return false
	}
	t := l.resolve(attribute).Type
	return t != nil && slices.ContainsFunc(l.lineage(t).classes, func(class ancestor) bool {
		return class.Base() != nil && strings.HasPrefix(class.Base().Name, "HarmonyLib.")
	})
}

// readAnnotation tells the arguments of the attribute's many constructors apart by their types.
func readAnnotation(attribute dotnet.Attribute) (a annotation) {
	parameters, values := attribute.Arguments()
	for i, p := range parameters {
		switch list, isList := values[i].([]any); {
		case p.Is("System.Type"):
			a.class = argument[*dotnet.TypeRef](values, i)
		case p.Is("System.String") && i+1 < len(parameters) && parameters[i+1].Is("System.String"):
			a.className = argument[string](values, i)
		case p.Is("System.String"):
			a.name = argument[string](values, i)
		case p.Is("HarmonyLib.MethodType"):
			a.methodType = argument[int64](values, i) + 1
		case !isList || p.Element == nil:
		case p.Element.Is("System.Type"):
			var literal bool
			a.types, literal = typeList(list)
			a.opaque = !literal
		default: // an ArgumentType for each of them
			const byReference, out, pointer = 1, 2, 3
			for n := range min(len(list), len(a.types)) {
				switch argument[int64](list, n) {
				case byReference, out:
					a.types[n] = &dotnet.TypeRef{Kind: dotnet.ByReference, Element: a.types[n]}
				case pointer:
					a.types[n] = &dotnet.TypeRef{Kind: dotnet.Pointer, Element: a.types[n]}
				}
			}
		}
	}
	return a
}

// targetsOf merges a patch method's annotations with its class's. HarmonyX
// takes several that each name a method as several targets.
func targetsOf(class annotation, own []annotation) (targets []annotation) {
	var complete, partial []annotation
	for _, a := range own {
		if a.name != "" && (a.hasClass() || class.hasClass()) {
			complete = append(complete, a)
		} else {
			partial = append(partial, a)
		}
	}
	if len(complete) < 2 {
		return []annotation{class.merged(merge(own))}
	}
	shared := class.merged(merge(partial))
	for _, a := range complete {
		targets = append(targets, shared.merged(a))
	}
	return targets
}
