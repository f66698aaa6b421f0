package game

import (
	"slices"

	"vtlua/host/sim/bridge"
	"vtlua/host/sim/terrain"
)

// Each of the game's classes needs a Go type of its own. These are views of the game's state.
type (
	znet       struct{ *world }
	zoneSystem struct{ *world }
	inventory  struct{ *player }
	transform  struct{ *player }
)

// addGameClasses declares what the bridge reaches of the game itself.
func (g *game) addGameClasses() {
	all := g.classes
	unityObject := all.Declare("UnityEngine.Object")
	component := all.Declare("UnityEngine.Component")
	component.Base = unityObject

	all.Declare("Version").StaticMethod("GetVersionString", func(bool) string { return gameVersion }, "includeMercurialHash?")

	bridge.Define[znet](all, "ZNet", component).
		StaticField("instance", func() znet { return znet{g.world} }, nil).
		Method("GetWorldName", func(n znet) string { return n.Name }).
		Method("GetWorldUID", func(n znet) int64 { return n.UID }).
		Method("IsServer", func(znet) bool { return g.isServer() }).
		Method("IsDedicated", func(znet) bool { return g.dedicated }).
		Destroyed = func(self any) bool { return g.world == nil || self != znet{g.world} }

	bridge.Define[zoneSystem](all, "ZoneSystem", component).
		StaticField("instance", func() zoneSystem { return zoneSystem{g.world} }, nil).
		Field("m_waterLevel", func(zoneSystem) float32 { return terrain.Water }, nil).
		Method("GetGlobalKeys", func(z zoneSystem) []string { return slices.Clone(z.keys) }).
		Destroyed = func(self any) bool { return g.world == nil || self != zoneSystem{g.world} }

	g.addPlayerClasses(component)
}

func (g *game) addPlayerClasses(component *bridge.Class) {
	all := g.classes
	character, humanoid := all.Declare("Character"), all.Declare("Humanoid")
	character.Base, humanoid.Base = component, character
	bridge.Define[*player](all, "Player", humanoid).
		StaticField("m_localPlayer", func() *player { return g.player }, nil).
		Field("m_maxCarryWeight", func(p *player) float32 { return p.maxCarryWeight }, func(p *player, to float32) { p.maxCarryWeight = to }).
		Field("transform", func(p *player) transform { return transform{p} }, nil).
		Method("GetPlayerName", func(*player) string { return g.selected.Name }).
		Method("InGodMode", func(p *player) bool { return p.god }).
		Method("InGhostMode", func(p *player) bool { return p.ghost }).
		Method("GetInventory", func(p *player) inventory { return inventory{p} }).
		Destroyed = func(self any) bool { return self != g.player }

	bridge.Define[transform](all, "UnityEngine.Transform", component).
		Field("position", func(t transform) terrain.Vec { return t.position }, nil).
		Destroyed = func(self any) bool { return self != transform{g.player} }

	bridge.Define[inventory](all, "Inventory", nil).
		Method("CountItems", func(_ inventory, name string) int {
			return g.carried(func(prefab string) bool { return name == "" || name == token(prefab) })
		}, "name")
}
