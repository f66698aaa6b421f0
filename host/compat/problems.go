package compat

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"vtlua/host/base/fault"
)

// Broken is the cause of an error that stands for a finding with the severity
// Error in the mod under test. Test for it with errors.As.
type Broken string

func (b Broken) Error() string { return string(b) }

// OwnProblems has an error for each finding of the mod under test.
func (r *Report) OwnProblems(m *Mod) error {
	var all []error
	for _, f := range m.Findings {
		text := r.title(m) + ": " + f.Summary()
		if f.Advice != "" {
			text += "\n    " + f.Advice
		}
		problem, fix := fault.New(fault.Refused, "%s", text), "if it does no harm"
		if f.Severity == Error {
			problem, fix = fault.New(fault.Refused, "%w", Broken(text)), "update the mod or, if that code never runs"
		}
		all = append(all, problem.WithFix("%s, accept it with compat = { ignore = { [%q] = \"why\" } }", fix, f.Target))
	}
	return errors.Join(all...)
}

// OthersProblem sums up the errors of somebody else's mod, or is nil without any.
func (r *Report) OthersProblem(m *Mod) error {
	n := m.Count(Error)
	if n == 0 {
		return nil
	}
	lines := []string{r.title(m) + ": " + fault.Count(n, "error")}
	for _, f := range m.Findings[:min(n, maxInstead)] {
		lines = append(lines, f.Summary())
	}
	if n > maxInstead {
		lines = append(lines, fmt.Sprintf("and %d more", n-maxInstead))
	}
	return fault.New(fault.Refused, "%s", strings.Join(lines, "\n    ")).WithFix("update it; vtlua compat says more")
}

func (r *Report) title(m *Mod) string {
	if !r.HasGame {
		return m.Name + " " + m.Version
	}
	return m.Name + " " + m.Version + " on " + r.GameName()
}

// Explain quotes the finding whose exception a record of a game's log is, or
// gives nothing. Of several mods that have it, the one with the GUID comes first.
func (r *Report) Explain(record, guid string) (lines []string) {
	if r == nil {
		return nil
	}
	for _, m := range r.Mods {
		findings := slices.Concat(m.Findings, m.Ignored)
		if i := slices.IndexFunc(findings, func(f *Finding) bool { return f.Explains(record) }); i >= 0 && (lines == nil || guid != "" && m.GUID == guid) {
			if lines = []string{"vtlua compat: " + r.title(m) + ": " + findings[i].Summary()}; findings[i].Advice != "" {
				lines = append(lines, "  "+findings[i].Advice)
			}
		}
	}
	return lines
}

// CheckIgnored refuses a list of accepted findings with an entry that is no target, or has no reason.
func CheckIgnored(field string, ignore map[string]string) error {
	var found fault.Problems
	for _, target := range slices.Sorted(maps.Keys(ignore)) {
		place := fmt.Sprintf("%s[%q]", field, target)
		found.Refuse(target == "" || strings.ContainsAny(target, "( "), place, "is no finding's target", `write it as vtlua compat --json does: "Outer/Inner::Member"`)
		found.Refuse(strings.TrimSpace(ignore[target]) == "", place, "has no reason", "say why the finding does no harm")
	}
	return found.Err()
}
