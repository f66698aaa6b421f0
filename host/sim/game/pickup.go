package game

import (
	"maps"
	"slices"

	"vtlua/host/sim/store"
	"vtlua/host/sim/terrain"
)

// pickupRange is measured from 1 m above the player's feet.
const pickupRange = 2

// pickUp is Player.AutoPickup. It leaves what is under half a second old, does not fit, or is too heavy.
func (g *game) pickUp() {
	p := g.player
	if p == nil || p.dead || p.teleporting || g.noPickup {
		return
	}
	if p.searchedAt != p.position {
		p.searchedAt = p.position
		for id := range g.local { // which every item in the scene has
			g.drops[id] = true
		}
	}
	middle := terrain.Vec{X: p.position.X, Y: p.position.Y + 1, Z: p.position.Z}
	maps.DeleteFunc(g.drops, func(id string, _ bool) bool {
		o := g.instance(id)
		return o == nil || g.prefabs[o.Prefab].Kind != Item || o.Position.Distance(middle) > pickupRange
	})
	for _, id := range slices.Sorted(maps.Keys(g.drops)) {
		item := store.Item{Prefab: g.instance(id).Prefab, Stack: 1, Quality: 1}
		weight := itemWeight * float32(1+g.carried(func(string) bool { return true }))
		if g.uptime()-g.localOf(id).appeared >= g.takes(0.5).Seconds() && g.fits(item) && weight <= p.maxCarryWeight {
			g.stow(g.pack(), item)
			g.destroy(id)
		}
	}
}
