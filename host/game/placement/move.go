package placement

import (
	"context"
	"time"

	"vtlua/host/base/fault"
)

const (
	moveTime   = 10 * time.Second
	moveHeight = 0.1 // m above the ground: a short drop, and never into it
)

// Move has put set the player down on loaded ground, and returns when the client shows it standing there.
func (p *Player) Move(ctx context.Context, point Point, put func(x, y, z float64) error) (Support, error) {
	if err := p.actor.Require(ctx, supportWaitCommand, supportCommand, terrainCommand); err != nil {
		return Support{}, err
	}
	ground, err := Ground(ctx, p.actor, point)
	if fault.Is(err, fault.Incomplete) {
		return Support{}, fault.New(fault.Refused, "the ground at %v is not loaded, so the player cannot be moved there at once", point).
			WithFix("call placement.arrive, the game's own teleport").WithData("code", "not_loaded")
	} else if err != nil {
		return Support{}, err
	}
	j := &journey{Player: p, limit: moveTime, loaded: point.Height == nil}
	if j.Target = point; j.loaded {
		j.Target = point.At(ground)
	}
	if err := put(point.X, *j.Target.Height+moveHeight, point.Z); err != nil {
		return Support{}, err
	}
	j.deadline = time.Now().Add(moveTime)
	err = j.awaitSupport(ctx)
	return j.Support, err
}
