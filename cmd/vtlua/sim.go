package main

import (
	"encoding/json"
	"fmt"
	"os"

	"vtlua/app"
	"vtlua/host/base/fault"
	"vtlua/host/config/project"
	"vtlua/host/machine"
	"vtlua/host/machine/modmanager"
	"vtlua/host/sim"
)

type simCommand struct {
	Server   bool     `help:"A dedicated server, not a client."`
	World    string   `placeholder:"NAME" help:"The world to serve or host. Without it a client stays at its menu."`
	Port     int      `placeholder:"N" help:"ValheimCLI's port (default: a free one)."`
	GamePort int      `placeholder:"N" help:"The port at which a server is joined (default: a free one)."`
	Plugin   []string `placeholder:"DLL" sep:"none" help:"A plugin to load (default: those of this folder's project)."`
	Bridge   bool     `help:"Load the bridge too, as after setup --bridge."`
}

func (c simCommand) Run(a *app.App) error {
	a.Sim = true
	if err := a.LoadProject(project.Find(".")); err != nil {
		return err
	}
	m, err := a.Machine()
	if err != nil {
		return err
	}
	for i, path := range c.Plugin {
		if modmanager.IsZip(path) {
			z, err := modmanager.Unpack(path)
			if err != nil {
				return fault.At(path, err)
			}
			c.Plugin[i] = z.Plugins
		}
	}
	operator := sim.Operator{Server: c.Server, World: c.World, Port: c.Port, GamePort: c.GamePort, Plugins: c.Plugin, Bridge: c.Bridge}
	if len(c.Plugin) == 0 && a.Project != nil {
		if operator.Plugins, operator.Configs, err = projectFiles(m, a.Project); err != nil {
			return err
		}
	}
	return sim.Standalone(a.Work, m, operator, func(game sim.Running) {
		// One line that a script can read, and one for a person.
		_ = json.NewEncoder(os.Stdout).Encode(map[string]any{"pid": game.PID, "port": game.Port, "join": game.Join, "world": game.World,
			"worldUid": game.WorldUID, "character": game.Character, "pins": game.Pins, "log": game.Log})
		fmt.Fprintf(os.Stderr, "a simulated game listens on 127.0.0.1:%d; attach with `vtlua repl --port %d`, and stop it with Ctrl-C\n", game.Port, game.Port)
	})
}

func projectFiles(m *machine.Machine, p *project.Project) (plugins, configs []string, err error) {
	mods, err := p.Mods(m)
	for _, in := range mods.Plugins {
		plugins = append(plugins, in.Path)
	}
	for _, in := range mods.Configs {
		configs = append(configs, in.Path)
	}
	return plugins, configs, err
}
