package game

import (
	"maps"
	"slices"
	"time"

	"vtlua/host/sim/store"
	"vtlua/host/sim/terrain"
)

const playerHealth, pieceHealth = 25, 200

func (p *player) health() float64 { return either(p.dead, 0, playerHealth-p.lost) }

func (g *game) swimming() bool { return g.player.position.Y < terrain.Water-1 }

func levelOf(o *store.Object) int { return int(numberOf(o, "level", "int", 1)) }

func (g *game) maxHealth(o *store.Object) float64 {
	switch kind := g.prefabs[o.Prefab]; {
	case g.isPlayer(o.ID):
		return playerHealth
	case kind.Health == 0:
		return pieceHealth
	case kind.HealthPerLevel != nil:
		return kind.Health + *kind.HealthPerLevel*float64(levelOf(o)-1)
	default:
		return kind.Health * float64(levelOf(o))
	}
}

func (g *game) health(o *store.Object) float64 {
	if g.isPlayer(o.ID) {
		return g.player.health()
	}
	return numberOf(o, "health", "float", g.maxHealth(o))
}

// hurt is RPC_Damage. A creature takes fire, spirit and poison over time.
func (g *game) hurt(o *store.Object, damage map[string]float64) {
	kind, state, now := g.prefabs[o.Prefab], g.localOf(o.ID), 0.0
	alive := kind.Health > 0 || g.isPlayer(o.ID)
	for name, amount := range damage {
		if factor, resists := kind.Resistances[name]; resists {
			amount *= factor
		}
		switch {
		case alive && name == "poison":
			state.poison = max(state.poison, amount)
			g.tick(o.ID, &state.poison, amount/5)
		case alive && (name == "fire" || name == "spirit"):
			state.burning += amount
			g.tick(o.ID, &state.burning, amount/5)
		default:
			now += amount
		}
	}
	g.wound(o.ID, now)
}

func (g *game) tick(id string, left *float64, each float64) {
	if *left <= 0 || each <= 0 {
		return
	}
	g.later(1, func() {
		amount := min(each, *left)
		*left -= amount
		g.wound(id, amount)
		g.tick(id, left, each)
	})
}

func (g *game) wound(id string, amount float64) {
	o := g.instance(id)
	if o == nil || amount <= 0 || g.health(o) <= 0 {
		return
	}
	left := max(g.health(o)-amount, 0)
	if p := g.player; g.isPlayer(id) {
		if p.lost = playerHealth - either(left == 0 && (p.god || p.ghost), 1, left); p.health() == 0 {
			g.dieOfWounds()
		}
		return
	}
	if g.setValue(id, "health", "float", left); left > 0 {
		return
	}
	g.later(0.02, func() { // the next physics step
		if g.instance(id) != nil {
			g.destroy(id)
			g.later(2, func() { g.scatter(g.prefabs[o.Prefab].Drops, o.Position) }) // once its corpse is gone
		}
	})
}

// dieOfWounds leaves the player's items behind, and gives a test the time to see it dead.
func (g *game) dieOfWounds() {
	p := g.player
	p.dead, g.selected.Inventory = true, nil
	g.effect("die")
	g.in(max(g.takes(10), 3*time.Second), func() {
		if g.player == p {
			g.respawn()
		}
	})
}

// hunt lets the creatures near a player attack it, for as long as there are any in the scene. At full speed they
// still take their time, or they would kill it within a few frames.
func (g *game) hunt() {
	if g.hunting {
		return
	}
	g.hunting = true
	g.in(max(g.takes(1.5), 150*time.Millisecond), func() {
		g.hunting = false
		for _, o := range g.world.find(func(o *store.Object) bool { return g.prefabs[o.Prefab].Damage > 0 && g.loaded[o.Position.Zone()] }) {
			if g.localOf(o.ID).frozen {
				continue
			}
			if p := g.player; p != nil && !p.ghost && !p.flying && !p.intro && o.Position.Distance(p.position) < 20 {
				g.damage(g.me(), &hitData{map[string]float64{"slash": g.prefabs[o.Prefab].Damage}})
			}
			g.hunt()
		}
	})
}

func (g *game) addEffect(name string) {
	if name != "" {
		g.player.effects[name] = time.Now()
	}
}

// effectNames lists the status effects of a creature or the player.
func (g *game) effectNames(id string) (names []string) {
	if g.isPlayer(id) {
		names = slices.Sorted(maps.Keys(g.player.effects))
		for _, item := range g.selected.Inventory {
			if effect := g.prefabs[item.Prefab].Effect; item.Equipped && effect != "" {
				names = append(names, effect)
			}
		}
	}
	if g.localOf(id).burning > 0 {
		names = append(names, "Burning")
	}
	if g.localOf(id).poison > 0 {
		names = append(names, "Poison")
	}
	return names
}
