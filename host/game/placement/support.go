package placement

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
	"vtlua/host/game/reading"
)

const (
	supportCommand     = "valheim.world/player-support"
	supportWaitCommand = "valheim.world/player-support-wait"
)

// What "supported" allows, as in the plugin.
const (
	maxDistance = 2    // m, horizontally
	maxOffset   = 0.3  // m, above or below the ground
	maxSpeed    = 0.15 // m/s
)

// Support is one reading of the local player.
type Support struct {
	X, Y, Z, Speed                                float64
	Grounded, Flying, Attached, Dead, Teleporting bool
	Units                                         string          `lua:"-"`
	Raw                                           json.RawMessage `json:"-" lua:"-"`
}

// MarshalJSON gives the reading as the plugin sent it.
func (s Support) MarshalJSON() ([]byte, error) { return s.Raw, nil }

// ReadSupport reads the player, and is Incomplete while there is none.
func ReadSupport(ctx context.Context, client *console.Actor) (Support, error) {
	data, err := client.Observe(ctx, supportCommand)
	if fault.Is(err, fault.Incomplete) {
		return Support{}, fault.New(fault.Incomplete, "the %s has no player at the moment", client.Name())
	} else if err != nil {
		return Support{}, err
	}
	return decodeSupport(data)
}

func decodeSupport(data json.RawMessage) (Support, error) {
	s, err := reading.Decode[Support](data, "local-player-support")
	if err == nil && s.Units != metres {
		err = reading.Garbled("the player's position is in %q, not in metres", s.Units)
	}
	s.Raw = data
	return s, err
}

// problem says why the player does not stand on the point, or is "". Ground
// whose height is unknown supports nobody.
func (s Support) problem(p Point) string {
	distance := p.Distance(s.X, s.Z)
	switch {
	case s.Flying:
		return "it is flying"
	case s.Dead:
		return "it is dead"
	case s.Attached:
		return "it is attached to a seat, bed, helm or saddle"
	case s.Teleporting:
		return "it is teleporting"
	case float32(distance) > maxDistance:
		return fmt.Sprintf("it is %.2f m away, at (%.2f, %.2f)", distance, s.X, s.Z)
	case p.Height == nil:
		return "the ground there is not loaded"
	case math.Abs(s.Y-*p.Height) > maxOffset+1e-5: // the game's float32 rounding
		return fmt.Sprintf("it is at the height %.2f, and the ground should be at %.2f", s.Y, *p.Height)
	case !s.Grounded:
		return "it is not grounded"
	case s.Speed > maxSpeed:
		return fmt.Sprintf("it moves at %.2f m/s", s.Speed)
	}
	return ""
}

// judge is the verdict on the last of the readings.
func judge(p Point, readings ...Support) error {
	last := readings[len(readings)-1]
	if last.Flying {
		return errFlying()
	}
	if problem := last.problem(p); problem != "" {
		return fault.New(fault.Support, "the player does not stand at %v: %s", p, problem).WithData("readings", readings)
	}
	return nil
}

func errFlying() error {
	return fault.New(fault.Flying, "the player is flying, so its support cannot be measured").WithFix("call placement.set_fly(client, false) first")
}

// SupportOptions say how long a player must stay where it is.
type SupportOptions struct {
	Readings int
	Interval time.Duration
}

// DefaultSupport is three readings, half a second apart.
func DefaultSupport() SupportOptions { return SupportOptions{3, 500 * time.Millisecond} }

// RequireSupported takes readings that must each show the player standing still
// on the point, or on the loaded ground there if it has no height.
func (p *Player) RequireSupported(ctx context.Context, point Point, opts SupportOptions) ([]Support, error) {
	switch err := reading.Client(p.actor, "require_supported"); {
	case err != nil:
		return nil, err
	case opts.Readings < 1:
		return nil, fault.New(fault.Invalid, "readings: must be at least 1")
	case opts.Interval < 0:
		return nil, fault.New(fault.Invalid, "interval: must not be negative")
	}
	if point.Height == nil {
		if height, err := Ground(ctx, p.actor, point); err == nil {
			point = point.At(height)
		} else if !fault.Is(err, fault.Incomplete) {
			return nil, err
		}
	}
	var readings []Support
	for {
		s, err := ReadSupport(ctx, p.actor)
		if err != nil {
			return nil, err
		}
		readings = append(readings, s)
		if err := judge(point, readings...); err != nil || len(readings) == opts.Readings {
			return readings, err
		}
		if err := p.actor.Pause(ctx, opts.Interval); err != nil {
			return nil, err
		}
	}
}
