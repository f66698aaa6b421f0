package game

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"vtlua/host/sim/store"
	"vtlua/host/sim/terrain"
)

// savedAround reads the arguments of a server's census, and finds its objects.
func (c *call) savedAround() (objects []store.Object, centre terrain.Vec, radius float64, ok bool) {
	radius = 40
	switch {
	case !c.numbers(0, &centre.X, &centre.Z, &radius) || !c.require(radius > 0 && radius <= 1024):
	case max(math.Abs(centre.X), math.Abs(centre.Z))+radius > 16320:
		c.print("ERROR: census coordinates exceed the supported sector range")
	default:
		needServer(func(*call) {
			objects, ok = c.world.find(func(o *store.Object) bool { return o.Position.Flat(centre) <= radius }), true
		})(c)
	}
	return objects, centre, radius, ok
}

// zonesCovering lists the zones under a circle's bounding square.
func zonesCovering(centre terrain.Vec, radius float64) (zones []terrain.Zone) {
	low, high := terrain.Vec{X: centre.X - radius, Z: centre.Z - radius}.Zone(), terrain.Vec{X: centre.X + radius, Z: centre.Z + radius}.Zone()
	for x := low.X; x <= high.X; x++ {
		for z := low.Z; z <= high.Z; z++ {
			zones = append(zones, terrain.Zone{X: x, Z: z})
		}
	}
	return zones
}

func zdosAt(c *call) {
	objects, centre, radius, ok := c.savedAround()
	if !ok {
		return
	}
	for i, o := range objects {
		if !c.knows(o.Prefab) {
			objects[i].Prefab = fmt.Sprint("hash:", store.Hash(o.Prefab))
		}
	}
	slices.SortStableFunc(objects, func(a, b store.Object) int { return strings.Compare(a.Prefab, b.Prefab) })
	for _, o := range objects {
		location := ""
		if o.Location != "" {
			location = fmt.Sprintf(" location=%d seed=%d", store.Hash(o.Location), c.world.Seed)
		}
		sin, cos := math.Sincos(o.Yaw * math.Pi / 360)
		c.print("ZDO %s id=%s pos=%s rot=%s quat=%s scale=- persistent=%s owner=%d%s",
			o.Prefab, o.ID, triple(3, o.Position), fixed(2, 0, euler(o.Yaw), 0), fixed(6, 0, sin, 0, cos), title(o.Persistent), o.Owner, location)
	}
	c.print("OK: ZDOS_AT %s r=%s zones=%d objects=%d", fixed(1, centre.X, centre.Z), fixed(1, radius), len(zonesCovering(centre, radius)), len(objects))
}

func euler(yaw float64) float64 { return yaw - 360*math.Floor(yaw/360) }

func containersAt(c *call) {
	objects, centre, radius, ok := c.savedAround()
	if !ok {
		return
	}
	objects = slices.DeleteFunc(objects, func(o store.Object) bool {
		kind := c.prefabs[o.Prefab]
		return kind.OnChild || !kind.Container && len(o.Items) == 0
	})
	for _, o := range objects {
		c.print("CONTAINER %s pos=%s defaultItemsRolled=True bytes=%d id=%s", o.Prefab, triple(3, o.Position), cmp.Or(64*len(o.Items), -1), o.ID)
		for i, item := range o.Items {
			c.print("  ITEM %s x%d quality=%d variant=0 durability=100.0 slot=%d,%d", item.Prefab, item.Stack, item.Quality, i%5, i/5)
		}
	}
	c.print("OK: CONTAINERS_AT %s r=%s containers=%d unreadable=0", fixed(1, centre.X, centre.Z), fixed(1, radius), len(objects))
}

// inScene finds the loaded objects whose collider, a ball of half a metre, touches a sphere.
func (g *game) inScene(centre terrain.Vec, radius float64) []store.Object {
	if g.world == nil {
		return nil
	}
	objects := g.world.find(func(o *store.Object) bool {
		return o.Position.Distance(centre) <= radius+0.5 && g.loaded[o.Position.Zone()] && g.knows(o.Prefab) && !g.prefabs[o.Prefab].intangible
	})
	slices.SortStableFunc(objects, func(a, b store.Object) int {
		return cmp.Compare(a.Position.Distance(centre), b.Position.Distance(centre))
	})
	return objects
}

func (c *call) listPrefabs(centre terrain.Vec, radius, most float64) {
	if radius <= 0 || radius > 1024 {
		c.print("ERROR: radius must be finite, greater than zero and at most 1024")
		return
	}
	radius = min(max(radius, 0.5), most)
	objects := c.inScene(centre, radius)
	distance := func(o store.Object) float64 { // to the collider; Unity has no nearest point of a concave one
		return either(c.prefabs[o.Prefab].boulder, 0, max(o.Position.Distance(centre)-0.5, 0))
	}
	slices.SortStableFunc(objects, func(a, b store.Object) int { return cmp.Compare(distance(a), distance(b)) })
	for _, o := range objects {
		c.print("PREFAB name=%s distance=%s pos=%s rot=%s zdo=%s owner=%d",
			either(c.prefabs[o.Prefab].boulder, "___MineRock5 m_meshFilter", o.Prefab), fixed(2, distance(o)), triple(3, o.Position), fixed(3, 0, euler(o.Yaw), 0), o.ID, o.Owner)
	}
	c.print("OK: NEARBY_PREFABS radius=%s count=%d", fixed(1, radius), len(objects))
}

func prefabsAt(c *call) {
	centre, radius := terrain.Vec{}, 30.0
	if c.numbers(0, &centre.X, &centre.Y, &centre.Z, &radius) {
		c.listPrefabs(centre, radius, 60)
	}
}

func nearbyPrefabs(c *call) {
	if radius := 2.0; c.numbers(0, &radius) {
		c.listPrefabs(c.player.position, radius, 30)
	}
}

// instances lists the ids of the objects that this process has created in its scene.
func (g *game) instances() (ids []any) {
	for id, o := range g.world.objects {
		if g.loaded[o.Position.Zone()] && g.knows(o.Prefab) {
			ids = append(ids, ownText(id))
		}
	}
	return ids
}

// presence counts the objects of known prefabs by zone.
func (g *game) presence() map[terrain.Zone]int {
	saved := map[terrain.Zone]int{}
	for _, o := range g.world.objects {
		if g.knows(o.Prefab) {
			saved[o.Position.Zone()]++
		}
	}
	return saved
}

func (g *game) areaReady(zone terrain.Zone) bool {
	return !slices.ContainsFunc(zone.Around(1), func(z terrain.Zone) bool { return !g.loaded[z] })
}

func areaReady(c *call) {
	at, list := terrain.Vec{}, 10.0
	if !c.numbers(0, &at.X, &at.Z, &list) {
		return
	}
	if c.world == nil {
		c.print("ERROR: no world loaded")
		return
	}
	zone, missing := at.Zone(), 0
	area := zone.Around(1)
	objects := c.world.find(func(o *store.Object) bool { return slices.Contains(area, o.Position.Zone()) && c.knows(o.Prefab) })
	for _, o := range objects {
		if !c.loaded[o.Position.Zone()] {
			if missing++; missing <= int(list) {
				c.print("MISSING_INSTANCE name=%s pos=%s", o.Prefab, triple(1, o.Position))
			}
		}
	}
	c.print("OK: AREA_READY %s ready=%s zone=%d,%d loaded=%s objects=%d without_instance=%d",
		fixed(1, at.X, at.Z), title(c.areaReady(zone)), zone.X, zone.Z, title(c.loaded[zone]), len(objects), missing)
}
