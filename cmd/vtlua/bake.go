package main

import (
	"fmt"
	"path/filepath"

	"vtlua/bindings"
	"vtlua/host/config/project"
)

type bakeCommand struct {
	Dir     string `arg:"" help:"A new or empty folder for the fixture."`
	Session string `placeholder:"NAME" help:"The session whose server or host generates the world."`
	Seed    string `placeholder:"NAME" help:"The seed (default: the project's)."`
}

func (c bakeCommand) Run(a *app) error {
	file := project.Find(".")
	if file == "" {
		return project.Missing()
	}
	return a.perform(job{name: "bake", projectFile: file}, func(e *bindings.Env) error {
		world, err := e.Booter.Bake(a.work, project.Bake{Dir: c.Dir, Session: c.Session, Seed: c.Seed})
		if world == nil {
			return err
		}
		dir, _ := filepath.Abs(c.Dir) // it was just written
		if relative, err := filepath.Rel(e.Project.Dir, dir); err == nil {
			dir = relative
		}
		e.Run.Report().Print(fmt.Sprintf("baked the seed %s; in %s write:\n  world = { fixture = %q },\n", world.SeedName, project.FileName, filepath.ToSlash(dir)))
		return nil
	})
}
