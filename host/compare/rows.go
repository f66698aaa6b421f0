package compare

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"vtlua/host/base/fault"
	"vtlua/host/run/evidence"
	"vtlua/host/run/report"
)

// rows pairs the arms' tests, in the order in which they ran.
func rows(parent, candidate *evidence.Result, isRow func(evidence.StepResult) bool) []report.Row {
	type key struct {
		file, name, session string
		nth                 int
	}
	all, places := []report.Row{}, map[key]int{}
	for _, result := range []*evidence.Result{parent, candidate} {
		seen := map[key]int{}
		for _, step := range result.Steps {
			if !isRow(step) {
				continue
			}
			k := key{step.File, step.Name, step.Session, 0}
			seen[k]++
			k.nth = seen[k]
			if _, known := places[k]; !known {
				places[k], all = len(all), append(all, report.Row{Test: step.Name, Parent: evidence.NotRun, Candidate: evidence.NotRun})
			}
			if result == parent {
				all[places[k]].Parent, all[places[k]].ParentStep = step.Outcome(), step.ID
			} else {
				all[places[k]].Candidate, all[places[k]].CandidateStep = step.Outcome(), step.ID
			}
		}
	}
	for i := range all {
		all[i].Change = change(all[i].Parent, all[i].Candidate)
	}
	return all
}

func change(parent, candidate evidence.Outcome) report.Change {
	bad := func(o evidence.Outcome) bool { return o == evidence.Failed || o == evidence.Errored }
	switch {
	case bad(parent) && bad(candidate):
		return report.StillFailing
	case parent == candidate:
		return report.Unchanged
	case parent == evidence.Failed && candidate == evidence.Passed:
		return report.Fixed
	case parent == evidence.Passed && candidate != evidence.NotRun:
		return report.Regressed
	}
	return report.Inconclusive
}

// incidental matches what differs between any two boots of one build.
var incidental = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + strings.Join([]string{
		`vtlua[a-z]{10}`,                                  // a world's or a character's name
		`\b(client|server)-[a-z2-7]{8}\b`,                 // a profile's
		`\b[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}\b`, // a GUID or an MD5
		`\b0x[0-9a-f]+|\b[0-9a-f]{8,}\b`,                  // an address or an id
		`(-|\b)\d+([.,:T/-]-?\d+)*( ?[AP]M\b)?`,           // a number, a time or a date; not the end of a name such as wood_pole2
		`_\d{5,}`,                                         // a Steam id
	}, "|"))
})

// newFindings are the candidate's log findings that the parent lacks, each once.
func newFindings(parent, candidate *evidence.Result) []evidence.Finding {
	mask := func(result *evidence.Result, text string) string {
		return incidental().ReplaceAllString(strings.ReplaceAll(text, result.Dir, ""), "#")
	}
	known, found := map[[4]string]bool{}, []evidence.Finding{}
	told := map[[2]string]string{} // a message → the log in which it was first new
	for _, result := range []*evidence.Result{parent, candidate} {
		for _, f := range result.Findings {
			key := [4]string{f.Role, f.Pattern, mask(result, f.Plugin), mask(result, f.Text)}
			if !known[key] && result == candidate && !f.Folded {
				// Unity's log repeats BepInEx's lines, with or without their heading.
				actor, _, _ := strings.Cut(f.Role, " ")
				message := key[3]
				if _, rest, headed := strings.Cut(message, "] "); headed && strings.HasPrefix(message, "[") {
					message = rest
				}
				if key := [2]string{actor, message}; told[key] == "" || told[key] == f.Role {
					told[key], found = f.Role, append(found, f)
				}
			}
			known[key] = true
		}
	}
	return found
}

// checkDropped fails each test that the parent ran and the candidate left out.
// The candidate's own run passes without it, so only the comparison can tell.
func checkDropped(rows []report.Row) error {
	var all []error
	for _, row := range rows {
		ran := row.Parent != evidence.Skipped && row.Parent != evidence.NotRun
		if ran && row.Candidate == evidence.Skipped || row.Parent == evidence.Passed && row.Candidate == evidence.NotRun {
			all = append(all, fault.New(fault.Failed, "%q ran on the parent, and was %s on the candidate", row.Test, row.Candidate).
				WithFix("make it run on both builds under one name, or leave it out of both, as with --exclude-tags"))
		}
	}
	return errors.Join(all...)
}
