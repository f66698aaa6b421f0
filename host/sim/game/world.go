package game

import (
	"cmp"
	"crypto/md5"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"vtlua/host/sim/home"
	"vtlua/host/sim/store"
	"vtlua/host/sim/terrain"
)

// How many zones around a player are loaded, and how many further ones show distant objects.
const nearZones, farZones = 2, 2

type world struct {
	store.Meta
	terrain.Land
	files     *store.SavedWorld // nil on a joined client
	filesHash string
	objects   map[string]*store.Object
	keys      []string
	generated map[terrain.Zone]bool
	lastID    uint32
	progress  float64 // of the locations' generation
	estimate  float64
	clock     float64 // the time when it was last set
	clockSet  time.Time
}

func newWorld(meta store.Meta) *world {
	return &world{
		Meta: meta, Land: terrain.Land(meta.Seed), filesHash: "-", estimate: -1, clockSet: time.Now(),
		objects: map[string]*store.Object{}, generated: map[terrain.Zone]bool{},
	}
}

func (g *game) loadWorld(files *store.SavedWorld) error {
	w := g.world
	w.files = files
	if entries, err := os.ReadDir(files.Dir); err == nil {
		hash := md5.New()
		for _, entry := range entries {
			content, _ := os.ReadFile(filepath.Join(files.Dir, entry.Name()))
			hash.Write(content)
		}
		w.filesHash = fmt.Sprintf("%x", hash.Sum(nil))
	}
	contents, objects, err := files.Load()
	if files.NeedsDB {
		g.say("ZNet.LoadWorld: %s (%s), save number %d", w.Name, w.Name, files.Number)
		w.progress = 1
	}
	w.keys, w.clock = contents.Keys, contents.Time
	for _, zone := range contents.Zones {
		w.generated[zone] = true
	}
	for _, o := range objects {
		o.ID, o.Owner = g.newID(), 0
		w.objects[o.ID] = &o
	}
	return err
}

func (g *game) newID() string {
	g.world.lastID++
	return fmt.Sprint(g.id, ":", g.world.lastID)
}

func (g *game) saveWorld() error {
	if g.faults.Has("save-fails") {
		return errors.New("Disk full") //nolint:staticcheck // .NET's wording
	}
	w := g.world
	g.fire(WorldSave)
	objects := w.find(func(o *store.Object) bool { return o.Persistent })
	if err := w.files.Save(store.Contents{Time: w.now(), Keys: w.keys, Zones: slices.Collect(maps.Keys(w.generated))}, objects); err != nil {
		return err
	}
	g.effect("save %s", w.Name)
	g.say("World save (5/5) done. Total time [%dms]", g.takes(2.3).Milliseconds())
	return nil
}

// find lists objects by name, then position.
func (w *world) find(matches func(*store.Object) bool) (found []store.Object) {
	for _, o := range w.objects {
		if matches(o) {
			found = append(found, *o)
		}
	}
	slices.SortFunc(found, func(a, b store.Object) int {
		p, q := a.Position, b.Position
		return cmp.Or(strings.Compare(a.Prefab, b.Prefab), cmp.Compare(p.X, q.X), cmp.Compare(p.Y, q.Y), cmp.Compare(p.Z, q.Z), strings.Compare(a.ID, b.ID))
	})
	return found
}

// create adds an object that a command or a mod asked for.
func (g *game) create(o store.Object) string {
	o.ID, o.Owner = g.newID(), g.id
	if g.prefabs[o.Prefab].GrowsInto != "" {
		o = withValue(o, "plantTime", "long", fmt.Sprint(int64(g.world.now()*ticks)))
	}
	g.effect("spawn %s %s", o.Prefab, triple(1, o.Position))
	g.share(message{Kind: change, Objects: []store.Object{o}})
	return o.ID
}

func (g *game) destroy(ids ...string) {
	for _, id := range ids {
		g.effect("destroy %s", g.world.objects[id].Prefab)
	}
	g.share(message{Kind: change, Destroyed: ids})
}

// setKey sets "name" or "name value", or removes the name.
func (g *game) setKey(key string, set bool) {
	key = strings.ToLower(key)
	name, _, _ := strings.Cut(key, " ")
	keys := slices.DeleteFunc(slices.Clone(g.world.keys), func(other string) bool { return other == name || strings.HasPrefix(other, name+" ") })
	if set {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	g.effect("key %s %t", key, set)
	g.share(message{Kind: globalKeys, Words: keys})
}

// natural is an object that the generator put on the ground.
func (g *game) natural(prefab string, at terrain.Vec) store.Object {
	at.Y = g.world.Ground(at)
	return store.Object{ID: g.newID(), Prefab: prefab, Position: at, Persistent: true}
}

// populate lays out a new world's start temple, and as many trees as a benchmark asks for.
func (g *game) populate() {
	temple := g.natural("LocationProxy", terrain.Vec{})
	temple.Location = "StartTemple"
	objects := []store.Object{temple}
	count, _ := strconv.Atoi(os.Getenv(home.ObjectsVariable))
	for i := range count {
		const goldenAngle, radius = 2.399963, 150
		sin, cos := math.Sincos(float64(i) * goldenAngle)
		out := radius * math.Sqrt((float64(i)+0.5)/float64(count))
		objects = append(objects, g.natural("Beech1", terrain.Vec{X: out * cos, Z: out * sin}))
	}
	g.share(message{Kind: change, Objects: objects})
}

// stream follows the players: zones near one are generated and loaded, and those left behind unload.
func (g *game) stream() {
	near, own := g.zonesNearPlayers()
	var grown []store.Object
	for zone := range near {
		if g.isServer() && !g.world.generated[zone] {
			g.world.generated[zone] = true
			centre := zone.Centre()
			grown = append(grown, g.natural("_ZoneCtrl", centre), g.natural("Beech1", terrain.Vec{X: centre.X + 29, Z: centre.Z + 29}))
		}
	}
	if len(grown) > 0 {
		g.share(message{Kind: change, Objects: grown})
	}
	g.soonHandOver()
	fresh := map[terrain.Zone]bool{}
	for zone := range own {
		fresh[zone], g.loaded[zone] = !g.loaded[zone], true
	}
	if len(fresh) > 0 {
		g.instantiate(g.world.find(func(o *store.Object) bool { return fresh[o.Position.Zone()] }))
	}
	for zone := range near {
		if !g.active[zone] {
			g.active[zone] = true
			g.fire(ZoneLoad, zone)
		}
	}
	if g.realTime {
		g.later(4, g.unloadZones)
	} else {
		g.unloadZones()
	}
}

func (g *game) zonesNearPlayers() (all, own map[terrain.Zone]bool) {
	own = map[terrain.Zone]bool{}
	if g.player != nil {
		for _, zone := range g.player.position.Zone().Around(nearZones) {
			own[zone] = true
		}
	}
	all = maps.Clone(own)
	for _, p := range g.peers {
		for _, zone := range p.position.Zone().Around(nearZones) {
			all[zone] = true
		}
	}
	return all, own
}

func (g *game) unloadZones() {
	near, own := g.zonesNearPlayers()
	maps.DeleteFunc(g.loaded, func(zone terrain.Zone, _ bool) bool { return !own[zone] })
	gone := map[terrain.Zone]bool{}
	for zone := range g.active {
		if !near[zone] {
			gone[zone] = true
			delete(g.active, zone)
			g.fire(ZoneUnload, zone)
		}
	}
	if !g.isServer() || len(gone) == 0 {
		return
	}
	for _, o := range g.world.find(func(o *store.Object) bool { return !o.Persistent && gone[o.Position.Zone()] }) {
		g.destroy(o.ID)
	}
}

// instantiate warns of each object in a loaded zone whose prefab this process lacks.
func (g *game) instantiate(objects []store.Object) {
	for _, o := range objects {
		if !g.knows(o.Prefab) && g.loaded[o.Position.Zone()] {
			g.log.Game("Warning", fmt.Sprint("Missing prefab hash: ", store.Hash(o.Prefab)))
		} else if g.loaded[o.Position.Zone()] {
			g.awaken(o)
		}
	}
}
