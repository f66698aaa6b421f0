package world

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/game/placement"
	"vtlua/host/game/reading"
)

// Container is an object with an inventory.
type Container struct {
	Object
	Contents
}

// Contents are a container's, as they were last saved.
type Contents struct {
	Saved bool // false until the game first writes its inventory
	Items []Item
}

// ChildContainers picks the objects whose container is on a child object, and gives their contents by id.
type ChildContainers func(candidates []Object) (map[string]Contents, error)

// Item is one stack in a container.
type Item struct {
	Prefab                  string
	Stack, Quality, Variant int
	Durability              float64
}

// carriers keep their cargo in a child object, and the plugin looks for a
// container only on a prefab's root.
var carriers = []string{"Cart", "Karve", "VikingShip", "VikingShip_Ashlands"}

// Containers lists the containers in a circle, with their saved contents. Without
// onChildren it refuses the carriers that it knows.
func Containers(ctx context.Context, s Scope, at placement.Point, opts CensusOptions, onChildren ChildContainers) ([]Container, error) {
	lines, err := saved(ctx, s.Actor, "containers", "cli_containers_at", at, opts.Radius)
	if err != nil {
		return nil, err
	}
	containers, err := parseContainers(lines, at, opts.Radius)
	if err != nil {
		return nil, err
	}
	containers = slices.DeleteFunc(containers, func(c Container) bool { return opts.Prefab != "" && c.Prefab != opts.Prefab })
	objects, err := Objects(ctx, s, at, opts) // only this census tells the owners
	if err != nil {
		return nil, err
	}
	owners := make(map[string]string, len(objects))
	for _, o := range objects {
		owners[o.ID] = o.Owner
	}
	for i, c := range containers {
		if containers[i].Owner = owners[c.ID]; owners[c.ID] == "" {
			return nil, partial("the container %s went away while it was read", c.ID)
		}
		delete(owners, c.ID)
	}
	objects = slices.DeleteFunc(objects, func(o Object) bool { return owners[o.ID] == "" })
	var found map[string]Contents
	if onChildren != nil && len(objects) > 0 {
		if found, err = onChildren(objects); err != nil {
			return nil, err
		}
	}
	for _, o := range objects {
		if contents, ok := found[o.ID]; ok {
			containers = append(containers, Container{o, contents})
		} else if opts.Prefab != "" || slices.Contains(carriers, o.Prefab) {
			return nil, unreadContainer(o, opts.Prefab != "")
		}
	}
	slices.SortStableFunc(containers, func(a, b Container) int { return strings.Compare(a.Prefab, b.Prefab) })
	return containers, nil
}

// unreadContainer is the error for an object that the list of containers lacks.
func unreadContainer(o Object, named bool) error {
	at := placement.Point{X: o.X, Z: o.Z}
	if named { // it may have been made between the two censuses
		return partial("ValheimCLI reads no inventory of the %s at %v", o.Prefab, at)
	}
	return fault.New(fault.Refused, "ValheimCLI cannot read the cargo of the %s at %v, and the server runs without the bridge", o.Prefab, at).
		WithFix(`leave it out with a smaller radius, or with { prefab = "piece_chest_wood" }`)
}

func parseContainers(lines []string, at placement.Point, radius float64) ([]Container, error) {
	var containers []Container
	summary, err := census(lines, "OK: CONTAINERS_AT ", []string{"CONTAINER ", "  ITEM "}, func(line string) (ok bool) {
		if name, rest, isRow := named(line, "CONTAINER ", " pos="); isRow {
			bytes, err := strconv.Atoi(field(rest, " bytes="))
			c := Container{Object: Object{Prefab: name, ID: field(rest, " id=")}, Contents: Contents{Saved: bytes >= 0}}
			c.X, c.Y, c.Z, ok = reading.Vector(field(rest, " pos="))
			containers = append(containers, c)
			return ok && err == nil && c.ID != ""
		}
		item, ok := parseItem(line)
		if ok = ok && len(containers) > 0; ok {
			last := &containers[len(containers)-1]
			last.Items = append(last.Items, item)
		}
		return ok
	})
	if err == nil {
		err = checkSummary(summary, echoesPoint(summary, at) && echoes(field(summary, " r="), radius), " containers=", len(containers))
	}
	if err == nil && field(summary, " unreadable=") != "0" {
		err = partial("an inventory is unreadable: %.200s", summary)
	}
	if err != nil {
		return nil, err
	}
	return containers, nil
}

func parseItem(line string) (item Item, ok bool) {
	head, rest, isRow := named(line, "  ITEM ", " quality=")
	name, stack, _ := named(head, "", " x")
	item.Prefab, rest = name, stack+rest
	item.Durability, ok = reading.Number(field(rest, " durability="))
	for _, f := range []struct {
		key  string
		into *int
	}{{" x", &item.Stack}, {" quality=", &item.Quality}, {" variant=", &item.Variant}} {
		n, err := strconv.Atoi(field(rest, f.key))
		*f.into, ok = n, ok && err == nil
	}
	return item, ok && isRow
}
