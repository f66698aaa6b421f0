package game

import (
	"encoding/gob"
	"fmt"
	"net"
	"time"

	"vtlua/host/sim/store"
	"vtlua/host/sim/terrain"
)

type kind int

// What a client and a server say to each other.
const (
	hello      kind = iota // Words: the name dialled, the password, the character, the Steam id
	welcome                // the world, with the objects around its centre
	refusal                // Words: the connection status
	position               // where the player is, and whether it has a character
	goodbye                // the client logs out
	receipt                // the message with this Serial has been handled
	teleport               // the server asks the player to move
	change                 // objects were added, changed or destroyed
	owners                 // objects have new owners
	globalKeys             // Words: all of them
	settings               // values of synchronised settings
	remoteCall             // Words: an RPC's name and arguments
	clock                  // Time: the server's
	roster                 // Words: the session id of each game that has a player
	objectCall             // Words: an object's id, and an RPC for its owner
)

type message struct {
	Kind      kind
	Serial    int
	Words     []string
	Network   uint32
	Versions  map[string]string // by GUID
	Meta      store.Meta
	Objects   []store.Object
	Destroyed []string
	Settings  []syncedSetting
	Position  terrain.Vec
	Character bool
	Session   int64 // the id under which the sender owns objects
	Admins    []string
	Time      float64
	Damage    map[string]float64
}

// link is a connection between two simulated games.
type link struct {
	conn    net.Conn
	encoder *gob.Encoder
	serial  int
	waiting map[int]func()
}

func newLink(conn net.Conn) *link {
	return &link{conn: conn, encoder: gob.NewEncoder(conn), waiting: map[int]func(){}}
}

// send writes at once. The other side's reader never waits for its game thread, and notices a broken link.
func (l *link) send(m message) { _ = l.encoder.Encode(m) }

// receive hands each message, and then the link's end, to the game thread.
func (g *game) receive(l *link, epoch int, handle func(message), closed func()) {
	inSession := func(f func()) {
		g.post(func() {
			if g.epoch == epoch {
				f()
			}
		})
	}
	for decoder := gob.NewDecoder(l.conn); ; {
		var m message
		if decoder.Decode(&m) != nil {
			_ = l.conn.Close()
			inSession(closed)
			return
		}
		inSession(func() { handle(m) })
	}
}

// roundTrip tells the server something, and goes on when it has acted. The real
// game's delays give the server that time; at full speed this stands in for them.
func (g *game) roundTrip(m message, then func()) {
	l := g.server
	if l == nil {
		g.in(0, then)
		return
	}
	l.serial++
	m.Serial, l.waiting[l.serial] = l.serial, then
	l.send(m)
	g.in(5*time.Second, func() { l.settle(m.Serial) })
}

func (l *link) settle(serial int) {
	if then := l.waiting[serial]; then != nil {
		delete(l.waiting, serial)
		then()
	}
}

// share applies a change here and sends it to everyone else.
func (g *game) share(m message) {
	g.apply(m)
	if g.broadcast(m, nil); m.Kind == change {
		g.soonHandOver()
	}
}

func (g *game) broadcast(m message, except *peer) {
	if g.server != nil {
		g.server.send(m)
	}
	for _, p := range g.peers {
		if p != except {
			p.tell(m)
		}
	}
}

// applyFrom is apply for what another game has sent.
func (g *game) applyFrom(sender *peer, m message) {
	if m.Kind == change {
		for _, o := range m.Objects {
			g.notice(o)
		}
	}
	g.caller = sender
	g.apply(m)
	g.caller = nil
}

// apply handles the messages that mean the same on both sides.
func (g *game) apply(m message) {
	switch m.Kind {
	case change:
		for _, o := range m.Objects {
			if old := g.world.objects[o.ID]; old != nil && old.OwnerRevision > o.OwnerRevision {
				o.Owner, o.OwnerRevision = old.Owner, old.OwnerRevision
			}
			g.world.objects[o.ID] = &o
		}
		for _, id := range m.Destroyed {
			delete(g.world.objects, id)
		}
		g.instantiate(m.Objects)
	case owners:
		for _, o := range m.Objects {
			if known := g.world.objects[o.ID]; known != nil && known.OwnerRevision <= o.OwnerRevision {
				known.Owner, known.OwnerRevision = o.Owner, o.OwnerRevision
			}
		}
	case globalKeys:
		g.world.keys = m.Words
	case clock:
		g.world.setClock(m.Time)
	case roster:
		g.roster = m.Words
	case objectCall:
		g.handleObjectCall(m)
	case remoteCall:
		if handler := g.rpcs[m.Words[0]]; handler != nil {
			g.threw(handler(m.Words[1:]))
		} else {
			g.log.Game("Warning", fmt.Sprint("Failed to find rpc method ", store.Hash(m.Words[0])))
		}
	}
}

func (g *game) disconnect() {
	if g.server != nil {
		_ = g.server.conn.Close()
	}
	for _, p := range g.peers {
		_ = p.conn.Close()
	}
	for _, release := range g.ports {
		_ = release()
	}
	for _, name := range g.names {
		g.install.Home.Withdraw(name)
	}
	if g.listener != nil {
		_ = g.listener.Close()
		if g.crossplay {
			g.say(`Unregister PlayFab server "%s" and leaving network`, g.hosting.name)
		}
	}
}
