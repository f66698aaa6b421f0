package main

import (
	"context"
	"os"
	"path/filepath"

	"vtlua/app/repl"
	"vtlua/bindings"
	"vtlua/host/base/fault"
	"vtlua/host/config/project"
	"vtlua/host/machine"
	"vtlua/host/session"
)

type replCommand struct {
	Session     string   `xor:"game" placeholder:"NAME" help:"Boot this session of the project."`
	Port        *int     `xor:"game" placeholder:"N" help:"Attach to the game whose ValheimCLI has this port, and pin what it finds. With neither flag, attach to the game of a running vtlua."`
	AllowCheats bool     `help:"With --port, send cheats too. They mark the character that is being played as cheated, for good."`
	Eval        []string `short:"e" sep:"none" placeholder:"CHUNK" help:"Print the values of this input, and leave."`
}

func (c replCommand) Run(a *app) error {
	j := job{name: "repl", projectFile: project.Find("."), ours: os.Stderr}
	switch {
	case c.Port != nil && (*c.Port < 1 || *c.Port > 65535):
		return fault.At("--port", fault.New(fault.Usage, "%d is no port", *c.Port).WithFix("give [Server] Port of valheimCLI.valheimCLI.cfg, by default 5555"))
	case c.Session != "" && j.projectFile == "":
		return fault.New(fault.Usage, "--session needs a project, and there is no %s in this folder or above it", project.FileName).WithFix("run vtlua init in the mod's repository")
	}
	return a.perform(j, func(e *bindings.Env) error {
		options, err := c.open(a.work, e)
		if err != nil {
			return err
		}
		// The step holds the error.
		_ = e.Games.Within(a.work, session.Scope{Name: "prompt"}, func(context.Context) error { return a.prompt(e, options) })
		return nil
	})
}

// open boots the game, or attaches to it.
func (c replCommand) open(ctx context.Context, e *bindings.Env) (options repl.Options, err error) {
	options.Chunks = c.Eval
	if c.Session != "" {
		name, err := e.Project.SessionName(c.Session)
		if err != nil {
			return options, fault.At("--session", fault.New(fault.Usage, "%s", err))
		}
		_, err = e.Booter.Prepare(ctx, name)
		return options, err
	}
	var readOnly []string
	if e.Project != nil {
		readOnly = e.Project.ReadOnly
	}
	options.Attach = func(ctx context.Context) (*session.Session, error) {
		if c.Port != nil {
			return e.Games.AttachFound(ctx, *c.Port, c.AllowCheats, readOnly)
		}
		return e.Games.AttachPublished(ctx, readOnly)
	}
	options.Found, err = options.Attach(ctx)
	return options, err
}

// prompt gives the terminal and Ctrl-C to a prompt on e's games, until the
// person leaves. The terminal must not be raw.
func (a *app) prompt(e *bindings.Env, options repl.Options) error {
	defer a.terminal.Suspend()()
	if options.Chunks == nil && repl.AtTerminal() {
		home, err := machine.Home()
		if err != nil {
			return err
		}
		presses, restore := a.divert()
		defer restore()
		options.Presses, options.History = presses, filepath.Join(home, "history")
	}
	return repl.Run(a.work, e, options)
}
