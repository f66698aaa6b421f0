package machine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
)

// What `vtlua setup` stores under Machine.Data.
const (
	LoaderDir = "loader"
	CLIDir    = "cli"
)

// Environment finds the role's game and what goes with it. Each field comes from
// the first of these that gives it: the command line, environments.json, what
// setup stored, and Steam. Nothing is created.
func (m *Machine) Environment(ctx context.Context, role Role) (Environment, error) {
	if role == Server {
		return m.EnvironmentOf(ctx, role, m.Overrides.ServerInstall)
	}
	return m.EnvironmentOf(ctx, role, m.Overrides.Game)
}

// EnvironmentOf is Environment for the install that a plan names.
func (m *Machine) EnvironmentOf(ctx context.Context, role Role, install string) (Environment, error) {
	err := decode.CheckPath(install)
	if err == nil && install != "" {
		install, err = filepath.Abs(install)
	}
	if err != nil {
		return Environment{}, err
	}
	env, err := m.listed(ctx, role, install)
	if err != nil {
		return Environment{}, err
	}
	env.Role, env.Name = role, cmp.Or(env.Name, "local-"+string(role))
	if env.Install = cmp.Or(install, env.Install); env.Install == "" {
		if env.Install, err = m.steamInstall(role); err != nil {
			return Environment{}, err
		}
	}
	if env.Architecture == "" {
		env.Architecture = X64
		if m.OS == MacOS {
			env.Architecture = m.Architecture
		}
	}
	env.Loader = cmp.Or(env.Loader, m.stored(LoaderDir, "BepInEx"))
	env.CLI = m.stored(CLIDir, "valheimCLI.dll")
	if env.Runtime == "" {
		env.Runtime = m.runtime(env)
	}
	if overlap(env.Runtime, env.Install) {
		return Environment{}, fault.New(fault.Refused, "the folder for profiles, %s, lies inside or around the install %s", env.Runtime, env.Install).
			WithFix("give the environment a runtime apart from the install in %s, or move VTLUA_HOME", environmentsFile)
	}
	return env, nil
}

// stored is the folder in Data if setup has filled it, and else "".
func (m *Machine) stored(folder, holds string) string {
	dir := filepath.Join(m.Data, folder)
	if _, err := os.Stat(filepath.Join(dir, holds)); err != nil {
		return ""
	}
	return dir
}

func overlap(a, b string) bool { return files.Inside(a, b) || files.Inside(b, a) }

// runtime picks the folder for profiles. Where a profile hard-links the game,
// it must be on the install's volume, which for a second Steam library is not
// the data folder's. If no place will do, linking says so when it fails.
func (m *Machine) runtime(env Environment) string {
	usual := filepath.Join(m.Data, "runs", env.Name)
	if m.OS == MacOS || m.OS == Linux && env.Role == Client {
		return usual
	}
	for _, dir := range append([]string{usual}, besideInstall(files.Resolved(env.Install), env.Name)...) {
		// Under a path with an accent, as in many a user's name, Mono on Windows
		// throws "Illegal byte sequence" at the first Harmony patch.
		breaksMono := m.OS == Windows && !isASCII(dir) && isASCII(env.Install)
		if !breaksMono && !overlap(dir, env.Install) && canLink(env.Install, nearestExisting(dir)) {
			return dir
		}
	}
	return usual
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

// besideInstall lists the places on an install's volume that its user can
// write to: the Steam library, a Windows drive's root, and the install's parent.
func besideInstall(install, name string) []string {
	var places []string
	parent := filepath.Dir(install)
	if apps := filepath.Dir(parent); filepath.Base(parent) == "common" && filepath.Base(apps) == "steamapps" {
		places = append(places, filepath.Dir(apps))
	}
	if drive := filepath.VolumeName(install); drive != "" {
		places = append(places, drive+`\`)
	}
	places = append(places, parent)
	for i := range places {
		places[i] = filepath.Join(places[i], "vtlua-runs", name)
	}
	return places
}
