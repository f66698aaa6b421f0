package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/app"
	"vtlua/app/suite"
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

func (c runCommand) Run(a *app.App) error {
	j := app.Job{Name: strings.TrimSuffix(filepath.Base(c.Script), ".lua"), ProjectFile: project.Find(c.Script), Ours: os.Stderr}
	var script suite.Script = func(v *vm.VM) (*lua.LFunction, error) { return v.Load(c.Script) }
	if info, err := os.Stat(c.Script); err != nil || info.IsDir() {
		if script = suite.Scenario(c.Script); script == nil {
			return fault.At(c.Script, fault.New(fault.Usage, "is no file").
				WithFix("name a Lua script, or one of %s; vtlua test runs a folder", strings.Join(scripts.Names(), ", ")))
		}
		if j.ProjectFile = project.Find("."); j.ProjectFile == "" {
			return fault.At(c.Script, project.Missing())
		}
	}
	return a.Perform(j, func(ctx context.Context, e *bindings.Env) error {
		e.Args = c.Args
		return script.Run(ctx, e)
	})
}
