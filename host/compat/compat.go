// Package compat finds what a mod uses and a game no longer has, from the DLLs
// alone. Its rules are Mono's for binding, and HarmonyX 2.9's for patches. An
// error is what throws when it is reached. What cannot be decided, because an
// assembly was not supplied, is counted as unchecked.
package compat

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"vtlua/host/base/fault"
)

// Input says what to check against what.
type Input struct {
	Mods    []string          // DLLs, folders and zips
	Profile string            // a folder of further mods, but for its copies of Mods; or ""
	Against []string          // installs, folders of assemblies and DLLs; of two with one assembly, the first counts
	Since   string            // the game before its update, or ""
	Ignore  map[string]string // the reason for each target whose findings are accepted
}

// Report is what a check found.
type Report struct {
	Game      string      `json:"game"` // its version; "" if that is unknown
	Mods      []*Mod      `json:"mods"`
	Overlaps  []Overlap   `json:"overlaps"`
	Unchecked []Unchecked `json:"unchecked"`
	Notes     []string    `json:"notes,omitempty"` // what to know of the assemblies that were supplied

	// Problems are the files that could not be read, which Unchecked names too.
	Problems error `json:"-"`
	// HasGame is false without assembly_valheim, when only the rest was checked.
	HasGame bool `json:"-"`
}

// Mod is one DLL's findings, the errors first.
type Mod struct {
	File     string     `json:"file"` // in a zip, the archive's path and then the entry's
	GUID     string     `json:"guid"` // of its first plugin; "" for a library
	Name     string     `json:"name"`
	Version  string     `json:"version"`
	Findings []*Finding `json:"findings"`
	Ignored  []*Finding `json:"ignored,omitempty"`

	Source string `json:"-"` // the entry of Input.Mods that holds it
}

// Unchecked is an assembly that was not supplied, or a file that was passed over.
type Unchecked struct {
	Assembly   string `json:"assembly,omitempty"`
	References int    `json:"references,omitempty"` // the mods' to that assembly
	File       string `json:"file,omitempty"`
	Reason     string `json:"reason"`
}

// Count is the number of a mod's findings with that severity.
func (m *Mod) Count(severity Severity) (n int) {
	for _, f := range m.Findings {
		if f.Severity == severity {
			n++
		}
	}
	return n
}

// Broken reports whether any mod has an error.
func (r *Report) Broken() bool {
	return slices.ContainsFunc(r.Mods, func(m *Mod) bool { return m.Count(Error) > 0 })
}

// Check reads the DLLs and judges each mod. One that cannot be read is among
// the report's Problems, and does not stop the others.
func Check(ctx context.Context, in Input) (*Report, error) {
	r := &reader{ctx: ctx}
	mods := r.mods(in.Mods)
	if in.Profile != "" {
		mods = append(mods, r.others(in.Profile, mods)...)
	}
	supplied := r.assemblies(in.Against, mods)
	preload(supplied, mods)
	var older []*dll
	if in.Since != "" {
		if older = r.assemblies([]string{in.Since}, nil); newLibrary(older, nil).game() == nil {
			r.failed(in.Since, fault.New(fault.Invalid, "holds no %s.dll", gameAssembly).WithFix("name the older game's install or its Managed folder"))
		}
	}
	// Damage shows only when its place is read, and would pass for missing members: so start again without that DLL.
	for {
		report, err := judge(ctx, mods, supplied, older, in.Ignore)
		if err != nil {
			return nil, err
		}
		before := len(mods) + len(supplied) + len(older)
		mods, supplied, older = r.sound(mods), r.sound(supplied), r.sound(older)
		if len(mods)+len(supplied)+len(older) == before {
			report.Unchecked = append(report.Unchecked, r.passedOver...)
			report.Notes, report.Problems = append(r.notes, report.Notes...), errors.Join(r.problems...)
			return report, nil
		}
	}
}

func judge(ctx context.Context, mods, supplied, older []*dll, ignore map[string]string) (*Report, error) {
	mods = withoutCopies(mods, supplied)
	defer decodeAhead(ctx, mods)()
	l, old := newLibrary(supplied, mods), newLibrary(older, nil)
	report := &Report{Mods: []*Mod{}, Unchecked: []Unchecked{}}
	if game := l.game(); game != nil {
		report.HasGame, report.Game = true, gameVersion(game.Assembly)
		if l.publicized(game.Assembly) {
			report.Notes = append(report.Notes, game.file+" is publicized, so the use of private members is unchecked")
		}
	}
	var patches []patch
	unchecked, added := map[string]int{}, patcherNames(mods)
	for _, d := range mods {
		if err := fault.Ended(ctx); err != nil {
			return nil, err
		}
		c := newChecker(l, d, unchecked, added)
		c.checkReferences()
		c.checkClasses()
		c.checkCalls()
		c.checkPatchClasses()
		c.checkBodies(old)
		report.Mods, patches = append(report.Mods, c.result(ignore)), append(patches, c.patches...)
	}
	report.Overlaps = overlaps(patches)
	for _, name := range slices.Sorted(maps.Keys(unchecked)) {
		report.Unchecked = append(report.Unchecked, Unchecked{Assembly: name, References: unchecked[name], Reason: "not supplied"})
	}
	slices.SortStableFunc(report.Unchecked, func(a, b Unchecked) int { return cmp.Compare(b.References, a.References) })
	return report, fault.Ended(ctx)
}
