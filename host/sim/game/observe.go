package game

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"vtlua/host/sim/loader"
	"vtlua/host/sim/store"
	"vtlua/host/sim/terrain"
)

func observeHarmony(c *call) {
	owner, byMethod, wanted := c.word(0), map[string][]data{}, map[string]bool{}
	for _, p := range c.patches {
		wanted[p.Method] = wanted[p.Method] || owner == "" || owner == p.Owner
		byMethod[p.Method] = append(byMethod[p.Method], data{
			"owner": p.Owner, "kind": p.Kind, "priority": p.Priority, "index": len(byMethod[p.Method]),
			"before": []string{}, "after": []string{}, "patch": orNull(p.Patch != "", p.Patch),
		})
	}
	methods := []data{}
	for _, method := range slices.Sorted(maps.Keys(byMethod)) {
		if wanted[method] {
			methods = append(methods, data{"method": method, "patches": byMethod[method]})
		}
	}
	c.succeed("harmony-patches", data{"owner": orNull(owner != "", owner), "methods": methods})
}

func observeGlobalKeys(c *call) {
	c.succeed("global-keys", data{"server": c.isServer(), "keys": append([]string{}, c.world.keys...)})
}

func observeConfig(c *call) {
	for i, word := range c.args {
		var err error
		if c.args[i], err = url.PathUnescape(word); !c.require(err == nil && len(c.args) == 3) {
			return
		}
	}
	m := c.plugin(c.args[0])
	fields := data{
		"guid": c.args[0], "section": c.args[1], "key": c.args[2], "server": c.isServer(),
		"installed": m != nil, "found": false, "type": nil, "value": nil, "defaultValue": nil,
	}
	if m != nil {
		if s := m.config.Settings[loader.Key{Section: c.args[1], Name: c.args[2]}]; s != nil {
			fields["found"], fields["type"], fields["value"], fields["defaultValue"] = true, "System."+s.Type, s.Value, s.Default
			// Jotunn and ServerSync keep the server's value out of the client's file, and so out of this reply.
			if own, synced := m.own[loader.Key{Section: c.args[1], Name: c.args[2]}]; synced {
				fields["value"] = own
			}
		}
	}
	c.succeed("bepinex-config", fields)
}

func observeCustomData(c *call) {
	prefix := c.word(0)
	fields := data{"prefix": orNull(prefix != "", prefix), "complete": c.player != nil}
	if c.player != nil {
		entries := []data{}
		for _, key := range slices.Sorted(maps.Keys(c.selected.Custom)) {
			if strings.HasPrefix(key, prefix) {
				entries = append(entries, data{"key": key, "value": c.selected.Custom[key]})
			}
		}
		maps.Copy(fields, data{"character": c.selected.Name, "profileFile": c.selected.File(), "fileSource": c.source(), "profilePath": c.selected.Path, "entries": entries})
	}
	c.succeed("local-player-custom-data", fields)
}

func observeUnresolved(c *call) {
	radius := 64.0
	if !c.numbers(0, &radius) || !c.require(radius > 0 && radius <= 256) {
		return
	}
	if c.player == nil {
		c.succeed("unresolved-prefabs", data{"complete": false})
		return
	}
	centre := c.player.position
	objects := c.world.find(func(o *store.Object) bool { return o.Position.Flat(centre) <= radius && c.loaded[o.Position.Zone()] })
	if len(objects) > 50000 {
		c.fail("extension_exception", "More than 50000 objects; use a smaller radius.")
		return
	}
	unresolved, without := []data{}, 0
	for i, o := range objects {
		if c.knows(o.Prefab) {
			continue
		}
		if without++; i == 0 || objects[i-1].Prefab != o.Prefab {
			unresolved = append(unresolved, data{"hash": store.Hash(o.Prefab), "count": 0, "x": float32(o.Position.X), "y": float32(o.Position.Y), "z": float32(o.Position.Z)})
		}
		last := unresolved[len(unresolved)-1]
		last["count"] = last["count"].(int) + 1
	}
	slices.SortFunc(unresolved, func(a, b data) int { return cmp.Compare(a["hash"].(int32), b["hash"].(int32)) })
	zones := zonesCovering(centre, radius)
	loaded := len(slices.DeleteFunc(slices.Clone(zones), func(z terrain.Zone) bool { return !c.loaded[z] }))
	c.succeed("unresolved-prefabs", data{
		"complete": loaded == len(zones), "x": float32(centre.X), "z": float32(centre.Z), "radius": float32(radius),
		"zones": len(zones), "zonesLoaded": loaded, "scanned": len(objects), "withoutPrefab": without, "unresolved": unresolved,
	})
}

func observeZones(c *call) {
	saved, zones := c.presence(), []data{}
	for _, word := range c.args {
		var z terrain.Zone
		_, err := fmt.Sscanf(word+"\n", "%d,%d\n", &z.X, &z.Z)
		if !c.require(err == nil && len(c.args) <= 64 && max(z.X, -z.X, z.Z, -z.Z) <= 255) {
			return
		}
		instances := either(c.loaded[z], saved[z], 0)
		zones = append(zones, data{
			"x": z.X, "z": z.Z, "terrainLoaded": c.loaded[z], "areaReady": c.areaReady(z),
			"instances": instances, "nearInstances": instances, "saved": saved[z], "withoutInstance": saved[z] - instances,
		})
	}
	var reference terrain.Zone
	if c.player != nil {
		reference = c.player.position.Zone()
	}
	c.succeed("zone-presence", data{
		"reference": data{"x": reference.X, "z": reference.Z}, "simulation": data{"near": nearZones, "far": farZones, "classic": true}, "zones": zones,
	})
}
