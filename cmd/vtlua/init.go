package main

import (
	"fmt"

	"vtlua/app"
	"vtlua/app/check"
	"vtlua/app/scaffold"
	"vtlua/host/config/project"
	"vtlua/host/machine/install"
	"vtlua/host/run/report"
	"vtlua/lua/runner"
	"vtlua/stdlib"
)

type initCommand struct {
	Mod string `arg:"" optional:"" help:"The mod's DLL or zip, or the folder that it is built in (default: found in this folder)."`
}

func (c initCommand) Run(a *app.App) error {
	tests, _ := runner.Discover(".") // a folder that cannot be read is vtlua test's to report
	options := scaffold.Options{Dir: ".", Hint: c.Mod, HasTests: len(tests) > 0, Definitions: stdlib.Definitions(), Say: say}
	err := scaffold.Write(a.Work, options)
	if err == nil {
		mod := modDLLs(a) // first, since the project may say where the game is
		err = options.WriteTypes(managedFolder(a), mod)
	}
	if err == nil {
		fmt.Print(`
next:  vtlua test --sim   runs the tests without the game
       vtlua check        says what a run in the game still needs
       vtlua test         runs them in the game
`)
	}
	return err
}

// modDLLs lists what can be read of the project's mod. `vtlua check` reports the rest.
func modDLLs(a *app.App) (paths []string) {
	if a.LoadProject(project.FileName) != nil {
		return nil
	}
	dlls, _ := a.Project.ModDLLs(a.Work)
	for _, dll := range dlls {
		paths = append(paths, dll.Path)
	}
	return paths
}

// managedFolder is the game's, and "" on a machine without it.
func managedFolder(a *app.App) string {
	folders, err := check.DefaultGame(a)
	if err != nil {
		return ""
	}
	game, err := install.Open(folders[len(folders)-1])
	if err != nil {
		return ""
	}
	return game.Managed
}

// say prints a line that may hold a person's or a DLL's text.
func say(line string) { fmt.Println(report.Sanitize(line)) }
