// Package project reads what vtlua.lua returns, and turns each of its sessions
// into a spec. A project names only what is particular to the mod; the machine,
// the ports, the character and the password are filled in at each boot.
package project

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/formats/logs"
	"vtlua/host/machine/modmanager"
)

// FileName is the name of a project's file.
const FileName = "vtlua.lua"

// DefaultSession is the session that session.use takes when it is given no name.
const DefaultSession = "default"

// DefaultTimeout bounds a test that no project gives another time.
const DefaultTimeout = 300 * time.Second

const defaultSeed = "Meadows1"

// Project is a validated vtlua.lua. Its paths are relative to Dir.
type Project struct {
	Dir string `decode:"-"`
	// Profile is the mod manager's profile in which package names are found.
	Profile string `decode:"-"`

	Mod                      *Mod
	Plugins, Patchers, Probe Paths
	Configs                  Paths
	Build                    []string // a program and its arguments, which only the command line can have run
	World                    struct {
		Seed    string
		Fixture decode.Path
	}
	Sessions           map[string]Session
	ReadOnly           []string
	LogScan            map[string]logs.Rule
	OptionalReferences []string
	Compat             struct{ Ignore map[string]string }
	Patches            *Patches
	Timeout            time.Duration
	Sim                decode.Path
	LuaPath            Paths
	Bridge             bool

	Rules   *logs.Rules     `decode:"-"`
	uid     string          // of a seeded world, the same in every boot
	modZip  *modmanager.Zip // what Mod held when a comparison began
	modFlag string          // what gave Mod, when the command line did
}

// Patches are the Harmony patches that `vtlua smoke` requires.
type Patches struct {
	Owner   string
	Targets []string
}

// Mod is a DLL or a folder, or "" for `mod = false`.
type Mod decode.Path

// Decode takes a path or false.
func (m *Mod) Decode(value any) error {
	switch value {
	case false:
		return nil
	case true:
		return fault.New(fault.Invalid, "must be a path or false").WithFix("leave it out of a session for the project's mod")
	case "":
		return fault.New(fault.Invalid, "is empty").WithFix("name the mod's DLL or its folder")
	}
	return (*decode.Path)(m).Decode(value)
}

// Entry is one path of a list, with the name that it is staged under, if another.
type Entry struct {
	Path  decode.Path
	As    string
	label string // its place in the list
	flag  string // what gave it, when the command line did
}

// Paths is one path, a list of them, or a table from staged names to paths.
type Paths []Entry

// Decode takes any of the three forms.
func (p *Paths) Decode(value any) error {
	var problems []error
	add := func(label, as string, item any) {
		entry := Entry{As: as, label: label}
		err := entry.Path.Decode(item)
		if err == nil && entry.Path == "" {
			err = fault.New(fault.Invalid, "is empty").WithFix("name a file or a folder")
		} else if strings.ContainsAny(as, `/\`) || as == ".." {
			err = fault.New(fault.Invalid, "must be a file name without a folder")
		}
		if problems = append(problems, fault.At(label, err)); err == nil {
			*p = append(*p, entry)
		}
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			add(fmt.Sprintf("[%d]", i+1), "", item)
		}
	case decode.Object:
		for _, m := range value {
			add(fmt.Sprintf("[%q]", m.Key), m.Key, m.Value)
		}
	default:
		add("", "", value)
	}
	return errors.Join(problems...)
}

// Find is the nearest project file at or above path, or "".
func Find(path string) string {
	dir := files.Abs(path)
	for ; ; dir = filepath.Dir(dir) {
		if files.IsFile(filepath.Join(dir, FileName)) {
			return filepath.Join(dir, FileName)
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// SessionNames lists the sessions, sorted.
func (p *Project) SessionNames() []string { return slices.Sorted(maps.Keys(p.Sessions)) }

// SessionName resolves the argument of session.use, which may be "".
func (p *Project) SessionName(name string) (string, error) {
	names := p.SessionNames()
	if name == "" {
		if name = DefaultSession; len(names) == 1 {
			name = names[0]
		}
	}
	if !slices.Contains(names, name) {
		return "", fault.New(fault.Invalid, "%s has no session %q", FileName, name).WithFix("%s", fault.Suggest(name, names))
	}
	return name, nil
}
