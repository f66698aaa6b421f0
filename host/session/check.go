package session

import (
	"context"
	"errors"
	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
	"vtlua/host/session/remote"
	"vtlua/stdlib/gameplay"
)

// Check finds every problem of a spec that shows without staging or starting
// anything, on m. Staging makes the same checks.
func Check(ctx context.Context, m *machine.Machine, described *spec.Session, inPlace bool) (problems, warnings error) {
	described = described.Copy()
	all := computers{machine: func() (*machine.Machine, error) { return m, nil }, inPlace: inPlace, hosts: remote.Hosts{InPlace: inPlace}}
	defer all.hosts.Close(ctx)
	on, err := all.place(ctx, described)
	if err != nil {
		return err, nil
	}
	problems, warnings = complete(ctx, on, described, nil)
	for _, g := range described.Games {
		warnings = errors.Join(warnings, gameplay.Warning(gameplayBreaks(ctx, on[g], g)))
	}
	return problems, fault.Distinct(warnings)
}

// complete fills in s for one boot, and checks it.
func complete(ctx context.Context, on placed, s *spec.Session, taken []int) (problems, warnings error) {
	found := fault.Problems{fault.At("world", s.IdentifyWorld())}
	for _, g := range s.Games {
		err := on[g].Fill(ctx, g, taken)
		if err == nil {
			err = s.Complete(g)
		}
		found.Add(g.Label, err)
		taken = append(taken, g.Port)
	}
	var installs []*install.Install
	incomplete := found.Err() != nil
	for _, g := range s.Games {
		if g.FromPlan() && incomplete { // a plan's checks presume a valid plan; those of mods do not
			continue
		}
		checked := on[g].Check(ctx, g)
		if found, warnings = append(found, checked.Problems), errors.Join(warnings, checked.Warnings); checked.Install != nil {
			installs = append(installs, checked.Install)
		}
	}
	if len(installs) > 1 {
		found.Add("", install.CheckNetworkVersions(installs...))
	}
	return fault.Distinct(found...), fault.Distinct(warnings)
}
