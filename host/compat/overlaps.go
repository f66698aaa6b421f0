package compat

import (
	"cmp"
	"slices"
	"strings"

	"vtlua/host/formats/dotnet"
)

// Overlap is a method on which mods can collide.
type Overlap struct {
	Target  string         `json:"target"`
	Method  string         `json:"method"` // as C# declares it, which tells overloads apart
	Patches []OverlapPatch `json:"patches"`
}

// OverlapPatch is one mod's patch of such a method.
type OverlapPatch struct {
	Mod    string `json:"mod"`
	GUID   string `json:"guid"`
	Kind   string `json:"kind"` // prefix, postfix, transpiler, finalizer or ilmanipulator
	Method string `json:"method"`
	Skips  bool   `json:"skips"` // a prefix that can skip the original
}

func (p patch) skips() bool {
	setsRunOriginal := func(parameter dotnet.Parameter) bool {
		return parameter.Name == "__runOriginal" && parameter.Type.Kind == dotnet.ByReference
	}
	return p.kind == prefix && (mayReturnFalse(p.method) || slices.ContainsFunc(p.method.Parameters(), setsRunOriginal))
}

// overlaps finds the methods that two mods rewrite, or that one can skip and another patches.
func overlaps(patches []patch) []Overlap {
	byTarget := map[*dotnet.Method][]patch{}
	for _, p := range patches {
		if !p.unapplied && p.kind != reverse {
			byTarget[p.target] = append(byTarget[p.target], p)
		}
	}
	all := []Overlap{}
	for method, patches := range byTarget {
		if !slices.ContainsFunc(patches, func(p patch) bool { return p.mod != patches[0].mod }) ||
			!slices.ContainsFunc(patches, func(p patch) bool { return p.rewrites() || p.skips() }) {
			continue
		}
		// Two copies of a mod are one mod, of which BepInEx loads one.
		mods, rewriting, skipped := map[string]*dll{}, map[string]bool{}, false
		var listed []OverlapPatch
		for _, p := range patches {
			id := cmp.Or(p.mod.guid, p.mod.Name)
			if mods[id] = cmp.Or(mods[id], p.mod); mods[id] != p.mod {
				continue
			}
			if p.rewrites() {
				rewriting[id] = true
			}
			listed = append(listed, OverlapPatch{p.mod.title, p.mod.guid, strings.ToLower(string(p.kind)), userName(p.method), p.skips()})
			skipped = skipped || listed[len(listed)-1].Skips
		}
		if len(rewriting) > 1 || skipped && len(mods) > 1 {
			all = append(all, Overlap{target(method.Owner.Name, method.Name), methodText(method, len(method.Parameters())), listed})
		}
	}
	slices.SortFunc(all, func(a, b Overlap) int {
		return cmp.Or(cmp.Compare(a.Target, b.Target), cmp.Compare(a.Method, b.Method))
	})
	return all
}
