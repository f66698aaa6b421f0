package game

import (
	"time"

	"vtlua/host/sim/bridge"
	"vtlua/host/sim/store"
	"vtlua/host/sim/terrain"
)

type (
	storeGui      struct{ *world }
	textViewer    struct{ *world }
	playerProfile struct{}
)

// addUsableClasses declares what the Use key can change.
func (g *game) addUsableClasses() {
	g.classes.Declare("Door").Method("CanInteract", func(p part) bool { return time.Now().After(g.localOf(p.id).swinging) })
	g.classes.Declare("Vagon").Method("IsAttached", func(p part) bool { return g.localOf(p.id).pulled })
	g.classes.Declare("Fireplace").
		Field("m_canRefill", func(p part) bool { return !g.localOf(p.id).fixedFuel }, func(p part, can bool) { g.localOf(p.id).fixedFuel = !can })
	g.classes.Declare("Player").Method("AttachStop", func(part) { g.player.seated = false })
	g.classes.Declare("Game").Method("GetPlayerProfile", func(gameManager) playerProfile { return playerProfile{} })
	bridge.Define[playerProfile](g.classes, "PlayerProfile", nil).Method("GetCustomSpawnPoint", func(playerProfile) terrain.Vec { return g.player.home })
	singleton(g, "StoreGui", func(w *world) storeGui { return storeGui{w} }).
		Field("m_trader", func(storeGui) part { return g.partOf("Trader", g.player.trader) }, nil).
		Method("Hide", func(storeGui) { g.player.trader = "" })
	singleton(g, "TextViewer", func(w *world) textViewer { return textViewer{w} }).
		Method("IsVisible", func(textViewer) bool { return false }).
		Method("Hide", func(textViewer) {})
}

// interact is Interactable.Interact, or with an item UseItem. Its result is as misleading as the game's.
func (g *game) interact(p part, item string) bool {
	o, ui := g.instance(p.id), &g.player.panel
	switch {
	case p.class == "Switch":
		return g.feedSmelter(o, p.child == fuelSwitch, item)
	case p.class == "ItemStand" && item != "":
		g.tell("$piece_itemstand_cantattach")
	case p.class == "Fireplace" && (item == "" || item == "Wood"):
		return g.feedFire(o)
	case item != "" || p.class == "ItemStand":
		return false
	case p.class == "Bed":
		g.player.home = o.Position
		g.tell("$msg_spawnpointset")
		return false
	case p.class == "Chair":
		g.player.seated = true
		return false
	case p.class == "Trader":
		g.player.trader = o.ID
		return false
	case p.class == "Vagon":
		g.in(20*time.Millisecond, func() { g.localOf(o.ID).pulled = !g.localOf(o.ID).pulled }) // the next physics step
		return false
	case p.class == "Door" && time.Now().Before(g.localOf(o.ID).swinging):
		return false
	case p.class == "CraftingStation":
		if !g.localOf(o.ID).roofless && g.nearest("wood_roof", o.Position, 4) == "" {
			g.tell("$msg_stationneedroof")
		} else if g.needsFire(p) && !g.hasFire(o.ID) {
			g.tell("$msg_needfire")
		} else if o.Position.Distance(g.player.position) < useDistance {
			ui.station = o.ID
			g.emptyHands()
		}
		return false
	case p.class == "Container":
		ui.container = either(o.Owner == g.id, o.ID, "")
	case p.class == "Door":
		g.callOwner(o.ID, "UseDoor", nil)
	case p.class == "Pickable":
		g.callOwner(o.ID, "RPC_Pick", nil)
		return false
	case p.class == "ItemDrop":
		if stack := (store.Item{Prefab: o.Prefab, Stack: 1, Quality: 1}); !g.fits(stack) {
			g.tell("$msg_noroom")
		} else {
			g.stow(g.pack(), stack)
			g.destroy(o.ID)
		}
	}
	return true
}

func (g *game) feedSmelter(o *store.Object, fuel bool, item string) bool {
	wanted, sources := either(fuel, "Coal", "CopperOre"), g.sources(Fuelling)
	cost := map[string]int{wanted: 1}
	switch {
	case item != "" && item != wanted:
		g.tell(either(fuel, "$msg_wrongitem", "$msg_wontwork"))
	case fuel && numberOf(o, "fuel", "float", 0) >= 20 || !fuel && numberOf(o, "queued", "int", 0) >= 10:
		g.tell("$msg_itsfull")
	case !g.affords(cost, sources):
		g.tell(either(fuel, "$msg_donthaveany "+token(wanted), "$msg_noprocessableitems"))
	default:
		g.tell("$msg_added " + token(wanted))
		g.consume(cost, sources)
		g.callOwner(o.ID, either(fuel, "RPC_AddFuel", "RPC_AddOre"), nil)
		return true
	}
	return false
}

func (g *game) feedFire(o *store.Object) bool {
	cost, sources := map[string]int{"Wood": 1}, g.sources(Fuelling)
	switch {
	case g.localOf(o.ID).fixedFuel:
	case !g.affords(cost, sources):
		g.tell("$msg_outof " + token("Wood"))
	default:
		g.tell("$msg_fireadding")
		g.consume(cost, sources)
		g.callOwner(o.ID, "RPC_AddFuel", nil)
		return true
	}
	return false
}

// emptyHands is HideHandItems. The game does not take them out again.
func (g *game) emptyHands() {
	for i, item := range g.selected.Inventory {
		if slot := g.slotOf(item); slot == "hand" || slot == "shield" {
			g.selected.Inventory[i].Equipped = false
		}
	}
}
