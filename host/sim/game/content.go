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

// Content is one entry of a registry.
type Content struct {
	Kind      ContentKind `decode:"-"`
	Name      string      `decode:"-"`
	Container bool
	Tool      string // a piece's
	Item      string // what a recipe makes
	Amount    int
	Station   string
	Resources map[string]int

	intangible bool // it has no collider
	boulder    bool // its collider is a concave mesh, and it renames itself
	single     bool // an item that does not stack
}

func (c Content) isPrefab() bool { return c.Kind == Item || c.Kind == Prefab || c.Kind == Piece }

func vanillaContent() (all []Content) {
	add := func(like Content, names string) {
		for like.Name = range strings.FieldsSeq(names) {
			all = append(all, like)
		}
	}
	add(Content{Kind: Item}, "Wood FineWood RoundLog Stone Flint Resin Coal Copper Tin Bronze Iron Coins LeatherScraps DeerHide Feathers Raspberry Mushroom "+
		"RawMeat CookedMeat ArrowWood")
	add(Content{Kind: Item, single: true}, "Hammer Hoe Cultivator Torch Club AxeStone AxeFlint PickaxeAntler SwordBronze SwordIron Bow ShieldWood ArmorRagsChest ArmorRagsLegs")
	add(Content{Kind: Prefab}, "Player Boar Deer Neck Greyling Greydwarf Skeleton Troll Wolf Eikthyr Beech1 Birch1 Oak1 FirTree Rock_4 RaspberryBush Pickable_Stone Cart Raft Karve")
	add(Content{Kind: Prefab, intangible: true}, "_ZoneCtrl LocationProxy Spawner_Boar")
	add(Content{Kind: Prefab, boulder: true}, "rock4_copper_frac")
	add(Content{Kind: Prefab, Container: true}, "TreasureChest_meadows")
	wooden := Content{Kind: Piece, Tool: "Hammer", Resources: map[string]int{"Wood": 2}}
	add(wooden, "wood_pole wood_pole2 wood_beam wood_floor woodwall wood_door wood_stair wood_roof sign bed fire_pit portal_wood guard_stone piece_workbench forge smelter")
	wooden.Container = true
	add(wooden, "piece_chest_wood piece_chest")
	add(Content{Kind: Recipe, Item: "Hammer", Amount: 1, Resources: map[string]int{"Wood": 3, "Stone": 2}}, "Recipe_Hammer")
	add(Content{Kind: StatusEffect}, "Rested Wet Cold Burning Poison")
	return all
}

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
