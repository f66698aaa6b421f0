package game

import (
	"slices"
	"strings"

	"vtlua/host/sim/store"
)

// ContentKind is a registry of the game's.
type ContentKind string

// The registries. Items and pieces are prefabs as well.
const (
	Item         ContentKind = "item"
	Prefab       ContentKind = "prefab"
	Piece        ContentKind = "piece"
	Recipe       ContentKind = "recipe"
	StatusEffect ContentKind = "status_effect"
)

// Content is one entry of a registry. stdlib/definitions/sim.lua says what each field does.
type Content struct {
	Kind ContentKind `decode:"-"`
	Name string      `decode:"-"`

	// Of a piece or a recipe.
	Tool      string
	Item      string
	Amount    int
	Station   string
	Resources map[string]int
	Upgrade   map[string]int
	Data      map[string]string

	// Of an item.
	Slot       string
	Food       bool
	Effect     string
	MaxQuality int

	// Of a prefab or a piece.
	Container, OnChild bool
	Health, Damage     float64
	HealthPerLevel     *float64
	Resistances        map[string]float64
	Drops, Yield       map[string]int
	GrowsInto          string
	GrowTime           float64
	Biomes             []string
	Cultivated         bool
	BuildBiomes        []string

	Duration float64 // of a status effect

	intangible bool // it has no collider
	boulder    bool // its collider is a concave mesh, and it renames itself
	station    bool // a crafting station, which needs a roof
}

func (c Content) isPrefab() bool { return c.Kind == Item || c.Kind == Prefab || c.Kind == Piece }

func vanillaContent() (all []Content) {
	add := func(like Content, names string) {
		for like.Name = range strings.FieldsSeq(names) {
			all = append(all, like)
		}
	}
	type amounts = map[string]int
	add(Content{Kind: Item}, "Wood FineWood RoundLog Stone Flint Resin Coal Copper CopperOre Tin Bronze Iron Coins LeatherScraps DeerHide Feathers "+
		"RawMeat CarrotSeeds ArrowWood")
	add(Content{Kind: Item, Food: true}, "Raspberry Mushroom CookedMeat Carrot")
	add(Content{Kind: Item, Slot: "hand"}, "Hoe Cultivator Torch PickaxeAntler")
	add(Content{Kind: Item, Slot: "hand", MaxQuality: 4}, "Hammer Club AxeStone AxeFlint SwordBronze SwordIron Bow")
	add(Content{Kind: Item, Slot: "shield"}, "ShieldWood")
	add(Content{Kind: Item, Slot: "chest"}, "ArmorRagsChest")
	add(Content{Kind: Item, Slot: "legs"}, "ArmorRagsLegs")

	add(Content{Kind: Prefab}, "Player Haldor Beech1 Birch1 Oak1 FirTree Rock_4 Raft")
	add(Content{Kind: Prefab, Health: 10, Drops: amounts{"DeerHide": 1}}, "Deer")
	add(Content{Kind: Prefab, Health: 10, Damage: 10, Drops: amounts{"LeatherScraps": 1}}, "Boar")
	add(Content{Kind: Prefab, Health: 5, Damage: 5}, "Neck")
	add(Content{Kind: Prefab, Health: 40, Damage: 14, Drops: amounts{"Resin": 1}, Resistances: map[string]float64{"fire": 2, "poison": 0.5}}, "Greyling Greydwarf")
	add(Content{Kind: Prefab, Health: 40, Damage: 25, Resistances: map[string]float64{"blunt": 1.5, "pierce": 0.5, "poison": 0}}, "Skeleton")
	add(Content{Kind: Prefab, Health: 500, Damage: 60}, "Troll Wolf Eikthyr")
	add(Content{Kind: Prefab, Yield: amounts{"Raspberry": 1}}, "RaspberryBush")
	add(Content{Kind: Prefab, Yield: amounts{"Stone": 1}}, "Pickable_Stone")
	add(Content{Kind: Prefab, Yield: amounts{"Carrot": 1}}, "Pickable_Carrot")
	add(Content{Kind: Prefab, intangible: true}, "_ZoneCtrl LocationProxy Spawner_Boar")
	add(Content{Kind: Prefab, boulder: true}, "rock4_copper_frac")
	add(Content{Kind: Prefab, Container: true}, "TreasureChest_meadows")
	add(Content{Kind: Prefab, Container: true, OnChild: true}, "Cart Karve")

	wooden := Content{Kind: Piece, Tool: "Hammer", Resources: amounts{"Wood": 2}}
	add(wooden, "fire_pit")
	wooden.station = true
	add(wooden, "piece_workbench forge piece_cauldron")
	wooden.station, wooden.Station = false, "piece_workbench"
	add(wooden, "wood_pole wood_pole2 wood_beam wood_floor woodwall wood_door wood_stair wood_roof sign bed piece_chair itemstand portal_wood guard_stone piece_workbench_ext1 smelter")
	wooden.Container = true
	add(wooden, "piece_chest_wood piece_chest")
	add(Content{Kind: Piece, Tool: "Cultivator", intangible: true}, cultivated)
	add(Content{Kind: Piece, Tool: "Cultivator", Resources: amounts{"CarrotSeeds": 1}, GrowsInto: "Pickable_Carrot", GrowTime: 4500,
		Biomes: []string{"Meadows", "BlackForest", "Plains"}, Cultivated: true}, "sapling_carrot")

	add(Content{Kind: Recipe, Item: "Hammer", Amount: 1, Resources: amounts{"Wood": 3, "Stone": 2}}, "Recipe_Hammer")
	add(Content{Kind: Recipe, Item: "ArrowWood", Amount: 20, Station: "piece_workbench", Resources: amounts{"Wood": 8}}, "Recipe_ArrowWood")
	add(Content{Kind: Recipe, Item: "AxeFlint", Amount: 1, Station: "piece_workbench", Resources: amounts{"Wood": 4, "Flint": 6},
		Upgrade: amounts{"Flint": 3, "LeatherScraps": 2}}, "Recipe_AxeFlint")
	add(Content{Kind: StatusEffect, Duration: 480}, "Rested")
	add(Content{Kind: StatusEffect}, "Wet Cold Burning Poison")
	return all
}

// entry finds a recipe or a status effect, and is the zero Content without one.
func (r *registry) entry(kind ContentKind, matches func(Content) bool) Content {
	for _, c := range r.content {
		if c.Kind == kind && matches(c) {
			return c
		}
	}
	return Content{}
}

func named(name string) func(Content) bool { return func(c Content) bool { return c.Name == name } }

func (r *registry) addContent(c Content) {
	r.content = append(r.content, c)
	if c.isPrefab() {
		r.prefabs[c.Name] = c
	}
}

func (r *registry) knows(prefab string) bool { return r.prefabs[prefab].Name != "" }

// reference describes a recipe's or a piece's dependency.
func (r *registry) reference(name string) data {
	lookup := either(r.knows(name), "resolved", "unresolved")
	if name == "" {
		lookup = "none"
	}
	return data{"name": orNull(name != "", name), "lookup": lookup}
}

func (r *registry) resources(c Content) []data {
	list := []data{}
	for name, amount := range c.Resources {
		resource := r.reference(name)
		resource["amount"], list = amount, append(list, resource)
	}
	return byName(list)
}

func byName(list []data) []data {
	slices.SortStableFunc(list, func(a, b data) int { return strings.Compare(a["name"].(string), b["name"].(string)) })
	return list
}

func contentCensus(c *call) {
	guid, scope := c.args[0], c.args[1:]
	if !c.require(len(scope) <= 16) {
		return
	}
	if !c.dedicated && c.player == nil {
		c.succeed("content-census", data{"complete": false, "ready": false, "reason": "the local player has not spawned"})
		return
	}
	inScope := func(name string) bool {
		return slices.ContainsFunc(scope, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
	lists := map[string][]data{"items": {}, "prefabs": {}, "statusEffects": {}, "pieces": {}, "recipes": {}}
	totals, listed := map[string]int{"items": 0, "prefabs": 0, "statusEffects": 0, "recipes": 0}, map[[2]string]data{}
	list := func(registry, name string) data {
		key := [2]string{registry, name}
		if totals[registry]++; listed[key] == nil {
			listed[key] = data{"name": name, "hash": store.Hash(name), "listed": 0, "resolves": name}
			if inScope(name) {
				lists[registry] = append(lists[registry], listed[key])
			}
		}
		listed[key]["listed"] = listed[key]["listed"].(int) + 1
		return listed[key]
	}
	for _, e := range c.content {
		if e.isPrefab() {
			list("prefabs", e.Name)
		}
		switch e.Kind {
		case Item:
			list("items", e.Name)
		case StatusEffect:
			list("statusEffects", e.Name)
		case Piece:
			piece := list("pieces", e.Name)
			piece["tool"], piece["table"], piece["hasComponent"], piece["enabled"] = e.Tool, "_"+e.Tool+"PieceTable", true, true
			piece["station"], piece["resources"] = c.reference(e.Station), c.resources(e)
		case Recipe:
			if totals["recipes"]++; inScope(e.Name) || inScope(e.Item) {
				lists["recipes"] = append(lists["recipes"], data{
					"name": e.Name, "enabled": true, "amount": e.Amount, "item": c.reference(e.Item),
					"station": c.reference(e.Station), "minStationLevel": 1, "resources": c.resources(e),
				})
			}
		}
	}
	totals["itemIndex"], totals["prefabIndex"], totals["pieces"] = totals["items"], len(c.prefabs), len(lists["pieces"])
	owner := data{"guid": guid, "installed": false, "version": nil, "md5": nil}
	if m := c.plugin(guid); m != nil {
		owner = data{"guid": guid, "installed": true, "version": m.Version.String(), "md5": m.MD5()}
	}
	fields := data{
		"ready": true, "reason": nil, "side": either(c.isServer(), "server", "client"), "dedicated": c.dedicated,
		"scope": scope, "owner": owner, "totals": totals, "collisions": []data{},
	}
	for registry, entries := range lists {
		fields[registry] = byName(entries)
	}
	c.succeed("content-census", fields)
}
