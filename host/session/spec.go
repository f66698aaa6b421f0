// Package session is the one path on which every game is staged, launched,
// entered and torn down, whether a project, a raw plan, rounds or a regression
// asks for it. It only puts the steps in order: the protocol is in actor and
// transit, the checks in plan and install, and the effects in stage.
package session

import (
	"path"
	"path/filepath"
	"slices"

	"vtlua/host/base/disk"
	"vtlua/host/config/plan"
	"vtlua/host/formats/bepinex"
	"vtlua/host/formats/logs"
	"vtlua/host/machine"
	"vtlua/host/stage"
)

// Spec is what one session runs: a server, a client, or both.
type Spec struct {
	Name           string // of a project's session; "" for a raw plan
	Server, Client *Side
	// World is for a server or a host whose plan names none.
	World stage.World
	// Enter takes the client into the world: joined or hosting, its intro
	// skipped, protected.
	Enter    bool
	ReadOnly []string // the mods' own queries
	// Machine takes the place of the run's, for inputs that bring their own environments.json.
	Machine *machine.Machine
	// StageOnly says that nothing will be launched, so Steam and the desktop do not matter.
	StageOnly bool
	// Warn gets what Check finds that refuses nothing. It may be nil.
	Warn func(error)
}

// Side is one game of a session. Whatever its plan leaves blank is filled in
// for this machine, and the plan is validated then.
type Side struct {
	Client *plan.Client // one of the two
	Server *plan.Server

	Mods         *Mods       // nil: whatever the install holds
	Rules        *logs.Rules // nil: the default ones
	Capabilities []string    // that the run needs beside the plan's
	Store        string      // the character store that holds the plan's character
	Profile      string      // the profile's path in the runtime folder; "": a unique one
	World        string      // for an attached client, the UID of the world that it is in already
	Found        bool        // attached by a prompt, which pins whatever the game has loaded
}

// Mods is all that a game loads. Nothing comes from the install's own BepInEx.
type Mods struct {
	Plugins, Patchers, Configs []Input
	Optional                   []string // assembly references that nothing has to provide
	Strict                     bool     // pinned inputs, of which nothing is only a warning
	CLI                        Input    // by default the machine's ValheimCLI
	Manifest                   string   // of CLI
}

// Input is a file or a folder to stage. InstallAs renames it.
type Input struct {
	bepinex.File
	Role   string // "mod", "plugin", "probe", "patcher" or "config"
	SHA256 string // "" accepts any
}

func (s *Side) role() machine.Role {
	if s.Server != nil {
		return machine.Server
	}
	return machine.Client
}

func (s *Side) owned() bool {
	return s.Server != nil && s.Server.Owned() || s.Client != nil && s.Client.Owned()
}

// clone keeps a boot's ports, names and snapshots out of the caller's spec.
func (s *Side) clone() *Side {
	if s == nil {
		return nil
	}
	c := *s
	if s.Client != nil {
		c.Client = s.Client.Clone()
	} else {
		c.Server = s.Server.Clone()
	}
	if s.Mods != nil {
		mods := *s.Mods
		mods.Plugins, mods.Patchers, mods.Configs = slices.Clone(mods.Plugins), slices.Clone(mods.Patchers), slices.Clone(mods.Configs)
		c.Mods = &mods
	}
	return &c
}

// inputs lists every input, for changing in place.
func (m *Mods) inputs() (all []*Input) {
	if m == nil {
		return nil
	}
	for _, list := range [][]Input{m.Plugins, m.Patchers, m.Configs} {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	if m.CLI.Path != "" {
		all = append(all, &m.CLI)
	}
	return all
}

// rename stages the plugin at path under another name.
func (m *Mods) rename(path, name string) {
	for i := range m.Plugins {
		if m.Plugins[i].Path == path {
			m.Plugins[i].InstallAs = name
		}
	}
}

func (in Input) name() string {
	if in.InstallAs != "" {
		return in.InstallAs
	}
	return filepath.Base(in.Path)
}

// files says where each input goes. A folder that a person named as
// configs is emptied into BepInEx/config; any other folder keeps its name.
func (m *Mods) files() (files []stage.File) {
	for i, list := range [][]Input{m.Plugins, m.Patchers, m.Configs} {
		folder := []string{stage.Plugins, stage.Patchers, stage.Configs}[i]
		for _, in := range list {
			target := path.Join(folder, in.name())
			if folder == stage.Configs && !in.InFolder && disk.IsDir(in.Path) {
				target = folder
			}
			files = append(files, stage.File{Role: in.Role, Source: in.Path, Target: target, SHA256: in.SHA256})
		}
	}
	return files
}
