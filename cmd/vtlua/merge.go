package main

import (
	"vtlua/app"
	"vtlua/app/merge"
)

type mergeCommand struct {
	Dirs []string `arg:"" name:"dir" help:"The output folder of each shard, or a folder that holds them."`
}

func (c mergeCommand) Run(a *app.App) error { return merge.Run(a, c.Dirs) }
