package game

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"

	"vtlua/host/sim/terrain"
)

// peer is a client, as its server knows it.
type peer struct {
	*link
	id        int64
	name      string
	steamID   string
	behind    map[string]bool // the objects that have changed while it was far away
	position  terrain.Vec
	character bool
}

// steamID is the machine's account. A dedicated server signs in anonymously, anew at each boot.
func (g *game) steamID() string {
	if g.dedicated {
		return fmt.Sprintf("9007199%010d", os.Getpid())
	}
	return g.install.Home.SteamID()
}

func (g *game) playFabID() string { return fmt.Sprintf("%016X", g.started.UnixNano()) }

// listen opens the world to others. A dedicated server holds its UDP ports as the
// game does, but games talk over a TCP port that they look up in the machine's folder.
func (g *game) listen() {
	names := []string{"steam " + g.steamID()}
	if g.crossplay {
		names = []string{"playfab " + g.playFabID()}
	} else if g.dedicated {
		names = append(names, "port "+g.hosting.port)
	}
	first, _ := strconv.Atoi(g.hosting.port)
	for port := first; g.dedicated && port < first+2; port++ {
		release, err := holdUDP(port)
		if err != nil {
			g.log.Game("Error", "Failed to open the game's socket: "+err.Error())
			return
		}
		g.ports = append(g.ports, release)
	}
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if g.complain(err); err != nil {
		return
	}
	g.listener, g.names = listener, names
	for _, name := range names {
		g.complain(g.install.Home.Publish(name, listener.Addr().String()))
	}
	if g.crossplay {
		g.say(`Register PlayFab server "%s" with IP 198.51.100.9:%s`, g.hosting.name, g.hosting.port)
		g.say("PlayFab local entity ID is %s", g.playFabID())
		g.say(`Created PlayFab lobby with ID "%08x-lobby", ConnectionString "cv2:%x" and owned by "%s"`, uint32(g.id), uint32(g.id), g.playFabID())
	} else {
		g.say("Opened Steam server")
	}
	g.say("Game server connected")
	go g.acceptPeers(listener, g.epoch)
}

func (g *game) acceptPeers(listener net.Listener, epoch int) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		p := &peer{link: newLink(conn)}
		go g.receive(p.link, epoch, func(m message) { g.fromPeer(p, m) }, func() { g.drop(p) })
	}
}

func (g *game) fromPeer(p *peer, m message) {
	switch {
	case m.Kind == hello:
		g.admit(p, m)
	case !slices.Contains(g.peers, p):
	case m.Kind == position:
		p.position, p.character = m.Position, m.Character
		p.send(message{Kind: change, Objects: g.catchUp(p)})
		g.stream()
	case m.Kind == settings:
		g.settingsFrom(p, m.Settings)
	case m.Kind == goodbye:
		g.drop(p)
	default:
		if g.applyFrom(p, m); m.Kind != remoteCall {
			g.broadcast(m, p)
			g.soonHandOver()
		}
	}
	if m.Serial != 0 {
		p.send(message{Kind: receipt, Serial: m.Serial})
	}
}

func (g *game) admit(p *peer, m message) {
	if status := g.objection(m); status != "" {
		g.refuse(p, status)
		return
	}
	p.id, p.name, p.steamID, p.behind = m.Session, m.Words[2], m.Words[3], map[string]bool{}
	g.peers = append(g.peers, p)
	g.say("Got connection SteamID %s", p.steamID)
	g.say("Server: New peer connected,sending global keys")
	g.effect("admit %s", p.name)
	for id := range g.world.objects {
		p.behind[id] = true
	}
	p.send(message{Kind: welcome, Meta: g.world.Meta, Objects: g.catchUp(p), Words: g.world.keys, Settings: g.syncedSettings(), Admins: g.adminEntries(), Time: g.world.now()})
	g.sendRoster()
	g.fire(PeerJoin, p.name)
}

func (g *game) objection(m message) (status string) {
	if f, ok := g.faults.Holds("refuse-join"); ok {
		return cmp.Or(f.Value, "ErrorVersion")
	}
	if len(m.Words) != 4 || !slices.Contains(g.names, m.Words[0]) {
		return "ErrorConnectFailed" // it dialled a killed game that had this TCP port
	}
	if mine := g.networkVersion(); m.Network != mine {
		g.say("Peer has incompatible version, mine:%d remote %d", mine, m.Network)
		return "ErrorVersion"
	}
	for _, mod := range g.plugins {
		if theirs, has := m.Versions[mod.GUID]; mod.sameVersion && theirs != mod.Version.String() {
			mod.log("Warning", fmt.Sprintf("Peer has %s, disconnecting", either(has, "version "+theirs, "no "+mod.Name)))
			return "ErrorVersion"
		}
	}
	if g.hosting.password != "" && m.Words[1] != g.hosting.password {
		g.say("Peer has wrong password")
		return "ErrorPassword"
	}
	return ""
}

func (g *game) refuse(p *peer, status string) {
	g.effect("refuse %s", status)
	p.send(message{Kind: refusal, Words: []string{status}})
	g.drop(p)
}

func (g *game) drop(p *peer) {
	if i := slices.Index(g.peers, p); i >= 0 {
		g.peers = slices.Delete(g.peers, i, i+1)
		g.say("Closing socket of %s", p.name)
		g.sendRoster()
		g.stream()
	}
}

func (g *game) sendRoster() {
	var ids []string
	if !g.dedicated {
		ids = append(ids, fmt.Sprint(g.id))
	}
	for _, p := range g.peers {
		ids = append(ids, fmt.Sprint(p.id))
	}
	g.share(message{Kind: roster, Words: ids})
}

func listPeers(c *call) {
	c.print("OK: %d peer(s)", len(c.peers))
	for i, p := range c.peers {
		at, zone := p.position, p.position.Zone()
		c.print("PEER %d %s position=%s,%s,%s zone=%d,%d", i+1, either(p.character, "character", "reference"),
			fixed(1, at.X), fixed(2, at.Y), fixed(1, at.Z), zone.X, zone.Z)
	}
}

func teleportPeer(c *call) {
	var to terrain.Vec
	i, err := strconv.Atoi(c.args[0])
	switch {
	case !c.require(err == nil) || !c.numbers(1, &to.X, &to.Y, &to.Z):
	case !c.read(invariant, 4, new(float64)):
		c.print("ERROR: yaw must be a finite number")
	case i < 1 || i > len(c.peers):
		c.print("ERROR: no peer %d (%d connected)", i, len(c.peers))
	case !c.peers[i-1].character:
		c.print("ERROR: peer %d has no character yet", i)
	default:
		c.peers[i-1].send(message{Kind: teleport, Position: to})
		c.print("OK: asked peer %d to teleport to %s", i, triple(1, to))
	}
}
