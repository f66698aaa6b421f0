package main

import (
	"vtlua/app"
	"vtlua/app/regress"
	"vtlua/app/suite"
)

type regressCommand struct {
	suite.Selection
	Parent        string   `placeholder:"MOD" help:"The build before the change: a DLL, a folder with its assets, or a zip."`
	ParentRev     string   `placeholder:"REV" help:"Build this git revision as the parent, and the working tree as the candidate."`
	Candidate     string   `placeholder:"MOD" help:"The build with the change (default: the project's mod)."`
	Inputs        string   `placeholder:"FILE" help:"A regression.json that pins both builds and all else, in place of --parent and --candidate."`
	Environment   string   `placeholder:"NAME" help:"With --inputs, the client environment of environments.json (default: the first)."`
	ExpectFix     []string `placeholder:"TEST" sep:"none" help:"A test, by its name or a part of it, that the parent must fail and the candidate pass."`
	Repeatability bool     `help:"Allow one build in both arms, which must then give one result."`
}

func (c regressCommand) Run(a *app.App) error { return regress.Run(a, regress.Order(c)) }
