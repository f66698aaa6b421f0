package project

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/config/spec"
	"vtlua/host/formats/bepinex"
	"vtlua/host/formats/logs"
	"vtlua/host/formats/saves"
	"vtlua/host/machine"
	"vtlua/host/machine/modmanager"
)

// Spec is what the session of this name boots.
func (p *Project) Spec(m *machine.Machine, name string) (*spec.Session, error) {
	s := &spec.Session{Name: name, ReadOnly: p.ReadOnly, World: spec.World{Seed: p.World.Seed, UID: p.uid}}
	if p.World.Fixture != "" {
		s.World = spec.World{Fixture: saves.PinnedDirectory{Source: decode.Path(p.World.Fixture.In(p.Dir))}}
	}
	var found fault.Problems
	for _, described := range p.Sessions[name].Games {
		var rulesErr, modsErr error
		g := described.Copy()
		g.Label = "sessions." + name + "." + described.Field()
		g.Rules, rulesErr = p.rules(g.LogScan, described.Own.Vanilla)
		g.Mods, modsErr = p.mods(m, FileName+": "+g.Label+".", described.Own)
		s.Games, found = append(s.Games, g), append(found, rulesErr, modsErr)
	}
	return s, fault.Distinct(found...)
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

func (p *Project) mods(m *machine.Machine, field string, own Own) (*spec.Mods, error) {
	mods := &spec.Mods{Optional: p.OptionalReferences, Bridge: p.Bridge, Ignored: p.Compat.Ignore}
	if own.Vanilla {
		return mods, nil
	}
	choose := func(name string, mine *Paths, projects Paths) (string, Paths) {
		if mine != nil {
			return field + name, *mine
		}
		return FileName + ": " + name, projects
	}
	label, plugins := choose("plugins", own.Plugins, p.Plugins)
	var problems []error
	for _, entry := range plugins {
		problems = append(problems, p.addPlugin(m, mods, label, entry))
	}
	if mod := cmp.Or(own.Mod, p.Mod); mod != nil && *mod != "" {
		// A probe calls into the mod, so it goes where the mod goes.
		for _, entry := range p.Probe {
			mods.Plugins = append(mods.Plugins, p.input(spec.RoleProbe, FileName+": probe", entry))
		}
		if label = FileName + ": mod"; own.Mod != nil {
			label = field + "mod"
		}
		mods.Plugins = append(mods.Plugins, p.input(spec.RoleMod, label, Entry{Path: decode.Path(*mod), flag: p.modFlag}))
	}
	for _, entry := range p.Patchers {
		mods.Patchers = append(mods.Patchers, p.input(spec.RolePatcher, FileName+": patchers", entry))
	}
	label, configs := choose("configs", own.Configs, p.Configs)
	for _, entry := range configs {
		mods.Configs = append(mods.Configs, p.input(spec.RoleConfig, label, entry))
	}
	return mods, errors.Join(append(problems, p.installZips(m, mods))...)
}

func (p *Project) input(role, label string, entry Entry) spec.Input {
	in := spec.Input{Role: role, File: bepinex.File{Label: cmp.Or(entry.flag, label+entry.label), Shown: string(entry.Path),
		Path: entry.Path.In(p.Dir), InstallAs: entry.As, Plugin: role == spec.RoleMod || role == spec.RoleProbe, InFolder: entry.flag == profileFlag}}
	if in.Other = entry.flag == profileFlag || entry.flag == withFlag; in.InFolder {
		in.Shown = filepath.Base(filepath.Dir(in.Path)) + "/" + filepath.Base(in.Path)
	}
	return in
}

// addPlugin takes a file or a folder, and failing that a mod manager's package.
func (p *Project) addPlugin(m *machine.Machine, mods *spec.Mods, label string, entry Entry) error {
	in := p.input(spec.RolePlugin, label, entry)
	if files.Exists(in.Path) || !modmanager.IsPackageName(in.Shown) {
		mods.Plugins = append(mods.Plugins, in)
		return nil
	}
	if p.Profile == "" {
		return fault.At(in.Label, fault.New(fault.Refused, "%s is no file or folder of the project, and no mod manager's profile is selected", in.Shown).
			WithFix("pass --profile NAME to take the package from r2modman, Thunderstore Mod Manager or Gale"))
	}
	return p.addPackage(m, mods, in)
}

// addPackage takes from the profile the package that in shows.
func (p *Project) addPackage(m *machine.Machine, mods *spec.Mods, in spec.Input) error {
	profile, err := modmanager.Find(m, p.Profile)
	if err != nil {
		return err
	}
	found, err := profile.Package(in.Shown)
	if in.Path = found.Plugins; in.Path != "" {
		mods.Plugins = append(mods.Plugins, in)
	}
	if in.Path, in.Role = found.Patchers, spec.RolePatcher; in.Path != "" {
		mods.Patchers = append(mods.Patchers, in)
	}
	return fault.At(in.Label, err)
}

// Adopt gives a plan's session the project's queries and log rules. p may be nil.
func (p *Project) Adopt(s *spec.Session) *spec.Session {
	if s = s.Copy(); p != nil {
		s.ReadOnly = p.ReadOnly
		for _, g := range s.Games {
			g.Rules = cmp.Or(g.Rules, p.Rules)
		}
	}
	return s
}

// Mods is what a game loads when its session names nothing of its own.
func (p *Project) Mods(m *machine.Machine) (*spec.Mods, error) { return p.mods(m, "", Own{}) }

// SimScript is the path of the project's `sim`, or "" when it has none.
func (p *Project) SimScript() (string, error) {
	path := p.Sim.In(p.Dir)
	if info, err := os.Stat(path); path != "" && (err != nil || info.IsDir()) {
		return "", fault.At(FileName+": sim", fault.New(fault.Invalid, "%s is no file", p.Sim).WithFix("name the Lua file that says what the mod does under --sim"))
	}
	return path, nil
}
