package placement

import (
	"context"
	"errors"
	"fmt"
	"math"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/game/console"
	"vtlua/host/game/reading"
)

const (
	maxCoordinate = 20000 // the plugin measures nothing farther out
	seaLevel      = 30
)

// Point is a place on the ground.
type Point struct {
	X      float64  `json:"x"`
	Z      float64  `json:"z"`
	Height *float64 `json:"height,omitempty"` // nil: wherever the ground is
}

// Decode reads {x, z, height}. Of an object or a player's reading, which say
// much else, it takes x and z.
func (p *Point) Decode(value any) error {
	object, ok := value.(decode.Object)
	if !ok {
		return fault.New(fault.Invalid, "must be a point, such as { x = 120, z = -40 }")
	}
	has := func(name string) bool { _, ok := object.Get(name); return ok }
	switch {
	case !has("x") || !has("z"):
		return fault.New(fault.Invalid, "needs both x and z").WithFix("write { x = 120, z = -40 }: y points up in Valheim")
	case has("prefab") || has("grounded"):
		x, _ := object.Get("x")
		z, _ := object.Get("z")
		object = decode.Object{{Key: "x", Value: x}, {Key: "z", Value: z}}
	case has("y"):
		return fault.New(fault.Invalid, "has no y").WithFix("call it height, or leave it out to use the ground's")
	}
	type fields Point // without this method
	if err := decode.Into(object, (*fields)(p)); err != nil {
		return err
	}
	return errors.Join(within("x", &p.X), within("z", &p.Z), within("height", p.Height))
}

func within(name string, n *float64) error {
	if n == nil || math.Abs(*n) <= maxCoordinate {
		return nil
	}
	return fault.At(name, fault.New(fault.Invalid, "must lie between -%d and %d, not at %v", maxCoordinate, maxCoordinate, *n))
}

func (p Point) String() string { return fmt.Sprintf("(%v, %v)", float32(p.X), float32(p.Z)) }

// At is the point with this height.
func (p Point) At(height float64) Point { return Point{p.X, p.Z, &height} }

// Distance is the horizontal distance to a position.
func (p Point) Distance(x, z float64) float64 { return math.Hypot(p.X-x, p.Z-z) }

const terrainCommand = "valheim.world/terrain"

// Ground is the height after locations and players have changed it. It is known
// only near a player, and Incomplete elsewhere.
func Ground(ctx context.Context, a *console.Actor, p Point) (float64, error) {
	const layer = "loaded-ground"
	x, z := float32(p.X), float32(p.Z)
	ground, err := reading.Observe[struct {
		X, Z   float32
		Height float64
		Units  string
	}](ctx, a, layer, terrainCommand, x, z, layer)
	switch {
	case fault.Is(err, fault.Incomplete):
		return 0, fault.New(fault.Incomplete, "the ground at %v is not loaded on the %s", p, a.Name()).WithFix("arrive there first")
	case err != nil:
		return 0, err
	case ground.X != x || ground.Z != z || ground.Units != metres:
		return 0, reading.Garbled("asked for the ground at %v in metres, got (%v, %v) in %q", p, ground.X, ground.Z, ground.Units)
	}
	return ground.Height, nil
}

const metres = "metres"
