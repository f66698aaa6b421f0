package session

import (
	"slices"
	"time"

	"vtlua/host/game/placement"
)

// arrivalTime is far more than a new object takes to reach the scene of another game nearby.
const arrivalTime = 2 * time.Second

// Arrival is an object that another game has spawned, and that a client may not have yet.
type Arrival struct {
	ID      string
	X, Z    float64
	spawned time.Time
}

// Spawned notes that an object of g's is on its way to the other clients in its world.
func (g *Game) Spawned(id string, at placement.Point) {
	g.editArrivals(func(client *Game, list []Arrival) []Arrival {
		if client == g {
			return list
		}
		return append(list, Arrival{id, at.X, at.Z, time.Now()})
	})
}

// Destroyed spares the clients in g's world the wait for an object.
func (g *Game) Destroyed(id string) {
	g.editArrivals(func(_ *Game, list []Arrival) []Arrival {
		return slices.DeleteFunc(list, func(a Arrival) bool { return a.ID == id })
	})
}

func (g *Game) editArrivals(edit func(client *Game, list []Arrival) []Arrival) {
	_, clients := g.World()
	for _, client := range clients {
		client.arrivals = edit(client, client.recentArrivals())
	}
}

func (g *Game) recentArrivals() []Arrival {
	return slices.DeleteFunc(g.arrivals, func(a Arrival) bool { return time.Since(a.spawned) > arrivalTime })
}

// AwaitArrivals calls wait with the objects that may be on their way to g, if there are any, and then forgets them.
func (g *Game) AwaitArrivals(wait func([]Arrival) error) error {
	if g.arrivals = g.recentArrivals(); len(g.arrivals) == 0 {
		return nil
	}
	err := wait(g.arrivals)
	if err == nil {
		g.arrivals = nil
	}
	return err
}
