package bisect

import (
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/compat"
	"vtlua/host/run/evidence"
)

// The reasons to suspect a mod, the weakest first.
const (
	brokenElsewhere = iota + 1 // compat finds an error in it
	failsElsewhere             // another failing log line blames it
	warned                     // a warning during the failed test blames it
	overlaps                   // it patches a method of which the user's mod has a patch
	inStack
	explained // by an error that compat finds in it
	blamed    // by the failure's own log line
)

// suspicion rates each of the other mods by the first boot's logs and by compat.
func (b *bisection) suspicion(first *evidence.Result) []int {
	rating := make([]int, len(b.pack.mods))
	rate := func(reason int, is func(*mod) bool) {
		for i, m := range b.pack.mods {
			if is(m) {
				rating[i] = max(rating[i], reason)
			}
		}
	}
	var records []string
	for _, f := range first.Findings {
		if b.wanted.concerns(f) {
			records = append(records, f.Text+"\n"+strings.Join(f.Stack, "\n"))
			rate(map[bool]int{true: blamed, false: warned}[f.Failed], declares(f.GUID))
			rate(inStack, func(m *mod) bool { return f.Failed && slices.ContainsFunc(f.Stack, m.holdsFrame) })
		} else if f.Failed {
			rate(failsElsewhere, declares(f.GUID))
		}
	}
	if b.wanted.step != nil {
		records = append(records, b.wanted.step.Error)
	}
	for _, given := range b.env.Games.Given() {
		if given.Game.Compat != nil {
			b.rateByCompat(given.Game.Compat, records, rate)
		}
	}
	return rating
}

// rateByCompat takes what the first boot's check found. records are the failure's.
func (b *bisection) rateByCompat(report *compat.Report, records []string, rate func(reason int, is func(*mod) bool)) {
	for _, checked := range report.Mods {
		isIt := func(m *mod) bool {
			return strings.EqualFold(m.name, filepath.Base(checked.Source)) || declares(checked.GUID)(m)
		}
		for _, f := range checked.Findings {
			if slices.ContainsFunc(records, f.Explains) {
				rate(explained, isIt)
			} else if f.Severity == compat.Error {
				rate(brokenElsewhere, isIt)
			}
		}
	}
	for _, overlap := range report.Overlaps {
		if slices.ContainsFunc(overlap.Patches, func(p compat.OverlapPatch) bool { return slices.Contains(b.pack.ownGUIDs, p.GUID) }) {
			for _, patch := range overlap.Patches {
				rate(overlaps, declares(patch.GUID))
			}
		}
	}
}

// concerns reports whether a log line is the failure, or was written while its step ran.
func (f failure) concerns(line evidence.Finding) bool {
	if f.finding != nil {
		return f.isFinding(line)
	}
	return line.Test == f.step.Name || line.Failed && line.Test == "" && f.step.Phase != evidence.Scenario
}

func declares(guid string) func(*mod) bool {
	return func(m *mod) bool { return slices.Contains(m.guids, guid) }
}

func (m *mod) holdsFrame(line string) bool {
	line = strings.TrimPrefix(strings.TrimSpace(line), "at ")
	for _, dll := range m.dlls {
		if slices.ContainsFunc(dll.Types, func(name string) bool { return strings.HasPrefix(line, strings.ReplaceAll(name, "/", "+")+".") }) {
			return true
		}
	}
	return false
}
