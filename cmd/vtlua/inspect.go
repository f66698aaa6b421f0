package main

import (
	"encoding/json"
	"fmt"
	"os"

	"vtlua/app"
	"vtlua/app/inspect"
)

type inspectCommand struct {
	Path string `arg:"" help:"A DLL, a world, a log or an install."`
	JSON bool   `help:"Print one JSON object."`
}

func (c inspectCommand) Run(a *app.App) error {
	result, err := inspect.Path(a.Work, c.Path)
	if err != nil {
		return err
	}
	if !c.JSON {
		_, err = fmt.Print(result.Text())
		return err
	}
	return printJSON(result)
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
