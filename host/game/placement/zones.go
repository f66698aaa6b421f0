package placement

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
	"vtlua/host/game/reading"
)

const zoneSize = 64

// Zone is one of the squares in which the game loads its world.
type Zone struct {
	X int `json:"x"`
	Z int `json:"z"`
}

func zoneOf(x, z float64) Zone {
	return Zone{int(math.Floor(x/zoneSize + 0.5)), int(math.Floor(z/zoneSize + 0.5))}
}

func (z Zone) String() string { return fmt.Sprintf("%d,%d", z.X, z.Z) }

// apart is the distance in zones along the farther axis.
func (z Zone) apart(o Zone) int { return max(z.X-o.X, o.X-z.X, z.Z-o.Z, o.Z-z.Z) }

// Cycle is how far a zone cycle came, and marshals as the evidence file
// "zone-cycle". What it did not reach is null.
type Cycle struct {
	Zones         []Zone          `json:"zones" lua:"-"`
	Away          *Point          `json:"away"`
	Back          *Point          `json:"back"`
	Before        json.RawMessage `json:"before" lua:"-"`
	AwayArrival   *Support        `json:"awayArrival" lua:"-"`
	Unloaded      json.RawMessage `json:"unloaded" lua:"-"`
	UnloadSeconds *float64        `json:"unloadSeconds"`
	BackArrival   *Support        `json:"backArrival" lua:"-"`
	Reloaded      json.RawMessage `json:"reloaded" lua:"-"`
	ReloadSeconds *float64        `json:"reloadSeconds"`
}

// ZoneCycle takes the player away until the point's zone has unloaded, and back
// until it has loaded again. Each wait and arrival has the whole limit. The
// Cycle is returned with an error too.
func (p *Player) ZoneCycle(ctx context.Context, server *console.Actor, sites *Sites, point Point, limit time.Duration) (*Cycle, error) {
	zone := zoneOf(point.X, point.Z)
	c := &Cycle{Zones: []Zone{zone}}
	if err := errors.Join(reading.Client(p.actor, "zone_cycle"), checkTimeout(limit)); err != nil {
		return c, err
	}
	reach := 0 // the distance in zones from which the game keeps nothing of a zone
	_, err := p.awaitZone(ctx, zone, limit, "load", &c.Before, func(r presence) (bool, error) {
		if reach = r.reach(); !r.Zones[0].TerrainLoaded {
			return false, fault.New(fault.Refused, "the zone %v of %v is not loaded, so it cannot be unloaded", zone, point).WithFix("arrive there first")
		}
		return r.loaded()
	})
	if err != nil {
		return c, err
	}
	// What the test built may stand on the point by now, so the way back leads
	// to where the player is known to stand.
	here, err := ReadSupport(ctx, p.actor)
	if err != nil {
		return c, err
	}
	if c.Back = new(Point{X: here.X, Z: here.Z}.At(here.Y)); !here.Grounded {
		c.Back = &point
	}
	away, err := sites.awayFrom(ctx, p.actor, zone, reach)
	if err != nil {
		return c, err
	}
	c.Away = &away

	arrive := func(to Point) (*Support, error) {
		arrival, err := p.Arrive(ctx, server, to, Options{Timeout: limit, SkipIntro: true})
		if err != nil {
			return nil, err
		}
		return &arrival.Support, nil
	}
	if c.AwayArrival, err = arrive(away); err != nil {
		return c, fault.At("on the way out", err)
	}
	landed := zoneOf(c.AwayArrival.X, c.AwayArrival.Z)
	c.UnloadSeconds, err = p.awaitZone(ctx, zone, limit, "unload", &c.Unloaded, func(r presence) (bool, error) {
		if apart := min(landed.apart(zone), r.Reference.apart(zone)); apart < r.reach() {
			return false, fault.New(fault.Refused, "the player is only %d zones from the zone %v, which unloads from %d", apart, zone, r.reach())
		}
		return !r.Zones[0].TerrainLoaded && r.Zones[0].Instances == 0, nil
	})
	if err != nil {
		return c, err
	}
	if c.BackArrival, err = arrive(*c.Back); err != nil {
		return c, fault.At("on the way back", err)
	}
	c.ReloadSeconds, err = p.awaitZone(ctx, zone, limit, "load again", &c.Reloaded, presence.loaded)
	return c, err
}

// awayFrom finds ground so far from the zone that any landing on it is out of
// reach. It looks toward the world's centre first, and uses up no site.
func (s *Sites) awayFrom(ctx context.Context, a *console.Actor, zone Zone, reach int) (Point, error) {
	x := zone.X - int(math.Copysign(float64(reach+1), float64(zone.X)))
	find := search{Sites: s, actor: a, centre: Point{X: float64(x * zoneSize), Z: float64(zone.Z * zoneSize)}, fits: func(p Point) bool {
		// Tests have built on the sites.
		return s.unused(p) && max(math.Abs(p.X-float64(zone.X*zoneSize)), math.Abs(p.Z-float64(zone.Z*zoneSize))) >= float64(reach*zoneSize)
	}}
	away, err := find.run(ctx, true)
	if err != nil {
		return Point{}, err
	}
	return *away, nil
}

// presence is what the client has of one zone.
type presence struct {
	Reference  Zone
	Simulation struct{ Near, Far int }
	Zones      []struct {
		X, Z, Instances, WithoutInstance int
		TerrainLoaded                    bool
	}
}

func (r presence) reach() int { return r.Simulation.Near + r.Simulation.Far + 1 }

func (r presence) loaded() (bool, error) {
	return r.Zones[0].TerrainLoaded && r.Zones[0].WithoutInstance == 0, nil
}

// readZone keeps the reading in raw too.
func readZone(ctx context.Context, client *console.Actor, zone Zone, raw *json.RawMessage) (presence, error) {
	data, err := client.Observe(ctx, "valheim.observe/zones", zone.String())
	if err != nil {
		return presence{}, err
	}
	*raw = data
	r, err := reading.Decode[presence](data, "zone-presence")
	if err == nil && (len(r.Zones) != 1 || (Zone{r.Zones[0].X, r.Zones[0].Z}) != zone) {
		err = reading.Garbled("the reading of the zone %v lists other zones", zone)
	}
	return r, err
}

// RequireAway refuses another client that has the point's zone loaded. Its objects
// would live on there through a zone cycle, with all that a mod fails to save.
func RequireAway(ctx context.Context, other *console.Actor, point Point) error {
	zone := zoneOf(point.X, point.Z)
	r, err := readZone(ctx, other, zone, new(json.RawMessage))
	if err == nil && r.Zones[0].TerrainLoaded {
		return fault.New(fault.Refused, "the %s keeps the zone %v loaded, so its objects would live on through the cycle", other.Name(), zone).
			WithFix("have that client leave or arrive far away first, or pass { others_stay = true }")
	}
	return err
}

// awaitZone polls until done, keeps the latest reading in last, and returns the
// seconds that it took.
func (p *Player) awaitZone(ctx context.Context, zone Zone, limit time.Duration, verb string, last *json.RawMessage, done func(presence) (bool, error)) (*float64, error) {
	started := time.Now()
	ctx, cancel := console.Within(ctx, limit, "the zone %v did not %s", zone, verb)
	defer cancel()
	err := p.actor.Poll(ctx, 250*time.Millisecond, func(ctx context.Context) error {
		r, err := readZone(ctx, p.actor, zone, last)
		if err != nil {
			return err
		}
		if ok, err := done(r); ok || err != nil {
			return err
		}
		z := r.Zones[0]
		return fault.New(fault.Incomplete, "terrain loaded: %t, objects with an instance: %d, without: %d", z.TerrainLoaded, z.Instances, z.WithoutInstance)
	})
	if err != nil {
		return nil, err
	}
	return new(time.Since(started).Round(time.Millisecond).Seconds()), nil
}
