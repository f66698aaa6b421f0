package game

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"vtlua/host/sim/store"
	"vtlua/host/sim/terrain"
)

type scene int

const (
	bootScene scene = iota
	menuScene
	betweenScenes
	connectingScene
	worldScene
)

// session is all that ends when the game returns to its menu.
type session struct {
	epoch     int // counts sessions, so that a delayed step of an earlier one is dropped
	scene     scene
	id        int64
	world     *world
	player    *player
	loaded    map[terrain.Zone]bool // this process has their terrain and objects
	active    map[terrain.Zone]bool // near any player that this process knows of
	crossplay bool
	loadError bool
	saving    bool
	leaving   bool
	admins    adminList // on a client, what it was sent as it joined
	caller    *peer     // whose RPC is being handled
	spawns    int
	local     map[string]*local // by the object's id
	drops     map[string]bool   // the ids of the items that may be within pickup range
	hunting   bool
	roster    []string

	// Of a server.
	hosting     *hosting
	listener    net.Listener
	ports       []func() error // each releases one
	names       []string       // under which it is published
	peers       []*peer
	handingOver bool

	// Of a joined client.
	server *link
}

// hosting is how a server was started.
type hosting struct{ name, world, password, port string }

func (g *game) isServer() bool  { return g.hosting != nil && g.world != nil }
func (g *game) networked() bool { return g.scene >= connectingScene }
func (g *game) joined() bool    { return g.networked() && g.hosting == nil }

func (g *game) showMenu() {
	g.scene = menuScene
	g.say("Starting music menu")
	g.moment("menu")
}

func (g *game) beginSession(crossplay bool) {
	g.session = session{epoch: g.epoch + 1, scene: betweenScenes, id: int64(store.Hash(rand.Text())), crossplay: crossplay}
	g.loaded, g.active, g.local = map[terrain.Zone]bool{}, map[terrain.Zone]bool{}, map[string]*local{}
	g.drops = map[string]bool{}
}

func (g *game) startDedicated() {
	h := hosting{g.argument("-name", "My server"), g.argument("-world", "Dedicated"), g.argument("-password", ""), g.argument("-port", "2456")}
	public := g.argument("-public", "1") == "1"
	if public && (len(h.password) < 5 || strings.Contains(h.world, h.password)) {
		g.log.Game("Error", "Error bad password:The password is too short, or part of the world's name")
		g.crash(0)
	}
	if public {
		g.effect("list-in-public")
	}
	g.beginSession(slices.Contains(g.arguments, "-crossplay"))
	g.host(h)
}

func (g *game) worldsDir() string { return filepath.Join(g.saveDir, "worlds_local") }

// host loads a world, replacing a missing one in silence, and opens it to others.
func (g *game) host(h hosting) {
	g.hosting = &h
	g.openPlayerLists()
	if !g.dedicated {
		g.prefer("world", h.world)
		g.prefer("crossplay", either(g.crossplay, "1", "0"))
	}
	g.say("Get create world %s", h.world)
	files, err := store.OpenWorld(g.worldsDir(), h.world)
	if errors.Is(err, fs.ErrNotExist) {
		g.say(" creating")
		files, err = store.CreateWorld(g.worldsDir(), h.world, rand.Text()[:10])
	}
	if files == nil {
		files = &store.SavedWorld{Meta: store.Meta{Name: h.world}}
	}
	g.world, g.scene, g.status = newWorld(files.Meta), worldScene, "Connected"
	if err = cmp.Or(err, g.loadWorld(files)); err != nil {
		g.loadError = true
		g.log.Game("Error", "Failed to load world: "+err.Error())
		return
	}
	g.effect("host %s", h.world)
	if h.password == "" {
		g.effect("open-to-strangers")
	}
	if _, stuck := g.faults.Holds("stuck-world"); stuck {
		g.log.Engine("Error", "NullReferenceException: Object reference not set to an instance of an object\nStack trace:\n"+
			"Ruins.Locations.Add () (at <00000000>:0)\n(wrapper dynamic-method) ZoneSystem.DMD<ZoneSystem::SetupLocations>(ZoneSystem)\nZoneSystem.Start () (at <00000001>:0)")
		return
	}
	g.later(0, func() {
		g.generateLocations()
		g.fire(WorldLoad)
		g.moment("world")
		g.later(either[float64](g.dedicated, 2, 0), g.listen)
		if !g.dedicated {
			g.later(4, g.spawn)
		}
	})
}

// generateLocations blocks the game thread while a new world is laid out.
func (g *game) generateLocations() {
	w, total := g.world, g.takes(15)
	if w.progress == 1 {
		return
	}
	if f, ok := g.faults.Holds("slow-worldgen"); ok {
		total = f.Duration(time.Minute)
	}
	for began := time.Now(); time.Since(began) < total && len(g.stop) == 0; time.Sleep(min(total/20, 100*time.Millisecond)) {
		w.progress, w.estimate = min(float64(time.Since(began))/float64(total), 0.999), (total - time.Since(began)).Seconds()
		g.publish()
	}
	w.progress, w.estimate = 1, -1
	g.populate()
	g.say("Done generating locations, duration:%d ms", total.Milliseconds())
}

// leave logs out with a save and returns to the menu.
func (g *game) leave(status string) {
	if g.leaving {
		return
	}
	g.leaving = true
	g.effect("leave %s", status)
	g.logOut()
	g.roundTrip(message{Kind: goodbye}, func() {
		g.endSession(false)
		g.effect("left %s", status)
		g.status = status
		g.later(3, g.showMenu)
	})
}

func (g *game) logOut() {
	if g.world == nil || g.dedicated {
		return
	}
	g.fire(Logout)
	if g.player != nil {
		g.selected.Logout[g.world.UID] = g.player.position
	}
	g.complain(g.selected.Save())
}

func (g *game) endSession(quitting bool) {
	if quitting && !g.leaving {
		g.logOut()
	}
	if g.isServer() && !g.loadError && g.world.progress == 1 {
		time.Sleep(g.takes(2.3))
		if err := g.saveWorld(); err != nil {
			g.log.Game("Error", "Error saving world! "+err.Error())
		}
	}
	g.disconnect()
	for _, m := range g.plugins {
		m.unsync()
	}
	g.session = session{epoch: g.epoch + 1, scene: betweenScenes}
}

// kick throws a joined client out, or every peer of a server.
func (g *game) kick() {
	if g.joined() {
		g.leave("ErrorKicked")
	}
	for _, p := range slices.Clone(g.peers) {
		g.refuse(p, "ErrorKicked")
	}
}
