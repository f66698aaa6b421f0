package compat

import (
	"slices"

	"vtlua/host/formats/dotnet"
)

// checkClasses judges what the mod's classes inherit from other assemblies.
func (c *checker) checkClasses() {
	for _, t := range c.mod.Types() {
		for _, m := range t.Overrides() {
			for _, f := range c.bind(m).findings {
				f.usedBy(classUser(t))
			}
		}
		// Most classes have nothing from outside but .NET's basic classes and interfaces, which stay as they are.
		changeable := func(other *dotnet.TypeRef) bool {
			return other.Assembly != "mscorlib" && other.Assembly != "netstandard"
		}
		if t.Interface() || t.Base() == nil || !changeable(t.Base()) && !slices.ContainsFunc(t.Interfaces(), changeable) {
			continue
		}
		line := c.lineage(t)
		if len(line.classes) > 1 {
			c.checkBase(t, line)
		}
		if !t.Abstract() {
			c.checkAbstractMethods(t, line)
			c.checkInterfaces(t, line)
		}
	}
}

// checkBase finds what Mono lets pass, though the class no longer works as it was written.
func (c *checker) checkBase(t *dotnet.Type, line *lineage) {
	if base := line.classes[1]; base.Sealed() && base.Assembly != t.Assembly {
		c.add(Finding{Kind: Unimplemented, Severity: Warning, Target: base.Name, namesUser: true,
			Message: shortName(t.Name) + " derives from " + shortName(base.Name) + ", which is now sealed",
			Advice:  "Mono loads the class, but may call the base class's methods in place of its overrides"}).usedBy(t.Name)
	}
	foreign := slices.IndexFunc(line.classes, func(class ancestor) bool { return class.Assembly != t.Assembly })
	if foreign < 0 || slices.Contains([]string{"System.Object", "System.ValueType", "System.Enum", "System.MulticastDelegate"}, line.classes[foreign].Name) {
		return
	}
	base := line.classes[foreign].Type
	for _, m := range t.Methods() {
		if !m.Override() || line.mayHaveMoved(m.Name) || c.declaresVirtual(line.classes[1:], m, nil) || t.Overrides() != nil {
			continue
		}
		was := &dotnet.MemberRef{Owner: base.Ref(), Name: m.Name, Signature: m.Signature()}
		f := Finding{Kind: MissingMethod, Severity: Warning, Target: target(base.Name, m.Name), namesUser: true,
			Message: shortTarget(userName(m)) + " overrides " + referenceText(was) + ", which is gone or no longer virtual; the game will never call it"}
		c.offer(&f, base, c.similar(base, m.Name), "")
		c.add(f).usedBy(userName(m))
	}
}

// declaresVirtual reports whether one of the classes has a virtual method with m's name and signature.
func (l *library) declaresVirtual(classes []ancestor, m *dotnet.Method, arguments []*dotnet.TypeRef) bool {
	return slices.ContainsFunc(classes, func(class ancestor) bool {
		return slices.ContainsFunc(class.MethodsNamed(m.Name), func(other *dotnet.Method) bool {
			return other.Virtual() && l.sameSignature(signed{other.Signature(), class.arguments}, signed{m.Signature(), arguments})
		})
	})
}

// explicitMethods are those that the classes implement explicitly.
func (l *library) explicitMethods(classes []ancestor) map[*dotnet.Method]bool {
	methods := map[*dotnet.Method]bool{}
	for _, class := range classes {
		for _, m := range class.Overrides() {
			if owner := l.resolve(m.Owner).Type; owner != nil {
				methods[l.findMethod(owner, m)] = true
			}
		}
	}
	return methods
}

func (c *checker) checkAbstractMethods(t *dotnet.Type, line *lineage) {
	// A class that is not abstract has implemented all that is above it, unless it too was built for another game.
	for i := 1; i < len(line.classes) && (line.classes[i].Abstract() || line.classes[i].Assembly == t.Assembly); i++ {
		if base := line.classes[i]; base.Assembly != t.Assembly {
			c.requireMethods(t, base, line.classes[:i], nil)
		}
	}
}

func (c *checker) checkInterfaces(t *dotnet.Type, line *lineage) {
	own := slices.IndexFunc(line.classes, func(class ancestor) bool { return class.Assembly != t.Assembly })
	if own < 0 {
		own = len(line.classes)
	}
	interfaces, _ := c.interfaces(line.classes[:own])
	for _, i := range interfaces {
		if i.Assembly != t.Assembly {
			// An interface can implement another's methods too.
			c.requireMethods(t, i, line.classes, interfaces)
		}
	}
}

// requireMethods adds a finding for each abstract method of from that none of the classes implements.
func (c *checker) requireMethods(t *dotnet.Type, from ancestor, classes, interfaces []ancestor) {
	var explicit map[*dotnet.Method]bool
	for _, m := range from.Methods() {
		if !m.Abstract() || c.declaresVirtual(classes, m, from.arguments) {
			continue
		}
		if explicit == nil {
			explicit = c.explicitMethods(slices.Concat(classes, interfaces))
		}
		if explicit[m] {
			continue
		}
		if line := c.lineage(t); from.Interface() && line.mayHaveMoved(m.Name) {
			c.skip(line.absent)
			continue
		}
		name, declared := dotnet.LastName(t.Name), typeText(m.Signature().Returns)+" "+methodText(m, 0)
		f := Finding{Kind: Unimplemented, Severity: Error, Target: target(from.Name, m.Name), namesUser: true,
			Message: shortName(t.Name) + " does not implement " + shortTarget(target(from.Name, m.Name)) + ", so Mono cannot load the class",
			logged:  [][]string{{"VTable setup", name}, {"invalid vtable method slot", name}}}
		ending := ""
		if t.MethodsNamed(m.Name) != nil && c.findMethod(t, &dotnet.MemberRef{Name: m.Name, Signature: m.Signature()}) != nil && from.Interface() {
			ending = rebuild // which makes the class's method virtual
		}
		c.offer(&f, from.Type, []string{declared}, ending)
		c.add(f).usedBy(classUser(t))
	}
}
