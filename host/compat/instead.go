package compat

import (
	"slices"
	"strings"

	"vtlua/host/formats/dotnet"
)

const (
	maxInstead = 3
	rebuild    = ": a rebuild is enough"
)

// offer gives f what the assembly of owner has in place of the target.
func (l *library) offer(f *Finding, owner *dotnet.Type, instead []string, ending string) {
	if f.Instead = instead[:min(len(instead), maxInstead)]; len(instead) > 0 {
		f.Advice = l.provider(owner.Assembly) + " has " + strings.Join(f.Instead, " and ") + ending
	}
}

// offerMethod names the overloads that a call could use, or else similar members.
func (l *library) offerMethod(f *Finding, owner *dotnet.Type, m *dotnet.MemberRef) {
	var instead []string
	for _, class := range l.searched(owner, m.Name) {
		for _, overload := range class.MethodsNamed(m.Name) {
			was, is := m.Signature, overload.Signature()
			kept := 0
			for kept < min(len(was.Parameters), len(is.Parameters)) && l.same(was.Parameters[kept], is.Parameters[kept]) {
				kept++
			}
			text, sameResult := methodText(overload, kept), l.same(was.Returns, is.Returns)
			if !sameResult {
				text = typeText(is.Returns) + " " + text
			}
			if was.Instance != is.Instance {
				text = map[bool]string{true: "non-static ", false: "static "}[is.Instance] + text
			}
			required := func(p dotnet.Parameter) bool { return !p.Optional }
			if kept == len(was.Parameters) && (sameResult || was.Returns.Is("System.Void")) && was.Instance == is.Instance &&
				was.Generics == is.Generics && !slices.ContainsFunc(overload.Parameters()[kept:], required) {
				l.offer(f, owner, []string{text}, rebuild)
				return
			}
			instead = append(instead, text)
		}
	}
	if instead == nil {
		instead = l.similar(owner, m.Name)
	}
	l.offer(f, owner, instead, "")
}

// searched are the classes in which Mono seeks a method: a constructor is not inherited.
func (l *library) searched(owner *dotnet.Type, name string) []ancestor {
	classes := l.lineage(owner).classes
	if name == ".ctor" || name == ".cctor" {
		return classes[:1]
	}
	return classes
}

// similar lists the members of a class and its bases that have the name, or failing that most of it.
func (l *library) similar(owner *dotnet.Type, name string) []string {
	stem := func(name string) string {
		for _, prefix := range []string{"m_", "s_", "c_", "get_", "set_", "_"} {
			name = strings.TrimPrefix(name, prefix)
		}
		return strings.ToLower(name)
	}
	var exact, near []string
	wanted := stem(name)
	consider := func(other string, isMethod bool, text func() string) {
		const shortest = 5 // "Get" is a part of too many
		switch has := stem(other); {
		case strings.Contains(other, "<"):
		case has == wanted && (other == name || isMethod == startsUpper(name) || !isMethod):
			exact = append(exact, text())
		case len(near) < maxInstead && isMethod == startsUpper(name) && min(len(has), len(wanted)) >= shortest &&
			2*min(len(has), len(wanted)) > max(len(has), len(wanted)) && (strings.Contains(has, wanted) || strings.Contains(wanted, has)):
			near = append(near, text())
		}
	}
	for i, class := range l.searched(owner, name) {
		if i > 0 && isPlatform(class.Assembly.Name) {
			break
		}
		for _, f := range class.Fields() {
			consider(f.Name, false, func() string { return fieldText(f) })
		}
		for _, p := range class.Properties() {
			consider(p.Name, false, func() string { return propertyText(class.Type, p) })
		}
		for _, m := range class.Methods() {
			if !hasPrefix(m.Name, "get_", "set_") {
				consider(m.Name, true, func() string { return methodText(m, 0) })
			}
		}
	}
	if exact != nil {
		return exact
	}
	return near
}

// startsUpper tells the game's methods from its fields.
func startsUpper(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }

// offerType names the types of that name in another assembly, namespace or class.
func (l *library) offerType(f *Finding, t *dotnet.TypeRef) {
	namesakes := l.typesNamed(t.Name)
	if i := slices.IndexFunc(namesakes, func(other *dotnet.Type) bool { return other.Name == t.Name }); i >= 0 {
		l.offer(f, namesakes[i], []string{t.Name + " in " + namesakes[i].Assembly.Name}, ": a rebuild with that reference is enough")
		return
	}
	var instead []string
	for _, other := range namesakes {
		instead = append(instead, strings.ReplaceAll(other.Name, "/", ".")+" in "+other.Assembly.Name)
	}
	if instead != nil {
		l.offer(f, namesakes[0], instead, "")
	}
}
