package computer

import (
	"context"
	"path/filepath"
	"slices"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/compat"
	"vtlua/host/config/spec"
)

// checkCompat holds the game's mods against its install and each other. It
// refuses nothing, since code that is broken may never run.
func (g game) checkCompat(ctx context.Context) (warnings error) {
	inputs := g.Mods.Code()
	if len(inputs) == 0 {
		return nil
	}
	in := compat.Input{Ignore: g.Mods.Ignored}
	for _, input := range inputs {
		in.Mods = append(in.Mods, input.Path)
	}
	if g.install != nil {
		in.Against = []string{string(g.loader()), g.install.Managed}
	}
	report, err := compat.Check(ctx, in)
	if err != nil { // interrupted, which the next step reports
		return nil
	}
	g.Compat = report
	var found fault.Problems
	for _, m := range report.Mods {
		switch input := inputs[slices.Index(in.Mods, m.Source)]; {
		// A library that ships in the mod's folder is as much somebody else's as a dependency.
		case input.Role == spec.RoleMod && (m.GUID != "" || m.File == m.Source):
			found.Add(input.Label, report.OwnProblems(m))
		default:
			found.Add(input.Label, report.OthersProblem(m))
		}
	}
	for _, problem := range fault.Split(report.Problems) {
		// What is wrong with the install's files is for the other checks to say.
		unread := fault.From(problem)
		if i := slices.IndexFunc(in.Mods, func(path string) bool { return files.Inside(unread.Where, path) }); i >= 0 {
			found.Add(inputs[i].Label, fault.New(fault.Invalid, "%s was not checked against the game: %s", filepath.Base(unread.Where), unread.Message))
		}
	}
	return found.Err()
}
