package spec

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/formats/bepinex"
)

// Mods is all that a game loads. Nothing comes from the install's own BepInEx.
type Mods struct {
	Plugins, Patchers, Configs []Input
	Optional                   []string          // assembly references that nothing has to provide
	Ignored                    map[string]string // the targets of compat's findings that are accepted, with the reasons
	Bridge                     bool              // the plugin behind vt.clr too
	Strict                     bool              // pinned inputs, of which nothing is only a warning
	CLI                        Input             // by default the machine's ValheimCLI
	Manifest                   string            // of CLI

	Zips     []string // the archives that inputs were unpacked from
	Warnings error    `json:"-"` // of reading the inputs, which another machine is not sent
}

// The roles of inputs, as run-manifest.json names them.
const (
	RoleMod     = "mod"
	RolePlugin  = "plugin"
	RoleProbe   = "probe"
	RolePatcher = "patcher"
	RoleConfig  = "config"
)

// Input is a file or a folder to stage. InstallAs renames it.
type Input struct {
	bepinex.File
	Role   string
	SHA256 string // "" accepts any
	Other  bool   // the command line added it to what the project names
}

// Build is one build of a mod among several that are compared. Commit is only a label.
type Build struct {
	Input
	Arm    string
	Commit *string
}

// Name is what it is staged as.
func (in Input) Name() string { return cmp.Or(in.InstallAs, filepath.Base(in.Path)) }

// Code lists the plugins and patchers, without the single files that are only a mod's assets.
func (m *Mods) Code() []Input {
	return slices.DeleteFunc(slices.Concat(m.Plugins, m.Patchers), func(in Input) bool {
		return !in.Plugin && !strings.EqualFold(filepath.Ext(in.Name()), ".dll") && files.IsFile(in.Path)
	})
}

// Inputs lists every input, for changing in place. m may be nil.
func (m *Mods) Inputs() (all []*Input) {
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

// CheckOptionalReferences refuses what is not an assembly's name.
func CheckOptionalReferences(field string, names []string) error {
	var found fault.Problems
	for i, name := range names {
		found.Refuse(strings.TrimSpace(name) == "" || strings.EqualFold(filepath.Ext(name), ".dll"),
			fmt.Sprintf("%s[%d]", field, i+1), "must be an assembly's name", "write it without .dll")
	}
	return found.Err()
}
