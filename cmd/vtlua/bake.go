package main

import (
	"context"
	"vtlua/app"
	"vtlua/app/bake"
	"vtlua/bindings"
	"vtlua/host/config/project"
)

type bakeCommand struct {
	Dir     string `arg:"" help:"A new or empty folder for the fixture."`
	Session string `placeholder:"NAME" help:"The session whose server or host generates the world."`
	Seed    string `placeholder:"NAME" help:"The seed (default: the project's)."`
}

func (c bakeCommand) Run(a *app.App) error {
	file := project.Find(".")
	if file == "" {
		return project.Missing()
	}
	return a.Perform(app.Job{Name: "bake", ProjectFile: file}, func(ctx context.Context, e *bindings.Env) error {
		return bake.Run(ctx, e.Games, e.Project, bake.Order(c))
	})
}
