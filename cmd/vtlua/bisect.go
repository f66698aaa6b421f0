package main

import (
	"vtlua/app"
	"vtlua/app/bisect"
	"vtlua/app/suite"
)

type bisectCommand struct {
	suite.Selection
	With   []string `placeholder:"MOD" sep:"none" help:"One of the other mods: a DLL, a folder or a zip. --profile gives all of a profile's."`
	Server bool     `help:"Without tests, run the smoke test in a dedicated server."`
}

func (c bisectCommand) Run(a *app.App) error { return bisect.Run(a, bisect.Order(c)) }
