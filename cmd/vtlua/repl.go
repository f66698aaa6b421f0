package main

import (
	"context"
	"os"

	"vtlua/app"
	"vtlua/app/repl"
	"vtlua/bindings"
	"vtlua/host/base/fault"
	"vtlua/host/config/project"
	"vtlua/host/session"
)

type replCommand struct {
	Session     string   `xor:"game" placeholder:"NAME" help:"Boot this session of the project."`
	Port        *int     `xor:"game" placeholder:"N" help:"Attach to the game whose ValheimCLI has this port, and pin what it finds. With neither flag, attach to the game of a running vtlua."`
	AllowCheats bool     `help:"With --port, send cheats too. They mark the character that is being played as cheated, for good."`
	Eval        []string `short:"e" sep:"none" placeholder:"CHUNK" help:"Print the values of this input, and leave."`
}

func (c replCommand) Run(a *app.App) error {
	j := app.Job{Name: "repl", ProjectFile: project.Find("."), Ours: os.Stderr}
	switch {
	case c.Port != nil && (*c.Port < 1 || *c.Port > 65535):
		return fault.At("--port", fault.New(fault.Usage, "%d is no port", *c.Port).WithFix("give [Server] Port of valheimCLI.valheimCLI.cfg, by default 5555"))
	case c.Session != "" && j.ProjectFile == "":
		return fault.New(fault.Usage, "--session needs a project, and there is no %s in this folder or above it", project.FileName).WithFix("run vtlua init in the mod's repository")
	}
	return a.Perform(j, func(ctx context.Context, e *bindings.Env) error {
		options, err := c.open(ctx, e)
		if err != nil {
			return err
		}
		// The step holds the error.
		_ = session.Test{Name: "prompt"}.Run(ctx, e.Games, func(ctx context.Context) error { return repl.Open(ctx, a, e, options) })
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
		_, err = e.Current.Prepare(ctx, name)
		return options, err
	}
	var readOnly []string
	if e.Project != nil {
		readOnly = e.Project.ReadOnly
	}
	options.Attach = func(ctx context.Context) (*session.Session, error) {
		if c.Port != nil {
			return session.AttachFound(ctx, e.Games, *c.Port, c.AllowCheats, readOnly)
		}
		return session.AttachPublished(ctx, e.Games, readOnly)
	}
	options.Found, err = options.Attach(ctx)
	return options, err
}
