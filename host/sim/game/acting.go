package game

import (
	"maps"
	"math"
	"slices"
	"strings"

	"vtlua/host/sim/store"
	"vtlua/host/sim/terrain"
)

// match finds a name ignoring case, and failing that, if loose, one that contains it.
func match(names []string, wanted string, loose bool) (string, bool) {
	i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) })
	if i < 0 && loose {
		i = slices.IndexFunc(names, func(name string) bool { return strings.Contains(strings.ToLower(name), strings.ToLower(wanted)) })
	}
	if i < 0 {
		return "", false
	}
	return names[i], true
}

// prefabNames lists the prefabs of one kind, or all.
func (g *game) prefabNames(kind ContentKind) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(g.prefabs)), func(name string) bool { return kind != "" && g.prefabs[name].Kind != kind })
}

func spawnPiece(c *call) {
	o := store.Object{Prefab: c.args[0], Persistent: true}
	switch {
	case !c.numbers(1, &o.Position.X, &o.Position.Y, &o.Position.Z, &o.Yaw):
	case !c.knows(o.Prefab):
		c.print("ERROR: no prefab named '%s'", o.Prefab)
	default:
		c.print("OK: spawned %s at %s yaw=%s zdo=%s persistent=True", o.Prefab, triple(3, o.Position), fixed(3, o.Yaw), c.create(o))
	}
}

func (c *call) spawnSeveral(at terrain.Vec, count float64, where string) {
	if c.world == nil {
		c.print("ERROR: ZNetScene not available")
		return
	}
	prefab, found := match(c.prefabNames(""), c.args[0], false)
	if !found {
		c.print("ERROR: Prefab '%s' not found", c.args[0])
		return
	}
	var ids []string
	for i := range int(min(max(count, 1), 20)) {
		sin, cos := math.Sincos(float64(i))
		out := math.Sqrt(float64(i))
		ids = append(ids, c.create(store.Object{Prefab: prefab, Position: terrain.Vec{X: at.X + out*cos, Y: at.Y, Z: at.Z + out*sin}, Persistent: true}))
	}
	c.print("OK: Spawned %dx %s %s; zdo=%s", len(ids), prefab, where, strings.Join(ids, ","))
}

func spawnAt(c *call) {
	at, count := terrain.Vec{}, 1.0
	if !c.read(c.locale(), 1, &at.X, &at.Y, &at.Z, &count) {
		c.print("ERROR: Invalid coordinates")
		return
	}
	c.spawnSeveral(at, count, "at "+c.locale().format(",", 1, at.X, at.Y, at.Z))
}

func spawnNear(c *call) {
	at, count, radius := c.player.position, 1.0, 3.0
	if c.require(c.read(c.locale(), 1, &count, new(float64), &radius)) {
		at.Z += radius
		c.spawnSeveral(at, count, "near player")
	}
}

func token(prefab string) string { return "$item_" + strings.ToLower(prefab) }

// giveItem says OK for stackable items that do not fit, which land on the ground.
func giveItem(c *call) {
	count, quality := 1.0, 1.0
	if !c.numbers(1, &count, &quality) {
		return
	}
	kind := c.prefabs[c.args[0]]
	item := store.Item{Prefab: c.args[0], Stack: int(min(max(count, 1), 1e6)), Quality: int(min(max(quality, 1), 4))}
	left, most := item.Stack, kind.stackSize()
	if kind.Kind == Item {
		left = c.stow(c.pack(), item)
	}
	if left < item.Stack {
		c.effect("give %s %d", item.Prefab, item.Stack-left)
	}
	if kind.Kind != Item || most == 1 && left > 0 {
		c.print("ERROR: Could not add item prefab '%s'", item.Prefab)
		return
	}
	if left > 0 {
		c.create(store.Object{Prefab: item.Prefab, Position: c.player.position, Persistent: true})
	}
	c.print("OK: added item prefab=%s name=%s stack=%d quality=%d", item.Prefab, token(item.Prefab), (item.Stack-1)%most+1, item.Quality)
}

func (g *game) carried(matches func(prefab string) bool) (count int) {
	for _, item := range g.selected.Inventory {
		if matches(item.Prefab) {
			count += item.Stack
		}
	}
	return count
}

func equipItem(c *call) {
	var names []string
	for _, item := range c.selected.Inventory {
		names = append(names, item.Prefab)
	}
	prefab, found := match(names, strings.TrimPrefix(c.args[0], "$item_"), true)
	if !found {
		c.print("ERROR: No inventory item matching '%s'", c.args[0])
		return
	}
	i := slices.Index(names, prefab)
	c.print("OK: equipped item prefab=%s name=%s type=Tool already=%s", prefab, token(prefab), title(c.selected.Inventory[i].Equipped))
	c.equip(&c.selected.Inventory[i])
}

func clearInventory(c *call) {
	c.print("OK: cleared inventory before=%d after=0 extraSlotsBefore=-1 extraSlotsAfter=-1", len(c.selected.Inventory))
	c.selected.Inventory, c.player.foods = nil, nil
}

func buildNoCost(c *call) {
	if len(c.args) > 0 {
		c.player.noCost = strings.EqualFold(c.args[0], "true")
	}
	c.print("OK: noCost=%s", title(c.player.noCost))
}

func buildPlaceAt(c *call) {
	p, tool, o := c.player, c.inHand(), store.Object{Persistent: true}
	if last := len(c.args) - 1; strings.EqualFold(c.args[last], "nocost") {
		c.args, p.noCost = c.args[:last], true
	}
	if !c.require(len(c.args) >= 4) || !c.numbers(1, &o.Position.X, &o.Position.Y, &o.Position.Z, &o.Yaw) {
		return
	}
	if !slices.ContainsFunc(c.content, func(e Content) bool { return e.Kind == Piece && e.Tool == tool }) {
		c.print("ERROR: Player is not in build placement mode. Equip a hammer first. rightItem=%s", either(tool == "", "none", tool))
		return
	}
	pieces := slices.DeleteFunc(c.prefabNames(Piece), func(name string) bool { return c.prefabs[name].Tool != tool })
	o.Prefab, _ = match(pieces, c.args[0], true)
	piece := c.prefabs[o.Prefab]
	switch {
	case o.Prefab == "":
		c.print("ERROR: No build piece matched '%s'", c.args[0])
	case !p.noCost && !slices.Contains(c.selected.Known, o.Prefab) && !c.affords(piece.Resources, []inventory{c.pack()}):
		c.print("ERROR: Piece was found but is not selectable. prefab=%s display=%[1]s available=False noCost=False", o.Prefab)
	case len(c.world.find(func(other *store.Object) bool {
		return other.Prefab == o.Prefab && other.Position.Distance(o.Position) <= 0.05
	})) > 0:
		c.print("ERROR: code=occupied prefab=%s at=(%s)", o.Prefab, triple(3, o.Position))
	case !c.loaded[o.Position.Zone()]:
		c.print("ERROR: code=not_loaded prefab=%s at=(%s)", o.Prefab, triple(3, o.Position))
	case c.warded(o.Position):
		c.print("ERROR: code=private_zone prefab=%s at=(%s)", o.Prefab, triple(3, o.Position))
	case !c.suitsBiome(piece, o.Position):
		c.print("ERROR: code=wrong_biome prefab=%s at=(%s)", o.Prefab, triple(3, o.Position))
	case !p.noCost && !c.canBuild(piece):
		c.print("ERROR: code=missing_requirements prefab=%s", o.Prefab)
	default:
		c.consume(piece.Resources, c.sources(Building))
		id := c.create(o)
		c.localOf(id).built = true
		c.print("OK: placed prefab=%s zdo=%s at=(%s) yaw=%s hammerStep=none cheated=%s noCost=%[5]s freeBuild=False",
			o.Prefab, id, triple(3, o.Position), fixed(1, o.Yaw), title(p.noCost))
	}
}
