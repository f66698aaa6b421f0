package game

import (
	"maps"
	"slices"
	"time"

	"vtlua/host/sim/store"
)

// useDistance is how near a crafting station's user must be.
const useDistance = 2

// panel is the game's InventoryGui.
type panel struct {
	station, container string // the ids of those that are open
	rows               []recipeRow
	selected           recipeRow
	enabled, crafting  bool
}

// recipeRow is a recipe in the panel, with the item that it would upgrade.
type recipeRow struct {
	recipe  recipe
	upgrade itemData
}

func (g *game) recipeOf(r recipe) Content { return g.entry(Recipe, named(string(r))) }

// stationFor gives the prefab that a recipe needs. An upgrade always needs one.
func stationFor(c Content, quality int) string {
	return either(c.Station == "" && quality > 1, "piece_workbench", c.Station)
}

func costOf(c Content, quality int) map[string]int {
	if quality == 1 {
		return c.Resources
	}
	cost := map[string]int{}
	for prefab, amount := range c.Upgrade {
		cost[prefab] = amount * (quality - 1)
	}
	return cost
}

// stationLevel counts the extensions at most every two seconds.
func (g *game) stationLevel(id string) int {
	l := g.localOf(id)
	if time.Since(l.counted) >= 2*time.Second {
		l.level, l.counted = 1+min(len(g.near("piece_workbench_ext1", g.positionOf(part{id: id}), 5)), 1), time.Now()
	}
	return l.level
}

func (g *game) needsFire(p part) bool {
	return p.prefab == "piece_cauldron" && !g.localOf(p.id).fireless
}

func (g *game) checkFire(id string) {
	l := g.localOf(id)
	l.hasFire, l.checked = g.nearest("fire_pit", g.positionOf(part{id: id}), 1) != "", time.Now()
}

// hasFire looks for one at most once a second.
func (g *game) hasFire(id string) bool {
	if time.Since(g.localOf(id).checked) >= time.Second {
		g.checkFire(id)
	}
	return g.localOf(id).hasFire
}

// listRecipes fills the panel with the known recipes of the open station.
func (g *game) listRecipes(upgrades bool) {
	ui, station := &g.player.panel, ""
	if o := g.instance(ui.station); o != nil {
		station = o.Prefab
	}
	ui.rows = nil
	for _, c := range g.content {
		if c.Kind != Recipe || !slices.Contains(g.selected.Known, c.Name) || c.Station != "" && c.Station != station {
			continue
		}
		if !upgrades {
			ui.rows = append(ui.rows, recipeRow{recipe: recipe(c.Name)})
		}
		for _, item := range g.allItems(g.pack()) {
			if upgrades && item.prefab == c.Item {
				ui.rows = append(ui.rows, recipeRow{recipe(c.Name), item})
			}
		}
	}
}

// product is what the selected row makes.
func (g *game) product() store.Item {
	row := g.player.panel.selected
	c := g.recipeOf(row.recipe)
	item := store.Item{Prefab: c.Item, Stack: c.Amount, Quality: 1, Data: maps.Clone(c.Data)}
	if row.upgrade != (itemData{}) {
		item.Quality = g.item(row.upgrade).Quality + 1
	}
	return item
}

func (g *game) canCraft() bool {
	ui := g.player.panel
	c, quality := g.recipeOf(ui.selected.recipe), g.product().Quality
	if needed := stationFor(c, quality); needed != "" {
		if o := g.instance(ui.station); o == nil || o.Prefab != needed || g.stationLevel(o.ID) < quality {
			return false
		}
	}
	return c.Name != "" && g.affords(costOf(c, quality), g.sources(Crafting))
}

func (g *game) pressCraft() {
	if ui := &g.player.panel; ui.selected.upgrade == (itemData{}) && !g.fits(g.product()) {
		g.tell("$inventory_full")
	} else {
		ui.crafting = ui.selected.recipe != ""
	}
}

// updateRecipe enables the button, and crafts once the bar is full.
func (g *game) updateRecipe(seconds float64) {
	ui := &g.player.panel
	if ui.enabled = g.canCraft(); ui.crafting && seconds >= 2 {
		ui.crafting = false
		g.craft()
	}
}

func (g *game) craft() {
	defer g.report("InventoryGui", "DoCrafting", inventoryGui{g.world}, "player", g.me())(nil, nil)
	if !g.canCraft() {
		return
	}
	row, item := g.player.panel.selected, g.product()
	g.selected.Inventory = slices.DeleteFunc(g.selected.Inventory, func(old store.Item) bool { return old.Serial == row.upgrade.serial })
	g.stow(g.pack(), item)
	g.consume(costOf(g.recipeOf(row.recipe), item.Quality), g.sources(Crafting))
	g.effect("craft %s", item.Prefab)
}
