package world

import (
	"context"
	"math"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/game/placement"
)

// sphere is the part of a client's scene that is read.
type sphere struct {
	at        placement.Point
	y, radius float64
}

func (s sphere) distance(x, y, z float64) float64 { return math.Hypot(s.at.Distance(x, z), y-s.y) }

// completeScene adds what the plugin's search for colliders cannot find: the
// server's objects in the sphere of which the client has an instance. It also
// gives each networked object its prefab's name, which a boulder changes.
func completeScene(ctx context.Context, s Scope, area sphere, found []Instance, opts SceneOptions) ([]Instance, error) {
	server, err := s.server(ctx)
	if err != nil {
		return nil, err
	}
	if server == nil {
		return nil, fault.New(fault.Refused, "only the server knows where the objects without a collider are, and the %s's is not in this session", s.Name()).
			WithFix("pass { colliders_only = true } to leave them out")
	}
	listed, reach := make(map[string]*Instance, len(found)), area.radius
	for i, instance := range found {
		if instance.ID != nil {
			// A collider reaches into the sphere from a position outside it.
			listed[*instance.ID], reach = &found[i], max(reach, math.Ceil(area.at.Distance(instance.X, instance.Z)))
		}
	}
	objects, err := savedObjects(ctx, server, area.at, min(reach, maxSavedRadius), "")
	if err != nil {
		return nil, err
	}
	var more []Instance
	for _, o := range objects {
		switch instance := listed[o.ID]; {
		case strings.HasPrefix(o.Prefab, "hash:"):
		case instance != nil:
			instance.Prefab = o.Prefab
		case o.Prefab != "Player" && (opts.Prefab == "" || opts.Prefab == o.Prefab) && area.distance(o.X, o.Y, o.Z) <= area.radius:
			more = append(more, Instance{Prefab: o.Prefab, ID: &o.ID, Owner: &o.Owner, X: o.X, Y: o.Y, Z: o.Z})
		}
	}
	// A host has an instance of each object in an area that is ready. A joined
	// client may not have been sent one yet, or may lack its prefab.
	if len(more) == 0 || server == s.Actor {
		return append(found, more...), nil
	}
	ids, err := queryList(ctx, s.Actor, "ZNetScene.instance.m_instances.Keys")
	if fault.Is(err, fault.Incomplete) {
		return nil, fault.New(fault.Refused, "the %s has loaded more than %d objects, too many to tell whether a %s without a collider is among them", s.Name(), maxItems, more[0].Prefab).
			WithFix("name a prefab, or pass { colliders_only = true }")
	} else if err != nil {
		return nil, err
	}
	slices.Sort(ids)
	return append(found, slices.DeleteFunc(more, func(instance Instance) bool {
		_, shown := slices.BinarySearch(ids, *instance.ID)
		return !shown
	})...), nil
}
