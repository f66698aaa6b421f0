package game

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"vtlua/host/sim/store"
	"vtlua/host/sim/terrain"
)

// ticks are .NET's in a second.
const ticks = 1e7

func (w *world) now() float64 { return w.clock + time.Since(w.clockSet).Seconds() }

func (w *world) setClock(seconds float64) { w.clock, w.clockSet = seconds, time.Now() }

// local is what one game knows of an object in its scene, and does not share.
type local struct {
	frozen             bool
	roofless, fireless bool    // a station that does without
	burning, poison    float64 // the damage still to come
	appeared           float64 // by Time.time
	built              bool    // by this game's player
	pulled             bool    // a cart
	fixedFuel          bool    // a fire that cannot be refilled

	arrives  time.Time // when another game's new object has come
	swinging time.Time // until when a door moves

	// What the game works out only now and then, and when it last did.
	level                     int
	hasFire                   bool
	shown                     []store.Item // a container's items, before another game changed them
	counted, checked, changed time.Time
}

// notice is for an object of which another game has told, before that is applied.
// An object's data travels more slowly than an RPC, and a container reads it only once a second.
func (g *game) notice(o store.Object) {
	old := g.world.objects[o.ID]
	switch {
	case !g.loaded[o.Position.Zone()]:
	case old == nil:
		g.localOf(o.ID).arrives = time.Now().Add(100 * time.Millisecond)
	case g.prefabs[o.Prefab].Container && time.Since(g.localOf(o.ID).changed) > time.Second:
		g.localOf(o.ID).shown, g.localOf(o.ID).changed = old.Items, time.Now()
	}
}

// underWay reports whether the bridge cannot see an object yet.
func (g *game) underWay(id string) bool {
	return g.local[id] != nil && time.Now().Before(g.local[id].arrives)
}

func (g *game) localOf(id string) *local {
	if g.local[id] == nil {
		g.local[id] = &local{appeared: g.uptime()}
	}
	return g.local[id]
}

func (g *game) uptime() float64 { return time.Since(g.started).Seconds() }

// awaken is an object's Awake.
func (g *game) awaken(o store.Object) {
	if kind := g.prefabs[o.Prefab]; kind.GrowsInto != "" {
		g.localOf(o.ID)
	} else if kind.Damage > 0 {
		g.hunt()
	} else if kind.Kind == Item {
		g.localOf(o.ID)
		g.drops[o.ID] = true
	}
}

// saved finds an object's ZDO. The player's is made up anew, and no other game has it.
func (g *game) saved(id string) *store.Object {
	if g.isPlayer(id) {
		return &store.Object{ID: id, Prefab: "Player", Position: g.player.position, Owner: g.id}
	} else if g.world == nil {
		return nil
	}
	return g.world.objects[id]
}

// instance finds an object in this game's scene, of which a dedicated server has none.
func (g *game) instance(id string) *store.Object {
	if o := g.saved(id); o != nil && g.knows(o.Prefab) && (g.loaded[o.Position.Zone()] || g.isPlayer(id)) {
		return o
	}
	return nil
}

// near lists the objects of a prefab that are in the scene near a point.
func (g *game) near(prefab string, at terrain.Vec, radius float64) []store.Object {
	return g.world.find(func(o *store.Object) bool {
		return o.Prefab == prefab && o.Position.Distance(at) < radius && g.loaded[o.Position.Zone()]
	})
}

// nearest gives an id, or "".
func (g *game) nearest(prefab string, at terrain.Vec, radius float64) (id string) {
	for _, o := range g.near(prefab, at, radius) {
		if distance := o.Position.Distance(at); distance < radius {
			id, radius = o.ID, distance
		}
	}
	return id
}

// edit changes an object's data in every game.
func (g *game) edit(id string, apply func(*store.Object)) {
	if o := g.world.objects[id]; o != nil {
		next := *o
		apply(&next)
		next.Revision++
		g.share(message{Kind: change, Objects: []store.Object{next}})
	}
}

func (g *game) setOwner(id string, owner int64) {
	if o := g.world.objects[id]; o != nil && o.Owner != owner {
		o.Owner, o.OwnerRevision = owner, o.OwnerRevision+1
		g.broadcast(message{Kind: owners, Objects: []store.Object{*o}}, nil)
	}
}

func withValue(o store.Object, key, kind, text string) store.Object {
	data, types := map[string]string{}, map[string]string{}
	maps.Copy(data, o.Data)
	maps.Copy(types, o.Types)
	data[key], types[key], o.Data, o.Types = text, kind, data, types
	return o
}

func (g *game) setValue(id, key, kind string, value any) {
	g.edit(id, func(o *store.Object) { *o = withValue(*o, key, kind, fmt.Sprint(value)) })
}

// valueOf finds a value only under its own type, as the game does.
func valueOf(o *store.Object, key, kind string) (text string, found bool) {
	text, found = o.Data[key]
	return text, found && (o.Types[key] == kind || o.Types[key] == "" && kind == "string")
}

func numberOf(o *store.Object, key, kind string, otherwise float64) float64 {
	text, found := valueOf(o, key, kind)
	if !found {
		return otherwise
	}
	n, _ := strconv.ParseFloat(text, 64)
	return either(text == "true", 1, n)
}

// callOwner sends an object an RPC. Its owner acts at once if that is this game, and else a moment later. The RPC is
// lost if nobody owns the object, or a dedicated server does.
func (g *game) callOwner(id, name string, damage map[string]float64) {
	g.share(message{Kind: objectCall, Words: []string{id, name}, Damage: damage})
}

func (g *game) handleObjectCall(m message) {
	o := g.instance(m.Words[0])
	if o == nil || o.Owner != g.id {
		return
	}
	switch m.Words[1] {
	case "RPC_Damage":
		g.hurt(o, m.Damage)
	case "RPC_AddFuel":
		g.setValue(o.ID, "fuel", "float", numberOf(o, "fuel", "float", 0)+1)
	case "RPC_AddOre":
		g.setValue(o.ID, "queued", "int", numberOf(o, "queued", "int", 0)+1)
	case "UseDoor":
		g.localOf(o.ID).swinging = time.Now().Add(200 * time.Millisecond)
		g.setValue(o.ID, "state", "int", 1-numberOf(o, "state", "int", 0))
	case "RPC_Pick":
		if numberOf(o, "picked", "int", 0) == 0 {
			g.scatter(g.prefabs[o.Prefab].Yield, o.Position)
			g.setValue(o.ID, "picked", "int", 1)
		}
	}
}

// scatter drops items one by one, as the game does.
func (g *game) scatter(items map[string]int, at terrain.Vec) {
	for _, prefab := range slices.Sorted(maps.Keys(items)) {
		for range items[prefab] {
			g.create(store.Object{Prefab: prefab, Position: at, Persistent: true})
		}
	}
}

// cultivated is the cultivator's piece, which here stays as an object that marks the ground.
const cultivated = "cultivate_v2"

// updatePlant is Plant.SUpdate.
func (g *game) updatePlant(id string, now float64) {
	o := g.instance(id)
	kind, age := g.prefabs[o.Prefab], g.world.now()-numberOf(o, "plantTime", "long", 0)/ticks
	healthy := (kind.Biomes == nil || slices.Contains(kind.Biomes, g.world.Biome(o.Position))) &&
		(!kind.Cultivated || g.nearest(cultivated, o.Position, 3) != "")
	if healthy && o.Owner == g.id && age > kind.GrowTime && now-g.localOf(id).appeared > 10 {
		g.create(store.Object{Prefab: kind.GrowsInto, Position: o.Position, Persistent: true})
		g.destroy(id)
	}
}
