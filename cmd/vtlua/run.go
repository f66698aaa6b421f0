package main

import (
	"os"
	"path/filepath"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/bindings"
	"vtlua/host/base/fault"
	"vtlua/host/config/project"
	"vtlua/lua/vm"
	"vtlua/scripts"
)

type runCommand struct {
	Script string   `arg:"" help:"A Lua file, or a ready-made scenario: save-restart-rejoin, smoke or vanilla-client."`
	Args   []string `arg:"" optional:"" name:"arg" help:"What the script gets as vt.args. If one starts with a dash, put -- before the first."`
}

func (c runCommand) Run(a *app) error {
	j := job{name: strings.TrimSuffix(filepath.Base(c.Script), ".lua"), projectFile: project.Find(c.Script), ours: os.Stderr}
	load := func(v *vm.VM) (*lua.LFunction, error) { return v.Load(c.Script) }
	if info, err := os.Stat(c.Script); err != nil || info.IsDir() {
		if load = scenario(c.Script); load == nil {
			return fault.At(c.Script, fault.New(fault.Usage, "is no file").
				WithFix("name a Lua script, or one of %s; vtlua test runs a folder", strings.Join(scripts.Names(), ", ")))
		}
		if j.projectFile = project.Find("."); j.projectFile == "" {
			return fault.At(c.Script, project.Missing())
		}
	}
	return a.perform(j, func(e *bindings.Env) error {
		e.Args = c.Args
		return e.RunScript(a.work, load)
	})
}

// scenario loads the ready-made script of this name, and is nil if there is none.
func scenario(name string) func(*vm.VM) (*lua.LFunction, error) {
	source, ok := scripts.Source(name)
	if !ok {
		return nil
	}
	return func(v *vm.VM) (*lua.LFunction, error) { return v.LoadString(name+".lua", source) }
}
