package project

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/machine/modmanager"
)

// SmokeSession is the one session of a smoke test's project.
const SmokeSession = "smoke"

const withFlag = "--with"

// Smoke is what the command line says of a smoke test. Its paths are relative
// to the working directory.
type Smoke struct {
	Mod      string // "": the project's, or none without a project
	With     []string
	Needs    []string // the dependencies that were found with Mod
	Optional []string // assemblies that the mod runs without
	Server   bool
	Profile  *modmanager.Profile // to load whole, or nil
	Warn     func(error)
}

// Project is the one to run the smoke test in, with one session of one game.
// It takes all else from base, unless that is nil or is about another mod.
func (s Smoke) Project(ctx context.Context, base *Project) (*Project, error) {
	p, err := s.withMod(ctx, base)
	if err != nil {
		return nil, err
	}
	plugins, err := p.Declared(ctx)
	if err != nil {
		return nil, err
	} else if len(plugins) == 0 && s.Profile == nil {
		return nil, fault.At(FileName+": mod", fault.New(fault.Invalid, "is false, so there is nothing to try").WithFix("name a mod: vtlua smoke MOD"))
	}
	client, server := p.smokeGames()
	serverOnly := client == nil && server != nil || len(plugins) > 0 && !slices.ContainsFunc(plugins, func(d Plugin) bool { return d.Client })
	game := cmp.Or(client, NewClient()).clone()
	game.Name, game.place, game.Admin = NewClient().Name, "", false
	if game.Enter = true; s.Server || serverOnly {
		game = cmp.Or(server, NewServer()).clone()
	}
	own := &game.Own
	all := slices.Clone(*cmp.Or(own.Plugins, &p.Plugins))
	for _, plugin := range s.Needs {
		all = append(all, Entry{Path: p.fromHere(plugin), flag: "found here"})
	}
	for _, plugin := range s.With {
		all = append(all, Entry{Path: p.fromHere(plugin), flag: withFlag})
	}
	p.Configs = *cmp.Or(own.Configs, &p.Configs)
	own.Plugins, own.Configs, p.Plugins = nil, nil, all
	p.Sessions = map[string]Session{SmokeSession: {Games: []*Game{game}}}
	if s.Profile != nil {
		return p, p.addProfile(ctx, s.Profile, s.Warn)
	}
	return p, nil
}

func (s Smoke) withMod(ctx context.Context, base *Project) (*Project, error) {
	if s.Mod == "" && base == nil {
		return Read(".", decode.Object{{Key: "mod", Value: false}})
	}
	if s.Mod == "" {
		p := *base
		return &p, nil
	}
	alone, err := Read(".", decode.Object{{Key: "mod", Value: s.Mod}})
	if err != nil {
		return nil, err
	}
	if alone.modFlag, alone.OptionalReferences = "MOD", s.Optional; base == nil {
		return alone, nil
	}
	given, err := alone.Declared(ctx)
	if err != nil {
		return nil, err
	}
	own, unbuilt := base.Declared(ctx)
	if unbuilt == nil && !slices.ContainsFunc(own, func(d Plugin) bool { return d.GUID == given[0].GUID }) {
		return alone, nil
	}
	p := *base
	p.Mod, p.modFlag = new(Mod(p.fromHere(s.Mod))), alone.modFlag
	return &p, nil
}

// smokeGames are the project's first client and server that run its mod by
// themselves, so that their settings and dependencies hold for a smoke test.
func (p *Project) smokeGames() (client, server *Game) {
	anyClient := false
	for _, o := range p.Outlines() {
		for _, g := range p.Sessions[o.Name].Games {
			anyClient = anyClient || !g.IsServer() && p.loadsMod(g)
			switch {
			case !p.loadsMod(g) || g.Own.Mod != nil || !g.Owned() || g.Joins():
			case g.IsServer():
				server = cmp.Or(server, g)
			default:
				client = cmp.Or(client, g)
			}
		}
	}
	if client == nil && anyClient {
		client = NewClient()
	}
	return client, server
}

// fromHere turns a path of the command line into one of the project, and leaves
// a package's name as it is.
func (p *Project) fromHere(path string) decode.Path {
	_, missing := os.Stat(path)
	full, err := filepath.Abs(path)
	if here, _ := filepath.Abs("."); err != nil || p.Dir == "." || p.Dir == here || missing != nil && modmanager.IsPackageName(path) {
		return decode.Path(path)
	}
	return decode.Path(full)
}
