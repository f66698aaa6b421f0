package check

import (
	"cmp"
	"errors"
	"runtime"
	"runtime/debug"
	"slices"

	"vtlua/app"
	"vtlua/app/scaffold"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/compat"
	"vtlua/host/config/project"
	"vtlua/host/machine"
	"vtlua/host/machine/modmanager"
)

// Compat is `vtlua compat`: it fills in what the command line leaves out, and
// checks. The report's Problems are all that kept it from checking everything.
func Compat(a *app.App, in compat.Input) (*compat.Report, error) {
	// Nearly all that a check allocates is in use until it ends. So the first collection
	// waits for 64 MB, which few packs reach, and the later ones are rare.
	debug.SetGCPercent(1600)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, 400)
	if err := a.LoadProject(project.Find(".")); err != nil {
		return nil, err
	}
	if a.Project != nil {
		in.Ignore = a.Project.Compat.Ignore
	}
	named, err := in.Mods, error(nil)
	if named == nil {
		if in.Mods, err = defaultMods(a); err != nil {
			return nil, err
		}
	} else if a.Profile != "" {
		profile, err := findProfile(a)
		if err != nil {
			return nil, err
		}
		in.Profile = profile.Dir
	}
	if in.Against == nil {
		if in.Against, err = DefaultGame(a); err != nil {
			return nil, err
		}
	}
	report, err := compat.Check(a.Work, in)
	if err != nil {
		return nil, err
	}
	problems := fault.Problems{report.Problems}
	for _, path := range named {
		checked := slices.ContainsFunc(report.Mods, func(m *compat.Mod) bool { return m.Source == path || files.Inside(m.File, path) })
		problems.Refuse(!checked && report.Problems == nil, path, "holds no mod's DLL", "name the mod's DLL, its folder or its zip")
	}
	problems.Refuse(named == nil && len(report.Mods) == 0 && report.Problems == nil, "", "there is no mod to check", "name one: vtlua compat MOD")
	fix := "name an install or its Managed folder with --against"
	if a.Sim {
		fix = "the simulator's is only a stub: drop --sim, or " + fix
	}
	problems.Refuse(!report.HasGame, "", "assembly_valheim was not supplied, so nothing was checked against the game", fix)
	report.Problems = problems.Err()
	return report, nil
}

func findProfile(a *app.App) (*modmanager.Profile, error) {
	m, err := a.Machine()
	if err != nil {
		return nil, err
	}
	return modmanager.Find(m, a.Profile)
}

// defaultMods are the project's, with all of a profile as `vtlua smoke` would load it.
func defaultMods(a *app.App) (paths []string, _ error) {
	p := a.Project
	if p == nil && a.Profile == "" {
		found, err := scaffold.FindMod(a.Work, ".", "")
		if err != nil {
			return nil, err
		}
		return append([]string{found.Path}, found.Plugins...), nil
	}
	m, err := a.Machine()
	if err != nil {
		return nil, err
	}
	if a.Profile != "" {
		profile, err := findProfile(a)
		if err != nil {
			return nil, err
		}
		if p == nil {
			return []string{profile.Dir}, nil
		}
		// It warns of what cannot be staged, and nothing is staged here.
		if p, err = (project.Smoke{Profile: profile, Warn: func(error) {}}).Project(a.Work, p); err != nil {
			return nil, err
		}
	}
	for _, name := range p.SessionNames() {
		described, err := p.Spec(m, name)
		if err != nil {
			return nil, err
		}
		for _, g := range described.Games {
			for _, in := range g.Mods.Code() {
				paths = append(paths, in.Path)
			}
		}
	}
	return paths, nil
}

// DefaultGame is the machine's client or else its dedicated server, after the loader that a run would use.
func DefaultGame(a *app.App) ([]string, error) {
	m, err := a.Machine()
	if err != nil {
		return nil, err
	}
	roles := []machine.Role{machine.Client, machine.Server}
	if a.Game == "" && a.ServerInstall != "" {
		roles = roles[1:]
	}
	var missing error
	for _, role := range roles {
		env, err := m.Environment(a.Work, role)
		if err == nil && (env.Loader == "" || a.InPlace) {
			return []string{env.Install}, nil
		} else if err == nil {
			return []string{env.Loader, env.Install}, nil
		}
		if missing = cmp.Or(missing, err); a.Game != "" {
			break
		}
	}
	refusal := fault.From(missing)
	return nil, refusal.WithFix("%s; or name any folder of the game's assemblies with --against", refusal.Fix)
}

// splitBroken parts the errors of the project's own mod, which fail a check, from the other warnings.
func splitBroken(warnings error) (broken, rest error) {
	for _, warning := range fault.Split(warnings) {
		if errors.As(warning, new(compat.Broken)) {
			broken = errors.Join(broken, warning)
		} else {
			rest = errors.Join(rest, warning)
		}
	}
	return broken, rest
}
