package game

import (
	"cmp"
	"slices"

	"vtlua/host/sim/bridge"
	"vtlua/host/sim/store"
	"vtlua/host/sim/terrain"
)

// part is a game object or one of its components: in the scene, or without an id of a prefab. Its zero value is null.
type part struct {
	class      string
	id, prefab string
	child      string // the child object that it sits on
}

func (p part) ClassName() string { return cmp.Or(p.class, gameObject) }

func (p part) as(class string) part { return part{class, p.id, p.prefab, p.child} }

type netScene struct{ *world }

// The children of a smelter.
const fuelSwitch, oreSwitch = "add_wood", "add_ore"

var interactables = []string{"Container", "CraftingStation", "Door", "ItemDrop", "Pickable", "Switch", "Bed", "Chair", "Fireplace", "ItemStand", "Trader", "Vagon"}

// usedAs gives the component through which a player uses these prefabs.
var usedAs = map[string]string{
	"wood_door": "Door", "bed": "Bed", "piece_chair": "Chair", "fire_pit": "Fireplace", "itemstand": "ItemStand", "Haldor": "Trader", "Cart": "Vagon",
}

func (g *game) partOf(class, id string) part {
	if o := g.instance(id); o != nil && !g.underWay(id) {
		return part{class: class, id: id, prefab: o.Prefab}
	}
	return part{}
}

func (g *game) prefabPart(class, name string) part {
	return either(g.knows(name), part{class: class, prefab: name}, part{})
}

// components lists those of an object and its children.
func (g *game) components(p part) (all []part) {
	kind := g.prefabs[p.prefab]
	add := func(has bool, class, child string) {
		if has {
			all = append(all, part{class, p.id, p.prefab, child})
		}
	}
	add(true, transform, "")
	add(true, "ZNetView", "")
	add(kind.Name == "Player", "Player", "")
	add(kind.Health > 0, "Humanoid", "")
	add(kind.Health > 0, "BaseAI", "")
	add(kind.Kind == Item, "ItemDrop", "")
	add(kind.Kind == Piece, "Piece", "")
	add(kind.Kind == Piece, "WearNTear", "")
	add(kind.Container, "Container", either(kind.OnChild, "Container", ""))
	add(kind.station, "CraftingStation", "")
	add(kind.Yield != nil, "Pickable", "")
	add(kind.GrowsInto != "", "Plant", "")
	add(usedAs[kind.Name] != "", usedAs[kind.Name], "")
	add(kind.Name == "smelter", "Smelter", "")
	add(kind.Name == "smelter", "Switch", fuelSwitch)
	add(kind.Name == "smelter", "Switch", oreSwitch)
	return all
}

func (g *game) componentsOf(p part, class *bridge.Class, children bool) []part {
	return slices.DeleteFunc(g.components(p), func(c part) bool {
		fits := g.classes.Declare(c.class).Is(class) || class.Name == "Interactable" && slices.Contains(interactables, c.class)
		return !fits || c.child != p.child && (!children || p.child != "")
	})
}

func first(parts []part) part { return append(parts, part{})[0] }

// inSceneAs lists the scene's components of a class.
func (g *game) inSceneAs(class *bridge.Class) (all []part) {
	if g.player != nil {
		all = g.componentsOf(g.me(), class, true)
	}
	has := map[string]bool{}
	for name := range g.prefabs {
		has[name] = len(g.componentsOf(part{prefab: name}, class, true)) > 0
	}
	if g.world == nil {
		return nil
	}
	for _, o := range g.world.find(func(o *store.Object) bool { return has[o.Prefab] && g.loaded[o.Position.Zone()] }) {
		all = append(all, g.componentsOf(g.partOf(gameObject, o.ID), class, true)...)
	}
	return all
}

func (g *game) positionOf(p part) terrain.Vec {
	o := g.instance(p.id)
	if o == nil {
		return terrain.Vec{}
	}
	return either(p.child == "eye", terrain.Vec{X: o.Position.X, Y: o.Position.Y + 1.8, Z: o.Position.Z}, o.Position)
}

func (g *game) addSceneClasses() {
	g.classes.Declare(unityObject).
		Field("name", func(self any) string {
			p, _ := self.(part)
			return cmp.Or(p.child, p.prefab+either(p.id == "", "", "(Clone)"))
		}, nil).
		StaticMethod("FindObjectsByType", func(class *bridge.Class, _ string) []part { return g.inSceneAs(class) }, "type", "sortMode").
		Destroyed = func(self any) bool {
		p, isPart := self.(part)
		return isPart && (p.class == "" || p.id != "" && g.instance(p.id) == nil)
	}
	for _, name := range []string{gameObject, component} {
		g.class(name, unityObject).
			Field("gameObject", func(p part) part { return p.as(gameObject) }, nil).
			Field("transform", func(p part) part { return p.as(transform) }, nil).
			Method("GetComponent", func(p part, class *bridge.Class) part { return first(g.componentsOf(p, class, false)) }, "type").
			Method("GetComponentInChildren", func(p part, class *bridge.Class, _ bool) part { return first(g.componentsOf(p, class, true)) }, "type", "includeInactive?").
			Method("GetComponentsInChildren", func(p part, class *bridge.Class) []part { return g.componentsOf(p, class, true) }, "type")
	}
	for _, name := range append([]string{"UnityEngine.Collider", "Interactable", "Piece", "Ladder", "OfferingBowl", "Destructible", "TreeBase", "TreeLog"}, interactables...) {
		g.class(name, component)
	}
	g.class(transform, component).Field("position", g.positionOf, g.setPosition)
	g.class("UnityEngine.Rigidbody", component).
		Field("position", g.positionOf, g.setPosition).
		Field("linearVelocity", func(part) terrain.Vec { return terrain.Vec{} }, func(part, terrain.Vec) {})

	g.class("ZNetView", component).
		Method("GetZDO", func(p part) zdo { return zdo(p.id) }).
		Method("IsValid", func(p part) bool { return p.id != "" }).
		Method("IsOwner", func(p part) bool { return p.id != "" && g.instance(p.id).Owner == g.id }).
		Method("ClaimOwnership", func(p part) { g.setOwner(p.id, g.id) })

	singleton(g, "ZNetScene", func(w *world) netScene { return netScene{w} }).
		Method("GetPrefab", func(_ netScene, name string) part { return g.prefabPart(gameObject, name) }, "name").
		Method("GetPrefabNames", func(netScene) []string { return g.prefabNames("") }).
		Method("FindInstance", func(_ netScene, z zdo) part { return g.partOf("ZNetView", string(z)) }, "zdo").
		Method("IsAreaReady", func(_ netScene, at terrain.Vec) bool { return g.areaReady(at.Zone()) }, "point").
		Method("Destroy", func(_ netScene, p part) { g.destroyOwned(p.id) }, "go")

	g.class("Plant", component).
		Field("m_nview", viewOf, nil).
		Field("m_updateTime", func(part) float32 { return float32(g.uptime() + 10) }, func(part, float64) {}).
		Field("m_spawnTime", func(p part) float64 { return g.localOf(p.id).appeared }, func(p part, t float64) { g.localOf(p.id).appeared = t }).
		Method("SUpdate", func(p part, now float64, _ terrain.Zone) { g.updatePlant(p.id, now) }, "time", "referenceZone")
}

func viewOf(p part) part {
	return either(p.id == "", part{}, part{class: "ZNetView", id: p.id, prefab: p.prefab})
}

// setPosition lets the player drop to the ground, and loads what is around it.
func (g *game) setPosition(p part, to terrain.Vec) {
	if !g.isPlayer(p.id) {
		g.edit(p.id, func(o *store.Object) { o.Position = to })
	} else if g.player.position != to {
		g.player.position = to
		g.effect("move %s", triple(1, to))
		g.tellServer(message{Kind: position, Position: to, Character: true})
		g.stream()
		g.fall()
	}
}

// destroyOwned takes effect in the next frame, and not at all for another game's object.
func (g *game) destroyOwned(id string) {
	g.in(0, func() {
		if o := g.world.objects[id]; o != nil && o.Owner == g.id {
			g.destroy(id)
		}
	})
}
