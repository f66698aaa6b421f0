package game

import (
	"maps"
	"math"
	"slices"

	"vtlua/host/sim/bridge"
	"vtlua/host/sim/store"
	"vtlua/host/sim/terrain"
)

const placeDistance, stationRange, wardRadius = 5, 20, 32

// ghost is the piece that the player has chosen, and the camera that aims it.
type ghost struct {
	piece, status string
	rotation      int
	still         bool // the camera does not follow the player
	from, forward terrain.Vec
}

type (
	gameCamera      struct{ *world }
	cameraTransform struct{}
)

func (g *game) addBuildingClasses() {
	of := func() *ghost { return &g.player.ghostPiece }
	aim := g.classes.Unlisted(transform).
		Field("position", func(cameraTransform) terrain.Vec { return of().from }, func(_ cameraTransform, at terrain.Vec) { of().from = at }).
		Field("forward", func(cameraTransform) terrain.Vec { return of().forward }, func(_ cameraTransform, to terrain.Vec) { of().forward = to })
	singleton(g, "GameCamera", func(w *world) gameCamera { return gameCamera{w} }).
		Field("enabled", func(gameCamera) bool { return !of().still }, func(_ gameCamera, on bool) { of().still = !on }).
		Field("transform", func(gameCamera) any { return bridge.Object{Class: aim, Self: cameraTransform{}} }, nil)

	g.classes.Declare("Piece").
		Field("m_inCeilingOnly", func(part) bool { return false }, nil).
		Field("m_notOnFloor", func(part) bool { return false }, nil).
		Field("m_craftingStation", func(p part) part { return g.prefabPart("CraftingStation", g.prefabs[p.prefab].Station) }, nil).
		Field("m_resources", func(p part) (all []requirement) {
			for _, prefab := range slices.Sorted(maps.Keys(g.prefabs[p.prefab].Resources)) {
				all = append(all, requirement{piece: p.prefab, prefab: prefab})
			}
			return all
		}, nil)
	g.classes.Declare("CraftingStation").StaticMethod("HaveBuildStationInRange", func(name string, at terrain.Vec) part {
		return g.partOf("CraftingStation", g.nearest(name[min(1, len(name)):], at, stationRange))
	}, "name", "point")
	g.classes.Declare("Player").
		Field("m_maxPlaceDistance", func(part) float32 { return placeDistance }, nil).
		Field("m_placeRotationDegrees", func(part) float32 { return 22.5 }, nil).
		Field("m_placeRotation", func(part) int { return of().rotation }, func(_ part, steps int) { of().rotation = steps }).
		Field("m_placementStatus", func(part) string { return of().status }, nil).
		Method("HaveRequirements", func(_, piece part, _ string) bool { return g.canBuild(g.prefabs[piece.prefab]) }, "piece", "mode").
		Method("SetSelectedPiece", func(_, piece part) bool {
			of().piece = piece.prefab
			return g.prefabs[piece.prefab].Tool == g.inHand() && slices.Contains(g.selected.Known, piece.prefab)
		}, "p").
		Method("GetSelectedPiece", func(part) part { return g.prefabPart("Piece", of().piece) }).
		Method("UpdatePlacementGhost", func(part, bool) { g.discoverStation(); of().status = g.judge(*of()) }, "flashGuardStone")
}

// discoverStation happens at the worst moment. The pieces that it adds to the hammer shift the selection.
func (g *game) discoverStation() {
	const bench = "piece_workbench"
	if p := g.player; !p.knowsBench && g.nearest(bench, p.position, stationRange) != "" {
		if p.knowsBench = true; g.inHand() == "Hammer" {
			p.ghostPiece.piece = "wood_pole"
		}
	}
}

func (g *game) canBuild(piece Content) bool {
	return (piece.Station == "" || g.nearest(piece.Station, g.player.position, stationRange) != "") && g.affords(piece.Resources, g.sources(Building))
}

// judge gives the PlacementStatus of a ghost. Only the ground stops the camera's ray.
func (g *game) judge(aimed ghost) string {
	piece, at, me := g.prefabs[aimed.piece], aimed.from, g.player.position
	at.Y = g.restingHeight(at)
	switch {
	case !aimed.still || aimed.forward.Y >= 0 || at.Y > aimed.from.Y || at.Distance(g.positionOf(part{id: g.player.id, child: "eye"})) >= placeDistance:
		return "NoRayHits"
	case !g.suitsBiome(piece, at):
		return "WrongBiome"
	case !piece.intangible && piece.GrowsInto == "" && math.Hypot(at.X-me.X, at.Z-me.Z) < 0.5:
		return "BlockedbyPlayer"
	case g.warded(at):
		return "PrivateZone"
	case piece.Cultivated && g.nearest(cultivated, at, 3) == "":
		return "NeedCultivated"
	case piece.Name == "piece_workbench_ext1" && g.nearest(piece.Station, at, 5) == "":
		return "ExtensionMissingStation"
	}
	return "Valid"
}

func (g *game) suitsBiome(piece Content, at terrain.Vec) bool {
	return piece.BuildBiomes == nil || slices.Contains(piece.BuildBiomes, g.world.Biome(at))
}

// warded reports whether an active ward that this player has not built covers the point.
func (g *game) warded(at terrain.Vec) bool {
	return slices.ContainsFunc(g.near("guard_stone", at, wardRadius), func(o store.Object) bool {
		return numberOf(&o, "enabled", "int", 0) == 1 && !g.localOf(o.ID).built
	})
}
