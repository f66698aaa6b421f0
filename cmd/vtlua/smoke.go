package main

import (
	"vtlua/app"
	"vtlua/app/smoke"
)

type smokeCommand struct {
	Mod    string   `arg:"" optional:"" help:"A DLL, a folder with its assets, or a zip (default: the project's mod, or the one built in this folder, with all of --profile)."`
	With   []string `placeholder:"PLUGIN" sep:"none" help:"Also load this DLL, folder, zip or package."`
	Server bool     `help:"In a dedicated server, not a hosting client."`
}

func (c smokeCommand) Run(a *app.App) error { return smoke.Run(a, smoke.Order(c)) }
