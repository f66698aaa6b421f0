package compat

import (
	"slices"
	"strings"

	"vtlua/host/formats/dotnet"
)

// inaccessible is the finding for a member that Mono keeps from a class of the
// mod. Mono checks nothing in an assembly that skips verification, and pays no
// heed to [IgnoresAccessChecksTo].
func (c *checker) inaccessible(user *dotnet.Type, m *dotnet.MemberRef, b *binding) *Finding {
	var owner *dotnet.Type
	var access dotnet.Access
	switch {
	case b.field != nil:
		owner, access = b.field.Owner, b.field.Access()
	case b.method != nil:
		owner, access = b.method.Owner, b.method.Access()
	}
	if owner == nil || owner.Assembly == c.mod.Assembly {
		return nil
	}
	problem := ""
	if !c.mayUse(user, owner, access) {
		problem = " is " + access.String()
	}
	for t := owner; t != nil && problem == "" && b.method != nil; t = t.Outer {
		home := t.Outer
		if home == nil {
			home = t
		}
		if !c.mayUse(user, home, t.Access()) {
			problem = " is in a class that is " + t.Access().String()
		}
	}
	if problem == "" {
		return nil
	}
	name := dotnet.LastName(owner.Name)
	return c.add(Finding{Kind: Access, Severity: Warning, Target: target(m.Owner.Name, m.Name), Message: referenceText(m) + problem,
		Advice: "build the mod with <AllowUnsafeBlocks>true</AllowUnsafeBlocks>, with which Mono lets it use anything",
		logged: [][]string{{"MethodAccessException", name, m.Name}, {"FieldAccessException", name, m.Name}}})
}

// mayUse reports whether user may use what owner declares with that access.
func (c *checker) mayUse(user, owner *dotnet.Type, access dotnet.Access) bool {
	switch access {
	case dotnet.Public:
		return true
	case dotnet.Internal:
		return c.isFriend(owner.Assembly)
	case dotnet.Protected:
		return c.mayDerive(user, owner)
	case dotnet.ProtectedInternal:
		return c.mayDerive(user, owner) || c.isFriend(owner.Assembly)
	case dotnet.PrivateProtected:
		return c.mayDerive(user, owner) && c.isFriend(owner.Assembly)
	}
	return false
}

// mayDerive reports whether user, or a class around it, may derive from base.
func (c *checker) mayDerive(user, base *dotnet.Type) bool {
	for ; user != nil; user = user.Outer {
		if c.mayAssign(base.Ref(), user.Ref()) {
			return true
		}
	}
	return false
}

func (c *checker) isFriend(of *dotnet.Assembly) bool {
	if c.friends[of] == nil {
		c.friends[of] = []string{}
		for _, attribute := range of.Attributes() {
			if attribute.Type.Name == "System.Runtime.CompilerServices.InternalsVisibleToAttribute" {
				_, values := attribute.Arguments()
				name, _, _ := strings.Cut(argument[string](values, 0), ",")
				c.friends[of] = append(c.friends[of], strings.ToLower(strings.TrimSpace(name)))
			}
		}
	}
	return slices.Contains(c.friends[of], strings.ToLower(c.mod.Name))
}
