package game

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"vtlua/host/sim/home"
)

// connect starts a join. name is what the server is published under.
func (g *game) connect(name, shown, password string, crossplay bool) {
	g.beginSession(crossplay)
	g.serverName = shown
	g.effect("join %s", shown)
	g.rememberServer(shown)
	g.later(2, func() {
		g.scene, g.status = connectingScene, "Connecting"
		if !g.faults.Has("stuck-join") {
			g.later(1, func() { g.dial(name, password) })
		}
	})
}

func (g *game) dial(name, password string) {
	if f, ok := g.faults.Holds("refuse-join"); ok {
		g.leave(cmp.Or(f.Value, "ErrorVersion"))
		return
	}
	conn, err := g.install.Home.Dial(name)
	if err != nil {
		g.later(10, func() { g.leave("ErrorConnectFailed") })
		return
	}
	versions := map[string]string{}
	for _, m := range g.plugins {
		versions[m.GUID] = m.Version.String()
	}
	g.server = newLink(conn)
	g.server.send(message{Kind: hello, Words: []string{strings.TrimPrefix(name, home.Elsewhere), password, g.selected.Name, g.steamID()}, Session: g.id, Network: g.networkVersion(), Versions: versions})
	go g.receive(g.server, g.epoch, g.fromServer, func() { g.lose("ErrorDisconnected") })
}

func (g *game) fromServer(m message) {
	switch m.Kind {
	case welcome:
		g.world, g.scene, g.status = newWorld(m.Meta), worldScene, "Connected"
		g.world.progress, g.world.keys, g.admins.entries = 1, m.Words, m.Admins
		g.apply(message{Kind: change, Objects: m.Objects})
		g.world.setClock(m.Time)
		g.takeSettings(m.Settings)
		g.fire(WorldLoad)
		g.moment("world")
		g.later(4, g.spawn)
	case refusal:
		g.lose(m.Words[0])
	case receipt:
		g.server.settle(m.Serial)
	case teleport:
		if g.player != nil && g.teleportRefusal() == "" {
			g.teleport(m.Position, true)
		}
	case settings:
		g.takeSettings(m.Settings)
	default:
		g.applyFrom(&peer{link: g.server}, m)
	}
}

// lose ends a session that the server has ended.
func (g *game) lose(status string) {
	l := g.server
	if !g.leaving {
		g.say("Lost connection to server:%s", status)
		g.leave(status)
	}
	for _, serial := range slices.Sorted(maps.Keys(l.waiting)) {
		g.in(0, func() { l.settle(serial) })
	}
}
