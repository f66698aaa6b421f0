// Package terrain is the simulated world generator: a smooth landscape that
// depends only on the seed. It is not the game's, but has its water level, its
// biomes and its zones. All within 400 m of the centre is dry meadow, but for a pond.
package terrain

import "math"

// Water is the height of the sea.
const Water = 30

// Vec is a position; Y is up.
type Vec struct{ X, Y, Z float64 }

// Flat is the horizontal distance to another position.
func (v Vec) Flat(to Vec) float64 { return math.Hypot(v.X-to.X, v.Z-to.Z) }

// Distance is the distance to another position.
func (v Vec) Distance(to Vec) float64 { return math.Hypot(v.Flat(to), v.Y-to.Y) }

// Zone is a square of 64 m.
type Zone struct{ X, Z int }

// Zone is the zone that holds the position.
func (v Vec) Zone() Zone {
	return Zone{int(math.Floor((v.X + 32) / 64)), int(math.Floor((v.Z + 32) / 64))}
}

// Centre is the middle of the zone, at height 0.
func (z Zone) Centre() Vec { return Vec{X: float64(z.X) * 64, Z: float64(z.Z) * 64} }

// Around lists the zones up to reach away on each axis.
func (z Zone) Around(reach int) (zones []Zone) {
	for dz := -reach; dz <= reach; dz++ {
		for dx := -reach; dx <= reach; dx++ {
			zones = append(zones, Zone{z.X + dx, z.Z + dz})
		}
	}
	return zones
}

// Land is the landscape of a seed.
type Land int32

var pond, mound = Vec{X: -200, Z: 200}, Vec{X: 200, Z: 200}

func ramp(v, from, to float64) float64 { return min(max((v-from)/(to-from), 0), 1) }

func (l Land) wave(p Vec, length float64) float64 {
	phase := float64(uint32(l)%6283) / 1000
	return math.Sin(p.X/length+phase) * math.Cos(p.Z/(length*1.3)+2*phase)
}

// lift is how much higher than the meadows each biome's own ground lies.
var lift = map[string]float64{"BlackForest": 5, "Mountain": 12, "Plains": 2, "Mistlands": 8}

// Generator is the height that the point's own biome gives it.
func (l Land) Generator(p Vec) float64 { return float64(float32(l.base(p) + lift[l.Biome(p)])) }

// Blended is the height at which the ground is built: that of the biomes at the
// zone's four corners, each counting by how near it is.
func (l Land) Blended(p Vec) float64 {
	centre, height := p.Zone().Centre(), l.base(p)
	share := func(offset, side float64) float64 {
		t := 0.5 + offset/(2*side)
		return t * t * (3 - 2*t)
	}
	for _, dx := range []float64{-32, 32} {
		for _, dz := range []float64{-32, 32} {
			height += lift[l.Biome(Vec{X: centre.X + dx, Z: centre.Z + dz})] * share(p.X-centre.X, dx) * share(p.Z-centre.Z, dz)
		}
	}
	return float64(float32(height))
}

func (l Land) base(p Vec) float64 {
	out := p.Flat(Vec{})
	height := 36 + 3*l.wave(p, 70) + ramp(out, 400, 900)*(10+34*l.wave(p, 310)) - 80*ramp(out, 9800, 10400)
	return float64(float32(height + (25-height)*(1-ramp(p.Flat(pond), 15, 30))))
}

// Ground is the height that a player stands on.
func (l Land) Ground(p Vec) float64 {
	if p.Flat(mound) <= 10 {
		return float64(float32(l.Generator(mound) + 1.5))
	}
	return l.Blended(p)
}

// Biome names the biome as the game's enum does.
func (l Land) Biome(p Vec) string {
	out, height, patch := p.Flat(Vec{}), l.base(p), l.wave(p, 520)
	switch {
	case out <= 400:
		return "Meadows"
	case height < 22:
		return "Ocean"
	case height > 68:
		return "Mountain"
	case p.Z > 8000:
		return "DeepNorth"
	case p.Z < -8000:
		return "AshLands"
	case out > 6000 && patch > 0:
		return "Mistlands"
	case out > 3000 && patch > 0:
		return "Plains"
	case out > 2000 && patch < -0.4:
		return "Swamp"
	case out > 5000 || out > 600 && patch < 0.2:
		return "BlackForest"
	}
	return "Meadows"
}
