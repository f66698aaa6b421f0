package project

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/formats/bepinex"
	"vtlua/host/formats/logs"
	"vtlua/host/formats/saves"
	"vtlua/host/machine"
	"vtlua/host/machine/modmanager"
	"vtlua/host/session"
	"vtlua/host/stage"
)

// Spec is what the session of this name boots.
func (p *Project) Spec(m *machine.Machine, name string) (session.Spec, error) {
	s := p.Sessions[name]
	spec := session.Spec{Name: name, ReadOnly: p.ReadOnly, World: stage.World{Seed: p.World.Seed, UID: p.uid}}
	if p.World.Fixture != "" {
		spec.World = stage.World{Fixture: saves.PinnedDirectory{Source: decode.Path(p.World.Fixture.In(p.Dir))}}
	}
	var serverErr, clientErr error
	if s.Server != nil {
		spec.Server, serverErr = p.side(m, FileName+": sessions."+name+".server.", s.Server.Own, s.Server.LogScan)
		spec.Server.Server = &s.Server.Server
	}
	if s.Client != nil {
		spec.Client, clientErr = p.side(m, FileName+": sessions."+name+".client.", s.Client.Own, nil)
		spec.Client.Client, spec.Enter = &s.Client.Client, s.Client.Start == "world"
	}
	return spec, session.Distinct(serverErr, clientErr)
}

func (p *Project) rules(more map[string]logs.Rule, vanilla bool) (*logs.Rules, error) {
	rules := p.Rules
	if more != nil {
		table := map[string]logs.Rule{}
		maps.Copy(table, p.LogScan)
		maps.Copy(table, more)
		var err error
		if rules, err = logs.Compile(table); err != nil {
			return nil, err
		}
	}
	if vanilla && rules != nil {
		rules = rules.Vanilla()
	}
	return rules, nil
}

func (p *Project) side(m *machine.Machine, field string, own Own, logScan map[string]logs.Rule) (*session.Side, error) {
	mods := &session.Mods{Optional: p.OptionalReferences}
	rules, err := p.rules(logScan, own.Vanilla)
	side := &session.Side{Mods: mods, Rules: rules}
	if own.Vanilla {
		return side, err
	}
	choose := func(name string, mine *Paths, projects Paths) (string, Paths) {
		if mine != nil {
			return field + name, *mine
		}
		return FileName + ": " + name, projects
	}
	label, plugins := choose("plugins", own.Plugins, p.Plugins)
	problems := []error{err}
	for _, entry := range plugins {
		problems = append(problems, p.addPlugin(m, mods, label, entry))
	}
	if mod := cmp.Or(own.Mod, p.Mod); mod != nil && *mod != "" {
		// A probe calls into the mod, so it goes where the mod goes.
		for _, entry := range p.Probe {
			mods.Plugins = append(mods.Plugins, p.input("probe", FileName+": probe", entry))
		}
		if label = FileName + ": mod"; own.Mod != nil {
			label = field + "mod"
		}
		mods.Plugins = append(mods.Plugins, p.input("mod", label, Entry{Path: decode.Path(*mod), flag: p.modFlag}))
	}
	for _, entry := range p.Patchers {
		mods.Patchers = append(mods.Patchers, p.input("patcher", FileName+": patchers", entry))
	}
	label, configs := choose("configs", own.Configs, p.Configs)
	for _, entry := range configs {
		mods.Configs = append(mods.Configs, p.input("config", label, entry))
	}
	return side, errors.Join(problems...)
}

func (p *Project) input(role, label string, entry Entry) session.Input {
	in := session.Input{Role: role, File: bepinex.File{Label: cmp.Or(entry.flag, label+entry.label), Shown: string(entry.Path),
		Path: entry.Path.In(p.Dir), InstallAs: entry.As, Plugin: role == "mod" || role == "probe", InFolder: entry.flag == profileFlag}}
	if in.InFolder {
		in.Shown = filepath.Base(filepath.Dir(in.Path)) + "/" + filepath.Base(in.Path)
	}
	return in
}

// addPlugin takes a file or a folder, and failing that a mod manager's package.
func (p *Project) addPlugin(m *machine.Machine, mods *session.Mods, label string, entry Entry) error {
	in := p.input("plugin", label, entry)
	if _, err := os.Stat(in.Path); err == nil || !modmanager.IsPackageName(in.Shown) {
		mods.Plugins = append(mods.Plugins, in)
		return nil
	}
	if p.Profile == "" {
		return fault.At(in.Label, fault.New(fault.Refused, "%s is no file or folder of the project, and no mod manager's profile is selected", in.Shown).
			WithFix("pass --profile NAME to take the package from r2modman, Thunderstore Mod Manager or Gale"))
	}
	profile, err := modmanager.Find(m, p.Profile)
	if err != nil {
		return err
	}
	found, err := profile.Package(in.Shown)
	if in.Path = found.Plugins; in.Path != "" {
		mods.Plugins = append(mods.Plugins, in)
	}
	if in.Path, in.Role = found.Patchers, "patcher"; in.Path != "" {
		mods.Patchers = append(mods.Patchers, in)
	}
	return fault.At(in.Label, err)
}

// Adopt gives a raw plan's session the project's queries and log rules.
func (p *Project) Adopt(spec session.Spec) session.Spec {
	spec.ReadOnly = p.ReadOnly
	for _, side := range []*session.Side{spec.Server, spec.Client} {
		if side != nil && side.Rules == nil {
			side.Rules = p.Rules
		}
	}
	return spec
}

// Mods is what a game loads when its session names nothing of its own.
func (p *Project) Mods(m *machine.Machine) (*session.Mods, error) {
	side, err := p.side(m, "", Own{}, nil)
	return side.Mods, err
}
