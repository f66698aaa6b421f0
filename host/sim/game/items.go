package game

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"

	"vtlua/host/sim/store"
)

// inventory is the player's, a container's, or one that a request has constructed.
type inventory struct {
	id       string
	detached *[]store.Item
	slots    int // of a constructed one
}

// The player has 8 x 4 slots, and each container as many as a wooden chest.
const playerSlots, containerWidth, containerHeight = 32, 5, 2

func (c Content) stackSize() int { return either(c.Slot != "", 1, 50) }

func (g *game) pack() inventory { return inventory{id: g.player.id} }

func (g *game) isPlayer(id string) bool { return g.player != nil && g.player.id == id }

// items are the inventory's own, so a change to one of them stays.
func (g *game) items(in inventory) (items []store.Item) {
	switch {
	case in.detached != nil:
		items = *in.detached
	case g.isPlayer(in.id):
		items = g.selected.Inventory
	case g.world != nil && g.world.objects[in.id] != nil:
		items = g.world.objects[in.id].Items
	}
	for i := range items {
		items[i].Serial = cmp.Or(items[i].Serial, rand.Int64())
	}
	return items
}

// setItems is saved and shared only by a container's owner.
func (g *game) setItems(in inventory, items []store.Item) {
	items = slices.DeleteFunc(items, func(item store.Item) bool { return item.Stack == 0 })
	switch o := g.world.objects[in.id]; {
	case g.isPlayer(in.id):
		g.selected.Inventory = items
	case o != nil && o.Owner == g.id:
		g.edit(in.id, func(o *store.Object) { o.Items = items })
	case o != nil:
		o.Items = items
	}
}

// stow fills the stacks that have room, then free slots, and returns how many are left over.
func (g *game) stow(in inventory, item store.Item) (left int) {
	items, most := slices.Clone(g.items(in)), g.prefabs[item.Prefab].stackSize()
	left, item.Stack = item.Stack, 0
	for i := 0; left > 0 && i < either(g.isPlayer(in.id), playerSlots, containerWidth*containerHeight); i++ {
		if i == len(items) {
			items = append(items, item)
		}
		if slot := &items[i]; slot.Prefab == item.Prefab && slot.Quality == item.Quality {
			added := min(left, max(most-slot.Stack, 0))
			slot.Stack, left = slot.Stack+added, left-added
		}
	}
	g.setItems(in, items)
	return left
}

// fits reports whether the player has room for all of a stack.
func (g *game) fits(item store.Item) bool {
	most := g.prefabs[item.Prefab].stackSize()
	room := (playerSlots - len(g.selected.Inventory)) * most
	for _, slot := range g.selected.Inventory {
		if slot.Prefab == item.Prefab && slot.Quality == item.Quality {
			room += most - slot.Stack
		}
	}
	return room >= item.Stack
}

// Purpose is what the player pays for.
type Purpose string

// The purposes.
const (
	Crafting Purpose = "craft"
	Building Purpose = "build"
	Fuelling Purpose = "fuel"
)

// Supply lists the ids of the containers from which a mod lets the player pay.
type Supply func(Purpose) ([]string, error)

// sources are the inventories that pay, the player's first.
func (g *game) sources(purpose Purpose) []inventory {
	all := []inventory{g.pack()}
	for _, supply := range g.supplies {
		ids, err := supply(purpose)
		g.threw(err)
		for _, id := range ids {
			if g.instance(id) != nil && !slices.Contains(all, inventory{id: id}) {
				all = append(all, inventory{id: id})
			}
		}
	}
	return all
}

func (g *game) affords(cost map[string]int, sources []inventory) bool {
	owed := maps.Clone(cost)
	for _, in := range sources {
		for _, item := range g.items(in) {
			if owed[item.Prefab] > 0 {
				owed[item.Prefab] -= item.Stack
			}
		}
	}
	return !slices.ContainsFunc(slices.Collect(maps.Values(owed)), func(amount int) bool { return amount > 0 })
}

// consume takes what there is of a cost. A mod takes a container over before it takes from it.
func (g *game) consume(cost map[string]int, sources []inventory) {
	owed := maps.Clone(cost)
	for _, in := range sources {
		items, changed := slices.Clone(g.items(in)), false
		for i, item := range items {
			if taken := min(item.Stack, owed[item.Prefab]); taken > 0 {
				items[i].Stack, owed[item.Prefab], changed = item.Stack-taken, owed[item.Prefab]-taken, true
			}
		}
		if changed {
			g.setOwner(in.id, g.id)
			g.setItems(in, items)
		}
	}
}

func (g *game) slotOf(item store.Item) string { return cmp.Or(g.prefabs[item.Prefab].Slot, "hand") }

func (g *game) equip(item *store.Item) {
	for i, other := range g.selected.Inventory {
		if g.slotOf(other) == g.slotOf(*item) {
			g.selected.Inventory[i].Equipped = false
		}
	}
	item.Equipped = true
}

func (g *game) inHand() string {
	for _, item := range g.selected.Inventory {
		if item.Equipped && g.slotOf(item) == "hand" {
			return item.Prefab
		}
	}
	return ""
}

// tryEquip is Humanoid.EquipItem, which says true for what cannot be worn too.
func (g *game) tryEquip(d itemData) bool {
	finish := g.report("Player", "EquipItem", g.me(), "item", d)
	item := g.item(d)
	can := !item.Equipped && item.Wear < 100 && !g.swimming()
	if can && g.prefabs[item.Prefab].Slot != "" {
		g.equip(item)
	}
	finish(can, nil)
	return can
}

// use is a right click. Equipping takes a moment.
func (g *game) use(d itemData) {
	p, item := g.player, g.item(d)
	switch kind := g.prefabs[item.Prefab]; {
	case kind.Slot != "":
		p.equipping = d
		g.whileSame(0.2, func() {
			if p.equipping = (itemData{}); g.item(d).Equipped {
				g.item(d).Equipped = false
			} else {
				g.tryEquip(d)
			}
		})
	case kind.Food && slices.Contains(p.foods, kind.Name):
		g.tell("$msg_nomore")
	case kind.Food && len(p.foods) == 3:
		g.tell("$msg_isfull")
	case slices.Contains(g.effectNames(p.id), kind.Effect):
		g.tell("$msg_cantconsume")
	case kind.Food || kind.Effect != "":
		if kind.Food {
			p.foods = append(p.foods, kind.Name)
		}
		g.addEffect(kind.Effect)
		g.consume(map[string]int{kind.Name: 1}, []inventory{g.pack()})
	}
}
