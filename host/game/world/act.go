package world

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
	"vtlua/host/game/placement"
	"vtlua/host/game/reading"
)

// Spawn creates one object of exactly this prefab, and returns its id if it is
// networked. A point without a height lies on the loaded ground, or where the
// game will build it.
func Spawn(ctx context.Context, s Scope, prefab string, at placement.Point, yaw float64) (*string, error) {
	a := s.Actor
	y, err := height(ctx, a, at)
	for _, other := range s.Others { // a dedicated server loads no ground, but its players do
		if fault.Is(err, fault.Incomplete) && other.World() == a.World() {
			y, err = height(ctx, other, at)
		}
	}
	if fault.Is(err, fault.Incomplete) {
		var ground float64
		ground, err = placement.BuiltHeight(ctx, at, a)
		y = float32(ground)
	}
	if err != nil {
		return nil, err
	}
	line, err := a.Line(ctx, "OK: spawned "+prefab+" at ", "cli_spawn_piece", prefab, float32(at.X), y, float32(at.Z), float32(yaw))
	if fault.Is(err, fault.Refused) {
		err = s.orUnknownPrefab(ctx, prefab, true, err)
	}
	return objectID(line), err
}

func objectID(line string) *string {
	if id := field(line, " zdo="); strings.Contains(id, ":") {
		return &id
	}
	return nil
}

// Give adds items to the player's inventory, and counts them there: the plugin says
// OK also when the game drops what does not fit.
func Give(ctx context.Context, a *console.Actor, prefab string, count, quality int) error {
	if err := reading.Client(a, "give"); err != nil {
		return err
	}
	if count < 1 {
		return fault.New(fault.Invalid, "count: must be at least 1")
	}
	args := []any{prefab, count}
	if quality < 1 || quality > 4 { // the plugin would clamp it without a word
		return fault.New(fault.Invalid, "quality: must be from 1 to 4")
	} else if quality > 1 {
		args = append(args, quality)
	}
	const carried = "Player.m_localPlayer.GetInventory.NrOfItemsIncludingStacks"
	before, err := queryAs[float64](ctx, a, carried)
	if err != nil {
		return err
	}
	_, refusal := a.Line(ctx, "OK: added item ", "cli_give_item", args...)
	if refusal != nil && !fault.Is(refusal, fault.Refused) {
		return refusal
	}
	after, err := queryAs[float64](ctx, a, carried)
	switch added := int(after - before); {
	case err != nil:
		return err
	case refusal != nil && added <= 0:
		return Scope{Actor: a}.orUnknownPrefab(ctx, prefab, false,
			fault.From(refusal).WithFix("give an item prefab's exact name, and leave a free slot in the inventory"))
	case added < count:
		return fault.New(fault.Refused, "the inventory took %d of the %d %s, and the rest was dropped or lost", max(added, 0), count, prefab).
			WithFix("make room first, with player.clear(client)")
	}
	return refusal
}

// names reports whether a reply is about this prefab. The plugin ignores case,
// and falls back to any name that contains the one asked for.
func names(line, prefab string) bool { return strings.EqualFold(field(line, " prefab="), prefab) }

// PlaceOptions say how a piece is built.
type PlaceOptions struct {
	Yaw  float64
	Tool string // "" is the hammer
	Cost bool   // it needs its resources, its station and a place that suits it
}

// Place builds a piece as a player does, and returns its id. No-cost building is off
// afterwards. At its cost it first needs the game's checks of the ghost, which the plugin leaves out.
func Place(ctx context.Context, a *console.Actor, piece string, at placement.Point, opts PlaceOptions, check func(y float64) error) (*string, error) {
	if err := reading.Client(a, "place"); err != nil {
		return nil, err
	}
	y, err := height(ctx, a, at)
	tool := cmp.Or(opts.Tool, "Hammer")
	if err == nil {
		err = requirePiece(ctx, a, piece, tool)
	}
	if err == nil {
		err = equip(ctx, a, tool)
	}
	args := []any{piece, float32(at.X), y, float32(at.Z), float32(opts.Yaw)}
	if !opts.Cost {
		args = append(args, "nocost")
	} else if err == nil {
		if err = endNoCost(ctx, a); err == nil {
			err = check(float64(y))
		}
	}
	if err != nil {
		return nil, err
	}
	line, err := a.Line(ctx, "OK: placed ", "cli_build_place_at", args...)
	if fault.Fatal(err) || fault.Is(err, fault.Invalid) {
		return nil, err
	}
	if err == nil && !names(line, piece) {
		err = fault.New(fault.Refused, "the tool has no piece %s, and the game built %s, whose name is like it", piece, field(line, " prefab=")).
			WithFix("give the prefab's whole name")
	}
	// The mode stays on after a refusal too, and would spoil later tests.
	if !opts.Cost {
		if restoring := endNoCost(ctx, a); restoring != nil {
			return nil, errors.Join(restoring, err)
		}
	}
	return objectID(line), err
}

func endNoCost(ctx context.Context, a *console.Actor) error {
	_, err := a.Line(ctx, "OK: noCost=False", "cli_build_nocost", false)
	return err
}

// requirePiece refuses a name that is not exactly one of the tool's pieces. The
// plugin would build any piece whose name contains it.
func requirePiece(ctx context.Context, a *console.Actor, piece, tool string) error {
	raw, err := contentNamed(ctx, a, piece)
	if err != nil {
		return err
	}
	fix := "give the whole name of a piece's prefab"
	for _, p := range raw.Pieces {
		if p.Name == piece && strings.EqualFold(p.Tool, tool) {
			return nil
		} else if p.Name == piece {
			fix = fmt.Sprintf("pass { tool = %q }", p.Tool)
		}
	}
	refusal := fault.New(fault.Refused, "the %s builds no piece named %q", tool, piece).WithFix("%s", fix)
	return Scope{Actor: a}.orUnknownPrefab(ctx, piece, false, refusal)
}

// equip puts the tool in the player's hand. No command lists the inventory, so
// the refusal to equip is how a missing tool shows.
func equip(ctx context.Context, a *console.Actor, tool string) error {
	const done = "OK: equipped item "
	reply, err := a.Try(ctx, "cli_equip_item", tool)
	if err != nil {
		return err
	}
	line, _ := reply.Line(done)
	if _, lacks := reply.Line("ERROR: No inventory item matching"); names(line, tool) || !lacks && !reply.Accepted {
		return reply.Refusal()
	}
	if err := Give(ctx, a, tool, 1, 1); err != nil {
		return err
	}
	if line, err = a.Line(ctx, done, "cli_equip_item", tool); err == nil && !names(line, tool) {
		return fault.New(fault.Refused, "asked to equip %s, and the game equipped %s", tool, field(line, " prefab="))
	}
	return err
}

// Sky overrides what one client shows. Each field is nil to keep it, false to
// hand it back to the game, or a fraction of the day and a weather's name.
type Sky struct{ Time, Weather any }

// OverrideSky returns once the weather's transition is over. The weather goes
// first, so that an unknown one changes nothing.
func OverrideSky(ctx context.Context, a *console.Actor, sky Sky) error {
	fraction, setsTime := sky.Time.(float64)
	weather, setsWeather := sky.Weather.(string)
	err := reading.Client(a, "override_sky")
	switch {
	case err != nil:
		return err
	case sky.Time == nil && sky.Weather == nil:
		return fault.New(fault.Invalid, "override_sky needs a time or a weather").WithFix("false for either ends its override")
	case sky.Time != nil && sky.Time != false && (!setsTime || !(fraction >= 0 && fraction <= 1)):
		return fault.New(fault.Invalid, "time: must be a fraction of the day from 0 to 1 (0.5 is noon), or false")
	case sky.Weather != nil && sky.Weather != false && (!setsWeather || strings.EqualFold(weather, "keep") || strings.EqualFold(weather, "reset")):
		return fault.New(fault.Invalid, `weather: must be a name such as "Clear", or false`)
	}
	for _, step := range []struct {
		wanted        bool
		done, command string
		args          []any
	}{
		{setsWeather, "OK: ENV ", "cli_env", []any{"keep", weather}},
		{sky.Weather == false, "OK: local debug environment reset", "cli_set_env", []any{"reset"}},
		{setsTime, "OK: ENV ", "cli_env", []any{float32(fraction), "keep"}},
		{sky.Time == false, "OK: local debug time of day reset", "cli_set_tod", []any{-1}},
	} {
		if step.wanted && err == nil {
			_, err = a.Line(ctx, step.done, step.command, step.args...)
		}
	}
	return err
}
