package game

import (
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
	var reached []string
	for id := range g.drops {
		if o := g.instance(id); o == nil {
			delete(g.drops, id)
		} else if o.Position.Distance(terrain.Vec{X: p.position.X, Y: p.position.Y + 1, Z: p.position.Z}) <= pickupRange {
			reached = append(reached, id)
		}
	}
	slices.Sort(reached)
	for _, id := range reached {
		item := store.Item{Prefab: g.instance(id).Prefab, Stack: 1, Quality: 1}
		weight := itemWeight * float32(1+g.carried(func(string) bool { return true }))
		if g.uptime()-g.localOf(id).appeared >= g.takes(0.5).Seconds() && g.fits(item) && weight <= p.maxCarryWeight {
			g.stow(g.pack(), item)
			g.destroy(id)
		}
	}
}
