package game

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"vtlua/host/sim/bridge"
	"vtlua/host/sim/store"
	"vtlua/host/sim/terrain"
)

const itemWeight = 2

// itemData is a stack in an inventory, or without one an item on the ground or its prefab.
type itemData struct {
	in     inventory
	serial int64
	prefab string
}

type (
	sharedData   string // an item's prefab
	recipe       string
	objectDB     struct{ *world }
	inventoryGui struct{ *world }
	craftButton  struct{}
	zPackage     struct{ bytes []byte }
	requirement  struct {
		recipe        recipe
		piece, prefab string // piece stands in place of recipe
	}
)

func encodeItems(items []store.Item) []byte {
	text, _ := json.Marshal(items) // they hold only what JSON can
	return text
}

func (g *game) item(d itemData) *store.Item {
	items := g.items(d.in)
	if i := slices.IndexFunc(items, func(item store.Item) bool { return item.Serial == d.serial }); i >= 0 {
		return &items[i]
	}
	return &store.Item{Prefab: d.prefab, Stack: 1, Quality: 1}
}

func (g *game) allItems(in inventory) (all []itemData) {
	for _, item := range g.items(in) {
		all = append(all, itemData{in, item.Serial, item.Prefab})
	}
	return all
}

func (g *game) addInventoryClass() {
	count := func(in inventory, name string) (n int) {
		for _, item := range g.items(in) {
			n += either(name == "" || name == token(item.Prefab), item.Stack, 0)
		}
		return n
	}
	bridge.Define[inventory](g.classes, "Inventory", nil).
		StaticMethod("new", func(_ string, _ any, width, height int) inventory {
			return inventory{detached: new([]store.Item), slots: width * height}
		}, "name", "bkg", "w", "h").
		Method("Load", func(in inventory, p *zPackage) error {
			err := json.Unmarshal(p.bytes, in.detached)
			*in.detached = (*in.detached)[:min(len(*in.detached), in.slots)] // the rest is dropped without a word
			return err
		}, "pkg").
		Method("GetAllItems", g.allItems).
		Method("CountItems", count, "name").
		Method("NrOfItemsIncludingStacks", func(in inventory) int { return count(in, "") }).
		Method("GetTotalWeight", func(in inventory) float32 { return itemWeight * float32(count(in, "")) }).
		Method("AddItem", func(in inventory, p part, amount int) bool {
			return g.stow(in, store.Item{Prefab: p.prefab, Stack: min(amount, g.prefabs[p.prefab].stackSize()), Quality: 1}) == 0
		}, "prefab", "amount")
	bridge.Define[*zPackage](g.classes, "ZPackage", nil).StaticMethod("new", func(bytes []byte) *zPackage { return &zPackage{bytes} }, "data")

	g.class("Container", component).
		Field("m_width", func(part) int { return containerWidth }, nil).
		Field("m_height", func(part) int { return containerHeight }, nil).
		Method("CheckForChanges", func(p part) { g.localOf(p.id).changed = time.Time{} }).
		Method("GetInventory", func(p part) any {
			if l := g.localOf(p.id); time.Since(l.changed) < time.Second {
				return inventory{detached: &l.shown}
			}
			return orNull(p.id != "", inventory{id: p.id})
		})
}

func (g *game) addItemClasses() {
	g.addInventoryClass()
	drops := g.class("ItemDrop", component)
	drops.StaticField("s_instances", func() []part { return g.inSceneAs(drops) }, nil).
		Field("m_nview", viewOf, nil).
		Field("m_itemData", func(p part) itemData { return itemData{prefab: p.prefab} }, nil)

	bridge.Define[itemData](g.classes, "ItemDrop.ItemData", nil).
		Field("m_shared", func(d itemData) sharedData { return sharedData(d.prefab) }, nil).
		Field("m_dropPrefab", func(d itemData) part { return g.prefabPart(gameObject, d.prefab) }, nil).
		Field("m_stack", func(d itemData) int { return g.item(d).Stack }, nil).
		Field("m_quality", func(d itemData) int { return g.item(d).Quality }, nil).
		Field("m_variant", func(itemData) int { return 0 }, nil).
		Field("m_equipped", func(d itemData) bool { return g.item(d).Equipped }, nil).
		Field("m_customData", func(d itemData) map[string]string { return g.item(d).Data }, nil).
		Field("m_durability", func(d itemData) float32 { return float32(100 - g.item(d).Wear) }, func(d itemData, left float64) { g.item(d).Wear = 100 - left }).
		Method("IsEquipable", func(d itemData) bool { return g.prefabs[d.prefab].Slot != "" })

	of := func(s sharedData) Content { return g.prefabs[string(s)] }
	bridge.Define[sharedData](g.classes, "ItemDrop.ItemData.SharedData", nil).
		Field("m_name", func(s sharedData) string { return token(string(s)) }, nil).
		Field("m_maxStackSize", func(s sharedData) int { return of(s).stackSize() }, nil).
		Field("m_maxQuality", func(s sharedData) int { return cmp.Or(of(s).MaxQuality, 1) }, nil).
		Field("m_useDurability", func(s sharedData) bool { return of(s).Slot != "" }, nil).
		Field("m_itemType", func(s sharedData) string {
			return either(of(s).Slot != "", "Utility", either(of(s).Food || of(s).Effect != "", "Consumable", "Material"))
		}, nil)

	g.classes.Declare("Player").
		StaticField("m_enableAutoPickup", func() bool { return !g.noPickup }, func(on bool) { g.noPickup = !on }).
		Method("GetInventory", func(part) inventory { return g.pack() }).
		Method("EquipItem", func(_ part, d itemData) bool { return g.tryEquip(d) }, "item").Spiable("EquipItem").
		Method("UseItem", func(_ part, _ inventory, d itemData, _ bool) { g.use(d) }, "inventory", "item", "fromInventoryGui").
		Method("IsEquipActionQueued", func(_ part, d itemData) bool { return g.player.equipping == d }, "item")

	singleton(g, "ObjectDB", func(w *world) objectDB { return objectDB{w} }).
		Field("m_recipes", func(objectDB) []recipe { return entries(g, Recipe, func(name string) recipe { return recipe(name) }) }, nil).
		Field("m_StatusEffects", func(objectDB) []statusEffect {
			return entries(g, StatusEffect, func(name string) statusEffect { return statusEffect{name: name} })
		}, nil).
		Method("GetItemPrefab", func(_ objectDB, name string) part {
			return either(g.prefabs[name].Kind == Item, g.prefabPart(gameObject, name), part{})
		}, "name").
		Method("GetStatusEffect", func(_ objectDB, hash int) any {
			return orNull(g.effectByHash(hash) != "", statusEffect{name: g.effectByHash(hash)})
		}, "nameHash").
		Method("GetRecipe", func(_ objectDB, d itemData) any {
			name := g.entry(Recipe, func(c Content) bool { return c.Item == d.prefab }).Name
			return orNull(name != "", recipe(name))
		}, "item")
}

func entries[T any](g *game, kind ContentKind, of func(name string) T) (all []T) {
	for _, c := range g.content {
		if c.Kind == kind {
			all = append(all, of(c.Name))
		}
	}
	return all
}

func (g *game) addCraftingClasses() {
	g.addRecipeClasses()
	g.addStationClasses()
	ui := func() *panel { return &g.player.panel }
	learn := func(name string) {
		if !slices.Contains(g.selected.Known, name) {
			g.selected.Known = append(g.selected.Known, name)
		}
	}
	g.classes.Declare("Player").
		Field("m_inCraftingStation", func(part) bool { return ui().station != "" }, nil).
		Method("AddKnownRecipe", func(_ part, r recipe) { learn(string(r)) }, "recipe").
		Method("AddKnownPiece", func(_, piece part) { learn(piece.prefab) }, "piece").
		Method("UpdateAvailablePiecesList", func(part) {}).
		Method("GetCurrentCraftingStation", func(part) part { return g.partOf("CraftingStation", ui().station) }).
		Method("SetCraftingStation", func(_ part, station any) { p, _ := station.(part); ui().station = p.id }, "station").
		Method("Interact", func(me, object part, hold, alt bool) {
			defer g.report("Player", "Interact", me, "go hold alt", object, hold, alt)(nil, nil)
			if target := first(g.componentsOf(object, g.classes.Declare("Interactable"), false)); target.id != "" && g.interact(target, "") {
				g.report("Player", "DoInteractAnimation", me, "obj", object)(nil, nil)
			}
		}, "go", "hold", "alt").Spiable("Interact")

	singleton(g, "InventoryGui", func(w *world) inventoryGui { return inventoryGui{w} }).
		Field("m_availableRecipes", func(inventoryGui) []recipeRow { return ui().rows }, nil).
		Field("m_craftButton", func(inventoryGui) craftButton { return craftButton{} }, nil).
		Field("m_currentContainer", func(inventoryGui) part { return g.partOf("Container", ui().container) }, nil).
		Method("Show", func(inventoryGui, any) { g.listRecipes(false) }, "container").
		Method("Hide", func(inventoryGui) { *ui() = panel{station: ui().station} }).
		Method("OnTabCraftPressed", func(inventoryGui) { g.listRecipes(false) }).
		Method("OnTabUpgradePressed", func(inventoryGui) { g.listRecipes(true) }).
		Method("SetRecipe", func(_ inventoryGui, i int, _ bool) error {
			if i < 0 || i >= len(ui().rows) {
				return bridge.Exception{Type: "System.ArgumentOutOfRangeException", Message: "Index was out of range."}
			}
			ui().selected = ui().rows[i]
			return nil
		}, "index", "center").
		Method("UpdateRecipe", func(_ inventoryGui, _ part, seconds float64) { g.updateRecipe(seconds) }, "player", "dt").
		Method("OnCraftPressed", func(inventoryGui) { g.pressCraft() }).
		Method("DoCrafting", func(inventoryGui, part) { g.craft() }, "player").Spiable("DoCrafting")
	bridge.Define[craftButton](g.classes, "UnityEngine.UI.Selectable", nil).Field("interactable", func(craftButton) bool { return ui().enabled }, nil)
}

func (g *game) addRecipeClasses() {
	bridge.Define[recipe](g.classes, "Recipe", nil).
		Field("name", func(r recipe) string { return string(r) }, nil).
		Field("m_enabled", func(recipe) bool { return true }, nil).
		Field("m_item", func(r recipe) part { return g.prefabPart("ItemDrop", g.recipeOf(r).Item) }, nil).
		Field("m_resources", func(r recipe) (all []requirement) {
			c := g.recipeOf(r)
			for _, prefab := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(c.Resources)), maps.Keys(c.Upgrade))))) {
				all = append(all, requirement{recipe: r, prefab: prefab})
			}
			return all
		}, nil).
		Method("GetRequiredStation", func(r recipe, quality int) part {
			return g.prefabPart("CraftingStation", stationFor(g.recipeOf(r), quality))
		}, "quality").
		Method("GetRequiredStationLevel", func(_ recipe, quality int) int { return quality }, "quality")
	bridge.Define[requirement](g.classes, "Piece.Requirement", nil).
		Field("m_resItem", func(r requirement) part { return g.prefabPart("ItemDrop", r.prefab) }, nil).
		Method("GetAmount", func(r requirement, quality int) int {
			return costOf(either(r.piece == "", g.recipeOf(r.recipe), g.prefabs[r.piece]), quality)[r.prefab]
		}, "qualityLevel")
	bridge.Define[recipeRow](g.classes, "InventoryGui.RecipeDataPair", nil).
		Field("Recipe", func(r recipeRow) recipe { return r.recipe }, nil).
		Field("ItemData", func(r recipeRow) any { return orNull(r.upgrade != itemData{}, r.upgrade) }, nil).Struct = true
}

func (g *game) addStationClasses() {
	g.class("CraftingStation", component).
		StaticMethod("FindClosestStationInRange", func(name string, at terrain.Vec, reach float64) part {
			return g.partOf("CraftingStation", g.nearest(name[min(1, len(name)):], at, reach))
		}, "name", "point", "range").
		Field("m_name", func(p part) string { return "$" + p.prefab }, nil).
		Field("m_useDistance", func(part) float32 { return useDistance }, nil).
		Field("m_craftRequireRoof", func(p part) bool { return !g.localOf(p.id).roofless }, func(p part, needs bool) { g.localOf(p.id).roofless = !needs }).
		Field("m_craftRequireFire", g.needsFire, func(p part, needs bool) { g.localOf(p.id).fireless = !needs }).
		Field("m_updateExtensionTimer", func(p part) float64 { return time.Since(g.localOf(p.id).counted).Seconds() }, func(p part, seconds float64) {
			g.localOf(p.id).counted = time.Now().Add(-duration(seconds))
		}).
		Method("CheckFire", func(p part) { g.checkFire(p.id) }).
		Method("GetLevel", func(p part) int { return g.stationLevel(p.id) }).
		Method("InUseDistance", func(p, user part) bool { return g.positionOf(p).Distance(g.positionOf(user)) < useDistance }, "human")

	switchOn := func(child string) func(part) part {
		return func(p part) part { return part{"Switch", p.id, p.prefab, child} }
	}
	g.class("Smelter", component).
		Field("m_addWoodSwitch", switchOn(fuelSwitch), nil).
		Field("m_addOreSwitch", switchOn(oreSwitch), nil).
		Field("m_emptyOreSwitch", func(part) part { return part{} }, nil).
		Field("m_fuelItem", func(part) part { return g.prefabPart("ItemDrop", "Coal") }, nil)
	for _, name := range interactables {
		g.classes.Declare(name).Method("UseItem", func(p, _ part, d itemData) bool { return g.interact(p, d.prefab) }, "user", "item")
	}
}
