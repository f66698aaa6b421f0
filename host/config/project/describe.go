package project

import (
	"cmp"
	"context"
	"slices"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/formats/bepinex"
)

// Plugin is a plugin that the mod declares.
type Plugin struct {
	GUID, Name, Version string
	Client, Server      bool // BepInEx loads it in that program
}

// ModDLLs reads the DLLs of the project's mod. Its dependencies are not among them, so the error may name those.
func (p *Project) ModDLLs(ctx context.Context) ([]bepinex.DLL, error) {
	if *p.Mod == "" {
		return nil, nil
	}
	mod, err := p.pluginsOf(p.input("mod", FileName+": mod", Entry{Path: decode.Path(*p.Mod), flag: p.modFlag}))
	if err != nil {
		return nil, err
	}
	return bepinex.Check(ctx, bepinex.Set{Plugins: []bepinex.File{mod}, Process: "valheim"})
}

// Declared reads the plugins of the project's mod.
func (p *Project) Declared(ctx context.Context) ([]Plugin, error) {
	plugins := []Plugin{}
	if *p.Mod == "" {
		return plugins, nil
	}
	dlls, err := p.ModDLLs(ctx)
	for _, dll := range dlls {
		for _, d := range dll.Plugins {
			plugins = append(plugins, Plugin{d.GUID, d.Name, d.Version.String(), d.RunsIn("valheim"), d.RunsIn("valheim_server")})
		}
	}
	if len(plugins) == 0 {
		return nil, cmp.Or(err, fault.Ended(ctx))
	}
	return plugins, nil
}

// Outline is what a script may know of a session before it boots.
type Outline struct {
	Name           string
	Client, Server *GameOutline
	Clients        []*GameOutline // Client is the first
}

// GameOutline describes a session's client or server.
type GameOutline struct {
	Name           string
	Owned, Vanilla bool
	Mod            bool // it loads a mod
}

// Outlines describes the sessions: the default one, then the others by name.
func (p *Project) Outlines() (all []Outline) {
	for _, name := range p.SessionNames() {
		o := Outline{Name: name, Clients: []*GameOutline{}}
		for _, g := range p.Sessions[name].Games {
			if one := (&GameOutline{Name: g.Name, Owned: g.Owned(), Vanilla: g.Own.Vanilla, Mod: p.loadsMod(g)}); g.IsServer() {
				o.Server = one
			} else {
				o.Client, o.Clients = cmp.Or(o.Client, one), append(o.Clients, one)
			}
		}
		if name == DefaultSession {
			all = slices.Insert(all, 0, o)
		} else {
			all = append(all, o)
		}
	}
	return all
}
