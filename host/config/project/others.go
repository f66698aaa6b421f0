package project

import (
	"cmp"
	"context"
	"slices"

	"vtlua/host/machine/modmanager"
)

// WithOthers is p with more mods in every game that is not vanilla: those that
// --with names, and all of a profile unless that is nil.
func (p *Project) WithOthers(ctx context.Context, with []string, profile *modmanager.Profile, warn func(error)) (*Project, error) {
	extended := *p
	extended.Sessions = map[string]Session{}
	for name, s := range p.Sessions {
		s.Games = slices.Clone(s.Games)
		for i, g := range s.Games {
			if g.Own.Vanilla {
				continue
			}
			own := *p
			own.Mod, own.Plugins, own.Configs = cmp.Or(g.Own.Mod, p.Mod), slices.Clone(*cmp.Or(g.Own.Plugins, &p.Plugins)), *cmp.Or(g.Own.Configs, &p.Configs)
			for _, plugin := range with {
				own.Plugins = append(own.Plugins, Entry{Path: p.fromHere(plugin), flag: withFlag})
			}
			if profile != nil {
				if err := own.addProfile(ctx, profile, warn); err != nil {
					return nil, err
				}
				warn = func(error) {} // they are the same for every game
			}
			s.Games[i] = g.clone()
			s.Games[i].Own.Plugins, s.Games[i].Own.Configs, extended.Patchers = &own.Plugins, &own.Configs, own.Patchers
		}
		extended.Sessions[name] = s
	}
	return &extended, nil
}
