package compat

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"vtlua/host/formats/dotnet"
)

// checkPatch judges the parameters that Harmony must fill in a prefix, a postfix or a finalizer.
func (c *checker) checkPatch(p patch, refused consequence) {
	c.patches = append(c.patches, p)
	if p.rewrites() || p.kind == reverse {
		return
	}
	returns := p.method.Signature().Returns
	for i, parameter := range p.method.Parameters() {
		var f *Finding
		if i == 0 && p.kind == postfix && !returns.Is("System.Void") && c.sameValue(returns, parameter.Type) {
			f = c.mistyped(parameter, p.target.Signature().Returns, "the method returns") // the result passes through it
		} else {
			f = c.checkParameter(p, parameter)
		}
		if f == nil || f.Severity == Warning && !readsArgument(p.method, i) {
			continue
		}
		patched := target(p.target.Owner.Name, p.target.Name)
		f.Message = fmt.Sprintf("%s takes %s %s from %s, but %s", shortTarget(userName(p.method)), typeText(parameter.Type), parameter.Name, shortTarget(patched), f.Message)
		if f.Severity == Error {
			f.Severity, f.Message = refused.severity, f.Message+"; "+refused.text
		}
		if f.Kind, f.namesUser = PatchParameter, true; f.Target == "" {
			f.Target = patched
			c.offer(f, p.target.Owner, []string{typeText(p.target.Signature().Returns) + " " + methodText(p.target, 0)}, "")
		}
		c.add(*f).usedBy(userName(p.method))
	}
}

func readsArgument(m *dotnet.Method, index int) bool {
	for in := range m.Instructions {
		if (in.Op == dotnet.Ldarg || in.Op == dotnet.Ldarga) && in.Operand == int64(index) {
			return true
		}
	}
	return false
}

// refusal is a parameter for which Harmony throws an exception with these words.
func refusal(problem string, logged ...string) *Finding {
	return &Finding{Severity: Error, Message: problem, logged: [][]string{logged}}
}

// mistyped is a warning: Harmony does not compare the types, and hands the patch the value as it is.
func (c *checker) mistyped(parameter dotnet.Parameter, actual *dotnet.TypeRef, subject string) *Finding {
	if !c.unrelated(parameter.Type, actual) {
		return nil
	}
	return &Finding{Severity: Warning, Message: subject + " " + typeText(actual.Value()) + "; the patch will read a wrong value, or crash the game"}
}

// checkParameter gives a finding whose message follows "but".
func (c *checker) checkParameter(p patch, parameter dotnet.Parameter) *Finding {
	name, originals := parameter.Name, p.target.Parameters()
	switch name {
	case "", "__originalMethod", "__args", "__state", "__runOriginal", "__exception":
		return nil
	case "__instance":
		if p.target.Static() {
			return &Finding{Severity: Warning, Message: "the method is static; the patch will get null"}
		}
		return c.mistyped(parameter, p.target.Owner.Ref(), "the object is of the class")
	case "__result":
		switch returns := p.target.Signature().Returns; {
		case returns.Is("System.Void"):
			return refusal("the method returns nothing", "Cannot get result from void method", p.target.Name)
		case !c.mayAssign(parameter.Type.Value(), returns.Value()):
			return refusal("the method returns "+typeText(returns), "Cannot assign method return type", p.target.Name)
		}
		return nil
	}
	if field, isField := strings.CutPrefix(name, "___"); isField {
		return c.checkInjectedField(p, parameter, field)
	}
	var index int
	if number, isIndex := strings.CutPrefix(name, "__"); isIndex {
		var err error
		if index, err = strconv.Atoi(number); err != nil {
			return refusal("HarmonyX 2.9 knows no such name", "does not contain a valid index", name)
		} else if index < 0 || index >= len(originals) {
			return refusal("the method has no parameter at that index", "No parameter found at index", number)
		}
	} else {
		name = originalName(p, parameter)
		if index = slices.IndexFunc(originals, func(o dotnet.Parameter) bool { return o.Name == name }); index < 0 {
			// A delegate with Harmony's attributes is filled with the method that these name.
			if t := c.resolve(parameter.Type).Type; t != nil && c.annotations(t.Attributes()) != nil {
				return nil
			}
			return refusal("the method has no parameter "+name, "not found in method", parameter.Name, p.target.Name)
		}
	}
	return c.mistyped(parameter, originals[index].Type, "that parameter is")
}

func (c *checker) checkInjectedField(p patch, parameter dotnet.Parameter, name string) (f *Finding) {
	owner := p.target.Owner
	if index, err := strconv.Atoi(name); err == nil {
		if index >= len(owner.Fields()) {
			return refusal("the class has no field at that index", "No field found at given index", dotnet.LastName(owner.Name))
		}
		return nil
	}
	field, result := c.getField(owner, search{name: name, flags: allMembers, eachBase: true})
	switch {
	case result == undecided:
		c.skip(c.lineage(owner).absent)
	case result == missing:
		f = refusal("the class has no field "+name, "No such field defined in class", name)
	case p.target.Static() && !field.Static():
		f = &Finding{Severity: Warning, Message: "the method is static and the field is not; the patch will read a wrong value, or crash the game"}
	default:
		f = c.mistyped(parameter, field.Type(), "that field is")
	}
	if f != nil {
		f.Target = target(owner.Name, name)
		c.offer(f, owner, c.similar(owner, name), "")
	}
	return f
}

// originalName follows [HarmonyArgument] on the parameter, the method and the class, in that order.
func originalName(p patch, parameter dotnet.Parameter) string {
	for i, attributes := range [][]dotnet.Attribute{parameter.Attributes(), p.method.Attributes(), p.method.Owner.Attributes()} {
		for _, attribute := range attributes {
			if attribute.Type.Name != "HarmonyLib.HarmonyArgument" {
				continue
			}
			_, values := attribute.Arguments()
			if len(values) == 0 || i > 0 && argument[string](values, 1) != parameter.Name {
				continue
			}
			if name := argument[string](values, 0); name != "" {
				return name
			}
			if index, isIndex := values[0].(int64); isIndex && index >= 0 && index < int64(len(p.target.Parameters())) {
				return p.target.Parameters()[index].Name
			}
		}
	}
	return parameter.Name
}
