package game

import (
	"fmt"

	"vtlua/host/sim/bridge"
	"vtlua/host/sim/faults"
)

func (g *game) startBridge(m *Mod) {
	server := &bridge.Server{Game: g, Classes: g.classes, Faults: g.faults, Polling: g.polling}
	if port, err := server.Listen(g.root); err != nil {
		m.log("Info", "Not listening: "+err.Error())
	} else {
		g.bridge = server
		m.log("Info", fmt.Sprint("Listening on 127.0.0.1:", port))
	}
}

// Inject is around, for a request to the bridge.
func (g *game) Inject(due faults.List, after bool) { g.around(due, after) }

// Pinned changes with the world and with the plugins' files.
func (g *game) Pinned() any {
	state := struct {
		world   *world
		plugins string
	}{world: g.world}
	for _, p := range g.plugins {
		state.plugins += p.MD5()
	}
	return state
}

// Classes are the types that the bridge reaches.
func (m *Mod) Classes() *bridge.Classes { return m.g.classes }
