package world

import (
	"context"
	"math"
	"slices"
	"strings"

	"vtlua/host/game/placement"
)

// FindSite is the next site on which the server has saved nothing that is in the
// way. A zone gets its trees and rocks only once a player has come near.
func FindSite(ctx context.Context, s Scope, sites *placement.Sites, opts placement.SiteOptions) (placement.Point, error) {
	server, err := s.server(ctx)
	if err != nil {
		return placement.Point{}, err
	}
	// One census serves all the candidates of a square, and most of those in a forest are blocked.
	const side = 4 * placement.SiteStep
	const half = (side - placement.SiteStep) / 2 // from its middle to its outer candidates
	censuses := map[placement.Point][]Object{}
	return sites.Find(ctx, s.Actor, opts, func(site placement.Point) (bool, error) {
		square := placement.Point{X: math.Floor(site.X/side)*side + half, Z: math.Floor(site.Z/side)*side + half}
		objects, taken := censuses[square]
		if !taken && server != nil {
			if objects, err = savedObjects(ctx, server, square, math.Ceil(half*math.Sqrt2)+locationClearance, ""); err != nil {
				return false, err
			}
			censuses[square] = objects
		}
		return slices.ContainsFunc(objects, func(o Object) bool {
			distance := site.Distance(o.X, o.Z)
			return distance < locationClearance && distance < clearance(o.Prefab)
		}), nil
	})
}

// locationClearance is the largest clearance.
const locationClearance = 20

// clearance is how far a site's centre must be from an object, in metres. A census
// gives no sizes, so they go by the game's names. More than 3 m from every tree
// would leave no site in a forest.
func clearance(prefab string) float64 {
	switch name := strings.ToLower(prefab); {
	case name == "player" || strings.HasPrefix(name, "_") || strings.HasPrefix(name, "pickable_"):
		return 0
	case name == "locationproxy":
		return locationClearance
	case strings.Contains(name, "rock") || strings.Contains(name, "cliff"):
		return 8
	}
	return 3
}
