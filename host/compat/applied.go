package compat

import (
	"strings"

	"vtlua/host/formats/dotnet"
)

const (
	harmonyClass       = "HarmonyLib.Harmony"
	processorClass     = "HarmonyLib.PatchClassProcessor"
	harmonyMethodClass = "HarmonyLib.HarmonyMethod"
)

// applied says which patch classes a mod's code hands to Harmony.
type applied struct {
	usesHarmony bool
	all         bool // each class that has one of Harmony's attributes
	computed    bool // some that only running the code would tell
	// classes are those that it names; true where they need no attribute of their own.
	classes map[*dotnet.Type]bool
}

// chance is whether a patch class gets applied.
type chance int

const (
	never chance = iota
	perhaps
	surely
)

func (a *applied) chanceOf(t *dotnet.Type, annotated bool) chance {
	unannotatedToo, named := a.classes[t]
	switch {
	// A DLL that never touches Harmony leaves its patches to another, such as its plugin's base class.
	case unannotatedToo || annotated && (named || a.all || !a.usesHarmony):
		return surely
	case a.computed && annotated:
		return perhaps
	}
	return never
}

// callsHarmony notes what a call of Harmony's applies.
func (c *checker) callsHarmony(user *dotnet.Method, called *dotnet.MemberRef, arguments []any) {
	c.applied.usesHarmony = true
	parameters := called.Signature.Parameters
	arguments = arguments[len(arguments)-len(parameters):]
	patchesAll := strings.HasSuffix(called.Name, "PatchAll")
	switch {
	case called.Name == "Patch" && len(arguments) > 1:
		for i, kind := range []patchKind{prefix, postfix, transpiler, finalizer, manipulator} {
			if original, m := methodAt(arguments, 0), methodAt(arguments, i+1); original != nil && m != nil {
				c.checkPatch(patch{mod: c.mod, kind: kind, method: m, target: original}, consequence{Error, "Harmony.Patch will throw"})
			}
		}
	case patchesAll && (len(parameters) == 0 || !parameters[0].Is("System.Type")):
		c.applied.all = true
	case patchesAll || called.Name == "CreateClassProcessor" || called.Owner.Is(processorClass) && called.Name == ".ctor":
		at := map[bool]int{true: 1}[called.Name == ".ctor"]
		unannotatedToo := patchesAll || argument[int64](arguments, at+1) == 1
		if class := argument[*dotnet.TypeRef](arguments, at); class != nil {
			c.applied.classes[c.resolve(class).Type] = unannotatedToo
		} else if c.applied.computed = true; patchesAll {
			c.appliesNested(user)
		}
	}
}

// appliesNested knows the loop in which libraries hand Harmony the classes nested in their own.
func (c *checker) appliesNested(m *dotnet.Method) {
	var last *dotnet.TypeRef
	for in := range m.Instructions {
		if in.Op == dotnet.Ldtoken {
			last = in.Type()
		} else if called := in.Member(); called != nil && called.Name == "GetNestedTypes" && last != nil {
			for _, t := range c.mod.Types() {
				if t.Outer != nil && t.Outer.Name == last.Name {
					c.applied.classes[t] = true
				}
			}
		}
	}
}
