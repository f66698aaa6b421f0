package world

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/formats/saves"
	"vtlua/host/game/console"
	"vtlua/host/game/placement"
	"vtlua/host/game/reading"
)

// SceneOptions select from what a client has loaded.
type SceneOptions struct {
	Names
	Radius        float64
	Prefab        string
	CollidersOnly bool
	Timeout       time.Duration // for the area to load
}

// DefaultScene is the usual reach of Prefabs.
func DefaultScene() SceneOptions { return SceneOptions{Radius: 30, Timeout: 30 * time.Second} }

// Instance is an object in a client's scene.
type Instance struct {
	Prefab            string
	ID, Owner         *string // nil for one that is not networked
	X, Y, Z, Distance float64
}

// Prefabs lists, nearest first, what lies in or touches a sphere on the client's ground.
// The plugin finds nothing in an area that is not loaded, so that comes first.
func Prefabs(ctx context.Context, s Scope, at placement.Point, opts SceneOptions) ([]Instance, error) {
	a := s.Actor
	if err := errors.Join(reading.Client(a, "prefabs"), checkRadius(opts.Radius, 0.5, 60)); err != nil {
		return nil, err
	}
	x, z := float32(at.X), float32(at.Z)
	err := await(ctx, a, opts.Timeout, 100*time.Millisecond, "arrive there first", func(ctx context.Context) error {
		const prefix = "OK: AREA_READY "
		line, err := a.Line(ctx, prefix, "cli_area_ready", x, z, 0)
		switch {
		case err != nil:
			return err
		case !echoesPoint(line[len(prefix):], at):
			return partial("it is of another area: %.200s", line)
		case field(line, " ready=") != "True" || field(line, " loaded=") != "True" || field(line, " without_instance=") != "0":
			return fault.New(fault.Incomplete, "the area around %v is not loaded on the %s (%s)", at, a.Name(), line[len(prefix):])
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	y, err := height(ctx, a, at)
	if err != nil {
		return nil, err
	}
	reply, err := a.Exec(ctx, "cli_prefabs_at", x, y, z, float32(opts.Radius))
	if err != nil {
		return nil, err
	}
	area := sphere{at, float64(y), opts.Radius}
	instances, err := parseInstances(reply.Lines, opts)
	if err == nil && !opts.CollidersOnly {
		instances, err = completeScene(ctx, s, area, instances, opts)
	}
	if err != nil {
		return nil, err
	}
	instances = slices.DeleteFunc(instances, func(i Instance) bool { return i.Prefab != cmp.Or(opts.Prefab, i.Prefab) })
	if len(instances) == 0 {
		return nil, s.requirePrefab(ctx, opts.Prefab, opts.Names)
	}
	// The plugin's distance is to a collider's nearest point, and Unity gives 0 for that of a concave mesh.
	for i, instance := range instances {
		instances[i].Distance = area.distance(instance.X, instance.Y, instance.Z)
	}
	slices.SortStableFunc(instances, func(a, b Instance) int { return cmp.Compare(a.Distance, b.Distance) })
	return instances, nil
}

func parseInstances(lines []string, opts SceneOptions) ([]Instance, error) {
	var instances []Instance
	summary, err := census(lines, "OK: NEARBY_PREFABS", []string{"PREFAB "}, func(line string) bool {
		name, rest, isRow := named(line, "PREFAB name=", " distance=")
		x, y, z, okPosition := reading.Vector(field(rest, " pos="))
		instance := Instance{Prefab: name, X: x, Y: y, Z: z}
		id, owner := field(rest, " zdo="), field(rest, " owner=")
		if strings.Contains(id, ":") {
			instance.ID, instance.Owner = &id, &owner
		}
		instances = append(instances, instance)
		return isRow && okPosition && id != "" && owner != ""
	})
	if err == nil {
		err = checkSummary(summary, echoes(field(summary, " radius="), opts.Radius), " count=", len(instances))
	}
	if err != nil {
		return nil, err
	}
	return instances, nil
}

// UnresolvedOptions say how far around the player UnresolvedPrefabs looks.
type UnresolvedOptions struct {
	Radius  float64
	Timeout time.Duration // for the area to load
}

// DefaultUnresolved is the usual reach of UnresolvedPrefabs.
func DefaultUnresolved() UnresolvedOptions { return UnresolvedOptions{64, time.Minute} }

// Unresolved is a prefab that the client lacks, with the first object of it.
type Unresolved struct {
	Hash    int32
	Prefab  *string `json:"-"` // nil unless the server knows it
	Count   int
	X, Y, Z float64
}

// UnresolvedPrefabs lists the prefabs of nearby objects that the client cannot
// show. Having scanned no object proves nothing, so it waits for some. The
// server, if there is one, supplies the names.
func UnresolvedPrefabs(ctx context.Context, s Scope, opts UnresolvedOptions) (list []Unresolved, err error) {
	a, server := s.Actor, s.Server
	if err := errors.Join(reading.Client(a, "unresolved_prefabs"), checkRadius(opts.Radius, 0.1, 256)); err != nil {
		return nil, err
	}
	const fix = "stand where there are objects, and keep the radius within what the game loads, usually 160 m"
	err = await(ctx, a, opts.Timeout, time.Second, fix, func(ctx context.Context) error {
		result, err := reading.Observe[struct {
			Scanned    int
			Unresolved []Unresolved
		}](ctx, a, "unresolved-prefabs", "valheim.observe/unresolved-prefabs", float32(opts.Radius))
		if list = result.Unresolved; err == nil && result.Scanned == 0 {
			return fault.New(fault.Incomplete, "the %s has no object within %v m to judge by", a.Name(), opts.Radius)
		}
		return err
	})
	if err != nil || server == nil {
		return list, err
	}
	return list, nameUnresolved(ctx, server, list)
}

// nameUnresolved hashes the names of the server's objects around each prefab's
// first one, which may have moved a little by now.
func nameUnresolved(ctx context.Context, server *console.Actor, list []Unresolved) error {
	names := map[int32]*string{}
	for i, u := range list {
		if names[u.Hash] == nil {
			objects, err := savedObjects(ctx, server, placement.Point{X: u.X, Z: u.Z}, SavedRadius, "")
			if err != nil {
				return err
			}
			for _, o := range objects {
				names[saves.StableHash(o.Prefab)] = &o.Prefab
			}
		}
		list[i].Prefab = names[u.Hash]
	}
	return nil
}

// await polls a read until it is complete. If time runs out the error stays Incomplete,
// and is no timeout, so that an outer wait may try again.
func await(ctx context.Context, a *console.Actor, limit, interval time.Duration, fix string, read func(context.Context) error) error {
	if limit < 0 {
		return fault.New(fault.Invalid, "timeout: must not be negative")
	}
	deadline := time.Now().Add(limit)
	var last error
	err := a.Poll(ctx, interval, func(ctx context.Context) error {
		err := read(ctx)
		if fault.Is(err, fault.Incomplete) && !time.Now().Before(deadline) {
			last, err = fault.New(fault.Incomplete, "after %v s, %s", limit.Seconds(), fault.From(err).Message).WithFix("%s", fix), nil
		}
		return err
	})
	return cmp.Or(err, last)
}

// Ground is the height of the ground that the client has loaded at a point.
func Ground(ctx context.Context, a *console.Actor, at placement.Point) (float64, error) {
	if err := reading.Client(a, "ground"); err != nil {
		return 0, err
	}
	return placement.Ground(ctx, a, at)
}

// height is the point's own, or else the loaded ground's.
func height(ctx context.Context, a *console.Actor, at placement.Point) (float32, error) {
	if at.Height != nil {
		return float32(*at.Height), nil
	}
	ground, err := placement.Ground(ctx, a, at)
	return float32(ground), err
}

// Player is where the client's player is, and how it stands.
func Player(ctx context.Context, a *console.Actor) (placement.Support, error) {
	if err := reading.Client(a, "player"); err != nil {
		return placement.Support{}, err
	}
	return placement.ReadSupport(ctx, a)
}
