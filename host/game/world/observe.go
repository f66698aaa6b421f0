package world

import (
	"context"
	"net/url"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
	"vtlua/host/game/reading"
)

// GlobalKeys lists the world's keys as this side knows them: "name" or "name value".
func GlobalKeys(ctx context.Context, a *console.Actor) ([]string, error) {
	result, err := reading.Observe[struct{ Keys []string }](ctx, a, "global-keys", "valheim.observe/globalkeys")
	return result.Keys, err
}

// Config is the text of a plugin's live setting, and nil when the plugin or the
// setting is not there.
func Config(ctx context.Context, a *console.Actor, guid, section, key string) (*string, error) {
	if guid == "" || section == "" || key == "" {
		return nil, fault.New(fault.Invalid, "config needs a plugin's GUID, a section and a key, and one of them is empty")
	}
	result, err := reading.Observe[struct {
		GUID         string `json:"guid"`
		Section, Key string
		Found        bool
		Value        *string
	}](ctx, a, "bepinex-config", "valheim.observe/config", url.PathEscape(guid), url.PathEscape(section), url.PathEscape(key))
	if err == nil && (result.GUID != guid || result.Section != section || result.Key != key || result.Found != (result.Value != nil)) {
		return nil, reading.Garbled("asked for the setting [%s] %s of %s, and the answer is about another, or has no value", section, key, guid)
	}
	return result.Value, err
}

// CustomData is what mods keep in the player's character, under keys that start
// with prefix.
func CustomData(ctx context.Context, a *console.Actor, prefix string) (map[string]string, error) {
	if err := reading.Client(a, "custom_data"); err != nil {
		return nil, err
	}
	var args []any
	if word, _, _ := strings.Cut(prefix, " "); word != "" { // the game gets what one token can hold
		args = append(args, word)
	}
	result, err := reading.Observe[struct{ Entries []struct{ Key, Value string } }](ctx, a, "local-player-custom-data", "valheim.observe/custom-data", args...)
	if err != nil {
		return nil, err
	}
	data := map[string]string{}
	for _, entry := range result.Entries {
		if strings.HasPrefix(entry.Key, prefix) {
			data[entry.Key] = entry.Value
		}
	}
	return data, nil
}

// Patch is one Harmony patch that is applied.
type Patch struct{ Method, Owner, Kind string }

// Patches lists every patch, or those of one Harmony id. The plugin also gives
// other owners' patches on the same methods, which only others keeps.
func Patches(ctx context.Context, a *console.Actor, owner string, others bool) ([]Patch, error) {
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
	if fault.Is(err, fault.Failed) && strings.Contains(err.Error(), "code=result_serialization") {
		return nil, fault.New(fault.Refused, "the %s has more patches than one reply can hold", a.Name()).WithFix("name the owner: world.patches(actor, harmony_id)")
	}
	var patches []Patch
	for _, method := range result.Methods {
		for _, p := range method.Patches {
			if owner == "" || others || p.Owner == owner {
				patches = append(patches, Patch{method.Method, p.Owner, p.Kind})
			}
		}
	}
	return patches, err
}
