package world

import (
	"context"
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
	return sites.Find(ctx, s.Actor, opts, func(site placement.Point) (bool, error) {
		if server == nil {
			return false, nil
		}
		objects, err := savedObjects(ctx, server, site, largestObject, "")
		return slices.ContainsFunc(objects, func(o Object) bool { return site.Distance(o.X, o.Z) < clearance(o.Prefab) }), err
	})
}

// clearance is how far a site's centre must be from an object, in metres. A census
// gives no sizes, so they go by the game's names. More than 3 m from every tree
// would leave no site in a forest.
func clearance(prefab string) float64 {
	switch name := strings.ToLower(prefab); {
	case name == "player" || strings.HasPrefix(name, "_") || strings.HasPrefix(name, "pickable_"):
		return 0
	case name == "locationproxy":
		return largestObject
	case strings.Contains(name, "rock") || strings.Contains(name, "cliff"):
		return 8
	}
	return 3
}
