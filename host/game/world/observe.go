package world

import (
	"context"
	"errors"
	"slices"
	"strings"

	"vtlua/bridge"
	"vtlua/host/base/fault"
	"vtlua/host/game/console"
	"vtlua/host/game/reading"
)

// GlobalKeys lists the world's keys as this side knows them: "name" or "name value".
func GlobalKeys(ctx context.Context, a *console.Actor) ([]string, error) {
	result, err := reading.Observe[struct{ Keys []string }](ctx, a, "global-keys", "valheim.observe/globalkeys")
	return result.Keys, err
}

// CustomData is what mods keep in the player's character, under keys that start
// with prefix.
func CustomData(ctx context.Context, a *console.Actor, prefix string) (map[string]string, error) {
	if err := reading.Client(a, "custom_data"); err != nil {
		return nil, err
	}
	type entries struct{ Entries []struct{ Key, Value string } }
	read := func(args ...any) (entries, error) {
		return reading.Observe[entries](ctx, a, "local-player-custom-data", "valheim.observe/custom-data", args...)
	}
	var result entries
	var err error
	if word, _, _ := strings.Cut(prefix, " "); word != "" { // the game gets what one token can hold
		result, err = read(word)
	}
	if err == nil && len(result.Entries) == 0 {
		result, err = read()
	}
	if err != nil {
		return nil, err
	}
	data := map[string]string{}
	alike := ""
	for _, entry := range result.Entries {
		if strings.HasPrefix(entry.Key, prefix) {
			data[entry.Key] = entry.Value
		} else if strings.HasPrefix(strings.ToLower(entry.Key), strings.ToLower(strings.TrimSpace(prefix))) {
			alike = entry.Key
		}
	}
	// No list says which keys a mod may write, so only this misspelling shows.
	if len(data) == 0 && alike != "" {
		return nil, fault.New(fault.Refused, "no key starts with %q, and %q does but for letter case or spaces", prefix, alike).
			WithFix("spell the prefix as the key does, or leave it out")
	}
	return data, nil
}

// Patch is one Harmony patch that is applied.
type Patch struct{ Method, Owner, Kind string }

// PatchOptions widen the patches of one Harmony id.
type PatchOptions struct {
	Names
	Others bool // keep other owners' patches on the same methods
}

// Patches lists every patch, or those of one Harmony id. A plugin's GUID need not
// be its Harmony id, so only a patch in some game makes an id known.
func Patches(ctx context.Context, s Scope, owner string, opts PatchOptions) ([]Patch, error) {
	patches, err := patchesOf(ctx, s.Actor, owner, opts.Others)
	if err != nil || len(patches) > 0 || owner == "" || opts.AllowUnknown {
		return patches, err
	}
	known, err := s.elsewhere(func(a *console.Actor) (bool, error) {
		patches, err := patchesOf(ctx, a, owner, false)
		return len(patches) > 0, err
	})
	if known || err != nil {
		return nil, err
	}
	all, _ := patchesOf(ctx, s.Actor, "", false) // for a suggestion alone
	var owners []string
	for _, p := range all {
		if !slices.Contains(owners, p.Owner) {
			owners = append(owners, p.Owner)
		}
	}
	return nil, unknownName(fault.Assertion, owner, owners, "no game of the session has a patch with the Harmony id %q", owner)
}

func patchesOf(ctx context.Context, a *console.Actor, owner string, others bool) ([]Patch, error) {
	var args []any
	if owner != "" {
		args = append(args, owner)
	}
	result, err := reading.Observe[struct {
		Methods []struct {
			Method  string
			Patches []struct{ Owner, Kind string }
		}
	}](ctx, a, "harmony-patches", "valheim.observe/harmony", args...)
	if cut := (console.CutShort{}); fault.Is(err, fault.Failed) && errors.As(err, &cut) && cut.Code == "result_serialization" {
		return nil, fault.New(fault.Refused, "the %s has more patches than one reply can hold", a.Name()).WithFix("name the owner: world.patches(actor, harmony_id)")
	}
	var patches []Patch
	for _, method := range result.Methods {
		for _, p := range method.Patches {
			if p.Owner == owner || (owner == "" || others) && p.Owner != bridge.GUID { // a spy is no other mod
				patches = append(patches, Patch{method.Method, p.Owner, p.Kind})
			}
		}
	}
	return patches, err
}
