package placement

import (
	"context"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
	"vtlua/host/game/reading"
	"vtlua/host/game/wire"
)

// BuiltHeight is the height at which the game builds the ground at a point, loaded or
// not, before locations and players change it. The game blends the heights of the biomes
// at a zone's four corners, so near a biome's edge this lies metres from the generator's
// height. Only there does the reading need a cheat command, which goes to the first of
// the games that allows it.
func BuiltHeight(ctx context.Context, p Point, games ...*console.Actor) (float64, error) {
	corner := zoneOf(p.X, p.Z).corner()
	// The plugin measures nothing farther out, where all is sea.
	corner.X, corner.Z = min(max(corner.X, -maxCoordinate), maxCoordinate-zoneSize), min(max(corner.Z, -maxCoordinate), maxCoordinate-zoneSize)
	corners, err := readGrid(ctx, games[0], grid{x: corner.X, z: corner.Z, spacing: zoneSize, count: 2})
	if err != nil {
		return 0, err
	}
	here, err := readGrid(ctx, games[0], grid{x: p.X, z: p.Z, spacing: 1, count: 1})
	if err != nil {
		return 0, err
	}
	if !slices.ContainsFunc(corners, func(at sample) bool { return at.Biome != here[0].Biome }) {
		return here[0].Height, nil
	}
	for _, a := range games {
		var line string
		if line, err = a.Line(ctx, "GENERATOR ", "cli_generator_at", float32(p.X), float32(p.Z)); fault.Is(err, fault.Refused) {
			continue
		} else if err != nil {
			return 0, err
		}
		height, ok := reading.Number(wire.ParseFields(line)["blended_height"])
		if !ok {
			return 0, reading.Garbled("cli_generator_at gives no blended height: %.200q", line)
		}
		return height, nil
	}
	why, _, _ := strings.Cut(fault.From(err).Message, "\n")
	return 0, fault.New(fault.Refused, "%v lies at a biome's edge, and the height of its ground cannot be read: %s", p, why).
		WithFix("give the point a height, or take one from placement.find_site")
}

// corner is the zone's south-west corner.
func (z Zone) corner() Point {
	return Point{X: (float64(z.X) - 0.5) * zoneSize, Z: (float64(z.Z) - 0.5) * zoneSize}
}

// unblended reports whether every zone under a site has the biome at all of its
// corners, so that the generator's heights are the ground's.
func (s *search) unblended(ctx context.Context, site Point, biome string) (bool, error) {
	low, high := zoneOf(site.X-siteHalf, site.Z-siteHalf), zoneOf(site.X+siteHalf, site.Z+siteHalf)
	// One trip reads the corners of a square kilometre; the first lies around the world's centre.
	within := func(n int) int { return ((n+tileSamples/2)%tileSamples + tileSamples) % tileSamples }
	for x := low.X; x <= high.X+1; x++ {
		for z := low.Z; z <= high.Z+1; z++ {
			origin := Zone{x - within(x), z - within(z)}.corner()
			corners, err := s.read(ctx, grid{s.actor.World(), origin.X, origin.Z, zoneSize, tileSamples})
			if corners == nil || corners[within(z)*tileSamples+within(x)].Biome != biome {
				return false, err
			}
		}
	}
	return true, nil
}
