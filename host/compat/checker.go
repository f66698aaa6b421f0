package compat

import (
	"cmp"
	"slices"
	"strings"

	"vtlua/host/formats/dotnet"
)

// checker judges one mod.
type checker struct {
	*library
	mod       *dll
	unchecked map[string]int  // references to each assembly that was not supplied, of all mods
	added     map[string]bool // the names that a preloader patcher may add to the game

	findings   []*Finding
	byText     map[string]*Finding // by kind and message
	typeIsGone bool
	types      map[*dotnet.TypeRef][]*Finding
	members    map[*dotnet.MemberRef]*binding

	applied applied
	patches []patch
}

func newChecker(l *library, mod *dll, unchecked map[string]int, added map[string]bool) *checker {
	mod.decode()
	return &checker{library: l, mod: mod, unchecked: unchecked, added: added,
		byText: map[string]*Finding{},
		types:  map[*dotnet.TypeRef][]*Finding{}, members: map[*dotnet.MemberRef]*binding{},
		applied: applied{classes: map[*dotnet.Type]bool{}}}
}

// add keeps a finding, or gives the earlier one that says the same.
func (c *checker) add(f Finding) *Finding {
	if f.Severity == Error && c.added[f.Target[strings.LastIndexAny(f.Target, ":./")+1:]] {
		f.Severity, f.Advice = Warning, "a preloader patcher names it, and may add it as the game starts"
	}
	key := string(f.Kind) + f.Target + f.Message
	if c.byText[key] == nil {
		f.users, f.Instead = map[string]bool{}, append([]string{}, f.Instead...)
		c.byText[key], c.findings = &f, append(c.findings, &f)
	}
	return c.byText[key]
}

// skip counts a reference as unchecked, for want of an assembly.
func (c *checker) skip(assembly string) {
	if assembly != "" {
		c.unchecked[assembly]++
	}
}

func (c *checker) result(ignore map[string]string) *Mod {
	m := &Mod{File: c.mod.file, Source: c.mod.source, GUID: c.mod.guid, Name: c.mod.title, Version: c.mod.version, Findings: []*Finding{}}
	slices.SortStableFunc(c.findings, func(a, b *Finding) int { return cmp.Compare(a.Severity, b.Severity) })
	for _, f := range c.findings {
		if reason, ignored := ignore[f.Target]; ignored {
			f.Reason, m.Ignored = reason, append(m.Ignored, f)
		} else {
			m.Findings = append(m.Findings, f)
		}
	}
	return m
}

// patcherNames are the strings in the code of BepInEx's preloader patchers,
// which can add members to the game before it loads.
func patcherNames(mods []*dll) map[string]bool {
	names := map[string]bool{}
	for _, d := range mods {
		isPatcher := func(t *dotnet.Type) bool { return t.MethodsNamed("get_TargetDLLs") != nil }
		if !slices.Contains(d.References, "Mono.Cecil") {
			continue
		}
		if d.decode(); !slices.ContainsFunc(d.Types(), isPatcher) {
			continue
		}
		for _, t := range d.Types() {
			for _, m := range t.Methods() {
				for in := range m.Instructions {
					if in.Op == dotnet.Ldstr {
						names[in.Text()] = true
					}
				}
			}
		}
	}
	return names
}
