package game

import (
	"slices"
	"strings"

	"vtlua/host/sim/bridge"
	"vtlua/host/sim/store"
	"vtlua/host/sim/terrain"
)

// The files classes*.go show the game's state to the bridge, under the game's own names. A class
// needs a Go type of its own, but for the game objects and their components, which are all parts.
type (
	znet         struct{ *world }
	zoneSystem   struct{ *world }
	localization struct{}
)

// The classes of Unity.
const (
	unityObject = "UnityEngine.Object"
	gameObject  = "UnityEngine.GameObject"
	component   = "UnityEngine.Component"
	transform   = "UnityEngine.Transform"
)

// addGameClasses declares what the bridge reaches of the game itself.
func (g *game) addGameClasses() {
	g.classes.Declare("Version").StaticMethod("GetVersionString", func(bool) string { return gameVersion }, "includeMercurialHash?")
	g.classes.Declare("StringExtensionMethods").StaticMethod("GetStableHashCode", hashOf, "str")
	g.classes.Declare("UnityEngine.Time").StaticField("time", func() float32 { return float32(g.uptime()) }, nil)
	g.addSceneClasses()
	g.addWorldClasses()
	g.addDataClasses()
	g.addCharacterClasses()
	g.addPlayerClasses()
	g.addItemClasses()
	g.addCraftingClasses()
	g.addBuildingClasses()
	g.addUsableClasses()
	g.addConfigClasses()
}

func hashOf(name string) int { return int(store.Hash(name)) }

// class declares one with its base.
func (g *game) class(name, base string) *bridge.Class {
	c := g.classes.Declare(name)
	c.Base = g.classes.Declare(base)
	return c
}

// singleton declares a class whose one object lasts as long as the world.
func singleton[T comparable](g *game, name string, of func(*world) T) *bridge.Class {
	c := bridge.Define[T](g.classes, name, g.classes.Declare(component)).StaticField("instance", func() T { return of(g.world) }, nil)
	c.Destroyed = func(self any) bool { return g.world == nil || self != of(g.world) }
	return c
}

// report tells spies of a call. names are those of its parameters.
func (g *game) report(class, method string, self any, names string, args ...any) func(result any, err error) {
	return g.classes.Declare(class).Report(method, self, strings.Fields(names), args...)
}

// tell shows a message in the middle of the screen.
func (g *game) tell(text string) {
	g.report("Player", "Message", g.me(), "type msg", "Center", text)(nil, nil)
}

var english = strings.NewReplacer("$inventory_full", "Inventory full", "$msg_noroom", "No room in inventory", "$msg_itsfull", "It's full",
	"$msg_stationneedroof", "Crafting station needs a roof", "$msg_donthaveany", "You don't have any", "$item_", "")

func (g *game) addWorldClasses() {
	singleton(g, "ZNet", func(w *world) znet { return znet{w} }).
		Method("GetWorldName", func(n znet) string { return n.Name }).
		Method("GetWorldUID", func(n znet) int64 { return n.UID }).
		Method("IsServer", func(znet) bool { return g.isServer() }).
		Method("IsDedicated", func(znet) bool { return g.dedicated }).
		Method("GetTimeSeconds", func(n znet) float64 { return n.now() }).
		Method("SetNetTime", func(n znet, seconds float64) { n.setClock(seconds) }, "time").
		Method("SendNetTime", func(n znet) {
			if g.isServer() {
				g.broadcast(message{Kind: clock, Time: n.now()}, nil)
			}
		})

	singleton(g, "ZoneSystem", func(w *world) zoneSystem { return zoneSystem{w} }).
		Field("m_waterLevel", func(zoneSystem) float32 { return terrain.Water }, nil).
		StaticMethod("GetZone", terrain.Vec.Zone, "point").
		Method("IsZoneLoaded", func(_ zoneSystem, at terrain.Vec) bool { return g.loaded[at.Zone()] }, "point").
		Method("GetGlobalKeys", func(z zoneSystem) []string { return slices.Clone(z.keys) }).
		Method("SetGlobalKey", func(_ zoneSystem, key string) { g.in(0, func() { g.setKey(key, true) }) }, "name").
		Method("RemoveGlobalKey", func(_ zoneSystem, key string) { g.in(0, func() { g.setKey(key, false) }) }, "name")
	bridge.Define[terrain.Zone](g.classes, "Vector2s", nil).
		Field("x", func(z terrain.Zone) int { return z.X }, nil).
		Field("y", func(z terrain.Zone) int { return z.Z }, nil).Struct = true

	bridge.Define[localization](g.classes, "Localization", nil).
		StaticField("instance", func() localization { return localization{} }, nil).
		Method("Localize", func(_ localization, text string) string { return english.Replace(text) }, "text")
}
