package game

import (
	"fmt"
	"slices"

	"vtlua/host/sim/store"
	"vtlua/host/sim/terrain"
)

// This file is what a server does for several players: who owns an object, and who hears of it.

// ownedZones is how many zones around a player it owns objects in.
const ownedZones = 1

func within(a, b terrain.Vec, zones int) bool {
	from, to := a.Zone(), b.Zone()
	return max(from.X-to.X, to.X-from.X, from.Z-to.Z, to.Z-from.Z) <= zones
}

// handOver is the game's ReleaseZDOS: an object stays with its owner while that one is
// near, and else goes to the first player who is.
func (g *game) handOver() {
	type candidate struct {
		id int64
		at terrain.Vec
	}
	var players []candidate
	if g.player != nil {
		players = append(players, candidate{g.id, g.player.position})
	}
	for _, p := range g.peers {
		players = append(players, candidate{p.id, p.position})
	}
	var moved []store.Object
	for _, o := range g.world.objects {
		near := func(p candidate) bool { return within(p.at, o.Position, ownedZones) }
		mine := slices.IndexFunc(players, func(p candidate) bool { return p.id == o.Owner })
		owner := o.Owner
		switch first := slices.IndexFunc(players, near); {
		case !o.Persistent || mine >= 0 && near(players[mine]):
		case first >= 0:
			owner = players[first].id
		case mine >= 0:
			owner = 0
		}
		if owner != o.Owner {
			o.Owner, o.OwnerRevision = owner, o.OwnerRevision+1
			moved = append(moved, *o)
		}
	}
	if len(moved) > 0 {
		g.broadcast(message{Kind: owners, Objects: moved}, nil)
	}
}

// soonHandOver runs handOver at the game's next round of it, which is every two seconds.
func (g *game) soonHandOver() {
	if !g.isServer() {
		return
	} else if !g.realTime {
		g.handOver()
	} else if !g.handingOver {
		g.handingOver = true
		g.later(2, func() {
			g.handingOver = false
			g.handOver()
		})
	}
}

// tell sends a peer what it may hear of a message: only of the objects in its loaded
// zones. Of the others it keeps what it last knew, until it comes near again.
func (p *peer) tell(m message) {
	if m.Kind == change || m.Kind == owners {
		m.Objects = slices.DeleteFunc(slices.Clone(m.Objects), func(o store.Object) bool {
			if !within(p.position, o.Position, nearZones) {
				p.behind[o.ID] = true
			}
			return p.behind[o.ID] && (m.Kind == owners || !within(p.position, o.Position, nearZones))
		})
	}
	p.send(m)
}

// catchUp takes from the objects that a peer has missed those that it is near by now.
func (g *game) catchUp(p *peer) (objects []store.Object) {
	for id := range p.behind {
		if o := g.world.objects[id]; o == nil || within(p.position, o.Position, nearZones) {
			if delete(p.behind, id); o != nil {
				objects = append(objects, *o)
			}
		}
	}
	return objects
}

// Owns reports whether this process owns the object.
func (w ModWorld) Owns(o store.Object) bool { return o.Owner == w.g.id }

// MoveAll is Inventory.MoveAll from the local player into a container. What does not fit stays with the player.
func (w ModWorld) MoveAll(id string) error {
	g := w.g
	if g.player == nil || g.world.objects[id] == nil {
		return fmt.Errorf("there is no local player, or no object %s", id)
	}
	carried := slices.Clone(g.items(g.pack()))
	for i, item := range carried {
		carried[i].Stack = g.stow(inventory{id: id}, item)
	}
	g.setItems(g.pack(), carried)
	return nil
}

// Claim is ZNetView.ClaimOwnership. It reports whether this process knows of the object.
func (w ModWorld) Claim(id string) bool {
	w.g.setOwner(id, w.g.id)
	return w.g.world.objects[id] != nil
}
