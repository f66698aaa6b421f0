package placement

import (
	"context"

	"vtlua/host/game/console"
	"vtlua/host/game/reading"
)

// grid is a square of samples from its south-west corner, x varying fastest.
type grid struct {
	world         string
	x, z, spacing float64
	count         int
}

type sample struct {
	X, Z, Height float64
	Biome        string
}

// readGrid asks the world generator, which knows each point's biome and the height
// that this biome alone would give it.
func readGrid(ctx context.Context, a *console.Actor, g grid) ([]sample, error) {
	const layer = "generator"
	result, err := reading.Observe[struct {
		Layer, Units string
		Samples      []sample
	}](ctx, a, "terrain-grid", "valheim.world/terrain-grid", float32(g.x), float32(g.z), g.spacing, g.count, g.count, layer)
	if err != nil {
		return nil, err
	}
	asked := result.Layer == layer && result.Units == metres && len(result.Samples) == g.count*g.count
	for i, at := range result.Samples {
		asked = asked && float32(at.X) == float32(g.x+float64(i%g.count)*g.spacing) && float32(at.Z) == float32(g.z+float64(i/g.count)*g.spacing)
	}
	if !asked {
		return nil, reading.Garbled("the terrain grid at (%v, %v) is not the one that was asked for", g.x, g.z)
	}
	return result.Samples, nil
}
