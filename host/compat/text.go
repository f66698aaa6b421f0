package compat

import (
	"fmt"
	"slices"
	"strings"
	"vtlua/host/base/fault"
)

const maxListed = 4

// listed joins the first few, and counts the rest.
func listed(items []string) string {
	if len(items) > maxListed+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:maxListed], ", "), len(items)-maxListed)
	}
	return strings.Join(items, ", ")
}

// Summary is the finding in one line, with who uses it.
func (f *Finding) Summary() string {
	if f.namesUser {
		return f.Message
	}
	users := make([]string, len(f.UsedBy))
	for i, user := range f.UsedBy {
		users[i] = shortTarget(user)
	}
	return f.Message + "; used by " + listed(users)
}

// GameName is "Valheim 0.221.10", or "Valheim" if its version is unknown.
func (r *Report) GameName() string { return strings.TrimSpace("Valheim " + r.Game) }

// Lines is the report for a terminal. They hold names from the DLLs as they are.
func (r *Report) Lines() (lines []string) {
	on, sound, broken := "", []string{}, 0
	if r.HasGame {
		on = " on " + r.GameName()
	}
	copies := map[[2]string]int{}
	for _, m := range r.Mods {
		copies[[2]string{m.Name, m.Version}]++
	}
	for _, m := range r.Mods {
		title := m.Name + " " + m.Version
		if copies[[2]string{m.Name, m.Version}] > 1 {
			title += " (" + m.File + ")"
		}
		if len(m.Findings)+len(m.Ignored) == 0 {
			sound = append(sound, title)
			continue
		}
		if lines = append(lines, m.lines(title+on)...); m.Count(Error) > 0 {
			broken++
		}
	}
	if len(r.Overlaps) > 0 {
		lines = append(lines, "Mods can collide on "+fault.Count(len(r.Overlaps), "method"))
	}
	for _, o := range r.Overlaps {
		lines = append(lines, "  "+o.summary())
	}
	if len(sound) > 0 {
		lines = append(lines, listed(sound)+on+": nothing found")
	}
	if len(r.Mods) > 1 {
		lines = append(lines, fmt.Sprintf("%d of %d DLLs have errors", broken, len(r.Mods)))
	}
	var absent []string
	references := 0
	for _, u := range r.Unchecked {
		if u.File != "" {
			lines = append(lines, "unchecked: "+u.File+": "+u.Reason)
		} else {
			absent, references = append(absent, u.Assembly), references+u.References
		}
	}
	if absent != nil {
		lines = append(lines, "unchecked: "+fault.Count(references, "reference")+" to what was not supplied: "+listed(absent))
	}
	for _, note := range r.Notes {
		lines = append(lines, "note: "+note)
	}
	return lines
}

func (m *Mod) lines(title string) []string {
	var counts []string
	for _, severity := range []Severity{Error, Warning} {
		if n := m.Count(severity); n > 0 {
			counts = append(counts, fault.Count(n, string(severity)))
		}
	}
	if len(m.Ignored) > 0 {
		counts = append(counts, fmt.Sprint(len(m.Ignored), " ignored"))
	}
	lines := []string{title + ": " + strings.Join(counts, ", ")}
	for _, f := range m.Findings {
		if lines = append(lines, "  "+map[Severity]string{Warning: "warning: "}[f.Severity]+f.Summary()); f.Advice != "" {
			lines = append(lines, "    "+f.Advice)
		}
	}
	return lines
}

func (o Overlap) summary() string {
	roles := []string{"can be skipped by", "is rewritten by", "is patched by"}
	mods, seen := make([][]string, len(roles)), map[string]bool{}
	for role := range roles {
		for _, p := range o.Patches {
			rewrites := slices.Contains([]string{"transpiler", "ilmanipulator"}, p.Kind)
			if []bool{p.Skips, rewrites, true}[role] && !seen[p.Mod] {
				seen[p.Mod], mods[role] = true, append(mods[role], p.Mod)
			}
		}
	}
	var parts []string
	for role, names := range mods {
		if names != nil {
			parts = append(parts, roles[role]+" "+listed(names))
		}
	}
	return o.Method + " " + strings.Join(parts, "; ")
}
