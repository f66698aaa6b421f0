package main

import (
	"os"
	"path/filepath"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/bindings"
	"vtlua/bindings/vm"
	"vtlua/host/fault"
	"vtlua/host/project"
)

type runCommand struct {
	Script string   `arg:"" help:"A Lua file."`
	Args   []string `arg:"" optional:"" name:"arg" help:"What the script gets as vt.args. Put -- before one that starts with a dash."`
}

func (c runCommand) Run(a *app) error {
	if info, err := os.Stat(c.Script); err != nil || info.IsDir() {
		return fault.At(c.Script, fault.New(fault.Usage, "is no file").WithFix("name a Lua script; vtlua test runs a folder"))
	}
	j := job{name: strings.TrimSuffix(filepath.Base(c.Script), ".lua"), projectFile: project.Find(c.Script), ours: os.Stderr}
	return a.perform(j, func(e *bindings.Env) error {
		e.Args = c.Args
		return e.RunScript(a.work, func(v *vm.VM) (*lua.LFunction, error) { return v.Load(c.Script) })
	})
}
