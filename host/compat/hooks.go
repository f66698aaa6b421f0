package compat

import (
	"strings"

	"vtlua/host/formats/dotnet"
)

// HookGenPatcher makes MMHOOK_<assembly> anew for each game. It has a class
// On.Type and a class IL.Type for each type, with an event for each method.
const hooksPrefix = "MMHOOK_"

func isHooks(assembly string) bool { return strings.HasPrefix(assembly, hooksPrefix) }

// checkHook judges a subscription to such an event, or a call of the delegate
// orig_<event>, by the game's method: a copy of the hooks may be an older game's.
func (c *checker) checkHook(user *dotnet.Method, m *dotnet.MemberRef) *Finding {
	space, class, _ := strings.Cut(m.Owner.Name, ".")
	event, subscribes := strings.CutPrefix(m.Name, "add_")
	if !subscribes {
		var callsOriginal bool
		if class, event, callsOriginal = strings.Cut(class, "/orig_"); !callsOriginal || m.Name != "Invoke" || m.Signature == nil {
			return nil
		}
	}
	owner := c.resolve(&dotnet.TypeRef{From: c.mod.Assembly, Assembly: strings.TrimPrefix(m.Owner.Assembly, hooksPrefix), Name: class})
	if c.skip(owner.absent); owner.Type == nil && !owner.gone {
		return nil
	}
	hook := space + "." + shortName(class) + "." + event
	f := Finding{Kind: Lookup, Severity: Warning, Target: target(class, event), Message: "the hook " + hook + " has no method any more",
		logged: [][]string{{"add_" + event}, {"hook_" + event}, {"orig_" + event}}}
	if owner.gone {
		return c.add(f)
	}
	method, exists := hookedMethod(owner.Type, event)
	switch {
	case !exists:
	case method == nil:
		return nil
	case subscribes:
		if space == "IL" {
			c.patches = append(c.patches, patch{mod: c.mod, kind: transpiler, method: user, target: method})
		}
		return nil
	case len(m.Signature.Parameters) == len(method.Parameters())+map[bool]int{false: 1}[method.Static()]:
		return nil
	default:
		f.Message = "the hook " + hook + " has other parameters now"
	}
	name, _, _ := strings.Cut(event, "_")
	if instead := c.similar(owner.Type, event); instead != nil {
		c.offer(&f, owner.Type, instead, "")
	} else {
		c.offer(&f, owner.Type, c.similar(owner.Type, name), "")
	}
	return c.add(f)
}

// hookedMethod finds an event's method. The event of an overload has its
// parameters' types after the name, and for those only the name is compared.
func hookedMethod(owner *dotnet.Type, event string) (_ *dotnet.Method, exists bool) {
	overloads := map[string][]*dotnet.Method{}
	for _, m := range owner.Methods() {
		if name := strings.ReplaceAll(strings.TrimPrefix(m.Name, "."), ".", "_"); m.Signature().Generics == 0 && strings.HasPrefix(event, name) {
			overloads[name] = append(overloads[name], m)
		}
	}
	for _, m := range overloads[event] {
		if len(overloads[event]) == 1 || len(m.Parameters()) == 0 {
			return m, true
		}
	}
	for name, all := range overloads {
		if len(all) > 1 && strings.HasPrefix(event, name+"_") {
			return nil, true
		}
	}
	return nil, false
}
