package game

import (
	"fmt"
	"math"
	"time"

	"vtlua/host/sim/terrain"
)

func inWorld(at terrain.Vec) bool { return math.Abs(at.X) <= 20000 && math.Abs(at.Z) <= 20000 }

func isLayer(name string) bool { return name == "generator" || name == "loaded-ground" }

// sample reads one layer of the terrain; loaded ground exists only near the local player.
func (g *game) sample(at terrain.Vec, layer string) data {
	height, known := g.world.Ground(at), g.loaded[at.Zone()]
	if layer == "generator" {
		height, known = g.world.Generator(at), true
	}
	return data{"x": float32(at.X), "z": float32(at.Z), "complete": known, "height": orNull(known, float32(height))}
}

func terrainHeight(c *call) {
	var at terrain.Vec
	if c.numbers(0, &at.X, &at.Z) && c.require(inWorld(at) && isLayer(c.args[2])) {
		fields := c.sample(at, c.args[2])
		fields["units"] = "metres"
		c.succeed(c.args[2], fields)
	}
}

func (c *call) wholePoint() (at terrain.Vec, ok bool) {
	ok = c.numbers(0, &at.X, &at.Z) && c.require(inWorld(at) && at.X == math.Trunc(at.X) && at.Z == math.Trunc(at.Z))
	return at, ok
}

func terrainSurface(c *call) {
	if at, ok := c.wholePoint(); ok {
		fields := c.sample(at, "loaded-ground")
		fields["units"], fields["colliderHeight"] = "metres", fields["height"]
		c.succeed("loaded-terrain-surface", fields)
	}
}

func terrainPaint(c *call) {
	at, ok := c.wholePoint()
	if !ok {
		return
	}
	known, centre := c.loaded[at.Zone()], at.Zone().Centre()
	fields := data{"complete": known, "units": "rgba01", "x": at.X, "z": at.Z, "texelX": -1, "texelZ": -1}
	for name, value := range map[string]float64{"mapX": centre.X, "mapZ": centre.Z, "r": 0, "g": 0, "b": 0, "a": 1} {
		fields[name] = orNull(known, value)
	}
	if known {
		fields["texelX"], fields["texelZ"] = at.X-centre.X+32, at.Z-centre.Z+32
	}
	c.succeed("loaded-terrain-paint", fields)
}

func terrainGrid(c *call) {
	var origin terrain.Vec
	var spacing, countX, countZ float64
	layer := c.args[5]
	if !c.numbers(0, &origin.X, &origin.Z, &spacing, &countX, &countZ) {
		return
	}
	last := terrain.Vec{X: origin.X + spacing*(countX-1), Z: origin.Z + spacing*(countZ-1)}
	if !c.require(inWorld(origin) && inWorld(last) && isLayer(layer) && spacing >= 0.25 && spacing <= 256 &&
		countX >= 1 && countZ >= 1 && countX*countZ <= 256 && countX == math.Trunc(countX) && countZ == math.Trunc(countZ)) {
		return
	}
	const samplesPerFrame = 16
	w, total, generated := c.world, int(countX*countZ), layer == "generator"
	samples, complete := []data{}, true
	c.step = func() bool {
		if c.world != w {
			c.fail("world_changed", "The world changed during the capture.")
			return true
		}
		for range min(samplesPerFrame, total-len(samples)) {
			at := terrain.Vec{X: origin.X + spacing*float64(len(samples)%int(countX)), Z: origin.Z + spacing*float64(len(samples)/int(countX))}
			s := c.sample(at, layer)
			s["biome"], s["riverWeight"], s["riverWidth"] = orNull(generated, w.Biome(at)), orNull(generated, 0), orNull(generated, 0)
			samples, complete = append(samples, s), complete && s["complete"] == true
		}
		if len(samples) < total {
			c.Wake()
			return false
		}
		c.succeed("terrain-grid", data{
			"complete": complete, "formatVersion": 1, "layer": layer, "units": "metres", "consistency": "per-sample", "samples": samples,
			"originX": float32(origin.X), "originZ": float32(origin.Z), "spacing": float32(spacing), "countX": countX, "countZ": countZ,
			"worldUid": fmt.Sprint(w.UID), "worldGenVersion": w.GeneratorVersion, "gameVersion": gameVersion,
			"gameAssemblyId": "00000000-0000-0000-0000-000000000000", "startedUtc": c.began.UTC(), "finishedUtc": time.Now().UTC(),
		})
		return true
	}
	c.Wake()
}

func groundHeight(c *call) {
	for i := 0; c.require(len(c.args)%2 == 0) && i < len(c.args); i += 2 {
		var at terrain.Vec
		if !c.numbers(i, &at.X, &at.Z) {
			return
		}
		if c.loaded[at.Zone()] {
			c.print("GROUND %s h=%s", fixed(1, at.X, at.Z), fixed(3, c.world.Ground(at)))
		} else {
			c.print("GROUND %s none (no terrain loaded there)", fixed(1, at.X, at.Z))
		}
	}
}

func generatorAt(c *call) {
	if c.world == nil {
		c.print("ERROR: GENERATOR_AT no world loaded")
		return
	}
	if !c.require(len(c.args)%2 == 0 && len(c.args) <= 32) {
		return
	}
	for i := 0; i < len(c.args); i += 2 {
		var at terrain.Vec
		if !c.numbers(i, &at.X, &at.Z) {
			return
		}
		c.print("GENERATOR %v,%v height=%v blended_height=%v biome=%s river=0 river_width=0 base_height=0.2",
			float32(at.X), float32(at.Z), float32(c.world.Generator(at)), float32(c.world.Blended(at)), c.world.Biome(at))
	}
	c.print("OK: GENERATOR_AT samples=%d world=%s uid=%d", len(c.args)/2, c.world.Name, c.world.UID)
}
