package app

import (
	"context"

	"vtlua/host/build"
	"vtlua/host/machine"
	"vtlua/host/machine/modmanager"
	"vtlua/host/run"
)

// Builder builds the project's mod, and knows the installs and profiles to protect from that build.
func (a *App) Builder(ctx context.Context) (build.Builder, error) {
	if err := build.Check(a.Project); err != nil {
		return build.Builder{}, err
	}
	m, err := run.In(ctx).Run.Machine()
	if err != nil {
		return build.Builder{}, err
	}
	b := build.Builder{Project: a.Project}
	machines := []*machine.Machine{m}
	if local, err := machine.Local(); a.Sim && err == nil { // the build is real under --sim too
		machines = append(machines, local)
	}
	for _, m := range machines {
		b.Installs = append(b.Installs, modmanager.Folders(m)...)
		for _, role := range []machine.Role{machine.Client, machine.Server} {
			if env, err := m.Environment(ctx, role); err == nil {
				b.Installs = append(b.Installs, env.Install)
			}
		}
		if profile, err := modmanager.Find(m, a.Profile); a.Profile != "" && err == nil {
			b.Installs = append(b.Installs, profile.Dir)
		}
	}
	return b, nil
}
