package world

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
	"vtlua/host/game/reading"
)

// LiveSetting reads a setting through the bridge. It is nil for a game without one.
type LiveSetting func() (*string, error)

// Config is the text of the value that a plugin's setting has now, and nil when
// only another game of the session has the setting.
func Config(ctx context.Context, s Scope, guid, section, key string, opts Names, throughBridge LiveSetting) (*string, error) {
	if guid == "" || section == "" || key == "" {
		return nil, fault.New(fault.Invalid, "config needs a plugin's GUID, a section and a key, and one of them is empty")
	}
	set := setting{guid, section, key}
	saved, err := set.saved(ctx, s.Actor)
	switch {
	case err != nil:
		return nil, err
	case !saved.Found && opts.AllowUnknown:
		return nil, nil
	case !saved.Found:
		return nil, set.requireElsewhere(ctx, s)
	case saved.Server || s.World() == "":
		return saved.Value, nil
	}
	if throughBridge != nil {
		// A bridge that has not loaded must fail only its own calls.
		if live, err := throughBridge(); !fault.Is(err, fault.Refused, fault.Invalid) {
			return live, err
		}
	}
	live, err := set.live(ctx, s.Actor)
	if !fault.Is(err, fault.Refused) {
		return live, err
	}
	if patched, patchErr := savesOtherValues(ctx, s.Actor); patchErr != nil || !patched {
		return saved.Value, patchErr
	}
	return nil, fault.New(fault.Refused, "a mod on the %s syncs settings, and its live value of %v cannot be read: %s", s.Name(), set, fault.From(err).Message).
		WithFix("read it in a game that has the bridge, or read the server's value")
}

type setting struct{ guid, section, key string }

func (s setting) String() string { return "[" + s.section + "] " + s.key + " of " + s.guid }

type savedSetting struct {
	GUID          string `json:"guid"`
	Section, Key  string
	Server, Found bool
	Value         *string
}

// saved is what the game would write to the .cfg file. On a joined client Jotunn
// and ServerSync make that the player's own value, while the server's is in use.
func (s setting) saved(ctx context.Context, a *console.Actor) (savedSetting, error) {
	r, err := reading.Observe[savedSetting](ctx, a, "bepinex-config", "valheim.observe/config", url.PathEscape(s.guid), url.PathEscape(s.section), url.PathEscape(s.key))
	if err == nil && (setting{r.GUID, r.Section, r.Key} != s || r.Found != (r.Value != nil)) {
		err = reading.Garbled("asked for the setting %v, and the answer is about another, or has no value", s)
	}
	return r, err
}

func savesOtherValues(ctx context.Context, a *console.Actor) (bool, error) {
	patches, err := patchesOf(ctx, a, "", false)
	return slices.ContainsFunc(patches, func(p Patch) bool {
		return strings.HasPrefix(p.Method, "BepInEx.Configuration.ConfigEntryBase::GetSerializedValue(")
	}), err
}

func (s setting) requireElsewhere(ctx context.Context, scope Scope) error {
	found, err := scope.elsewhere(func(a *console.Actor) (bool, error) {
		saved, err := s.saved(ctx, a)
		return saved.Found, err
	})
	if found || err != nil {
		return err
	}
	if err := scope.requirePlugin(ctx, s.guid); err != nil {
		return err
	}
	names, _ := holdPlugin(ctx, scope.Actor, s.guid) // for a suggestion alone
	return unknownName(fault.Assertion, s.section+"."+s.key, names, "no game of the session has the setting %v", s)
}

// cli_call cannot index a collection or keep a result, and a path may only pass
// through members without arguments. But it can set a property to another member's
// value. So an enumerator is kept in this property of the runtime, which only web
// servers use, and is moved to the item whose members are wanted.
const (
	holder  = "System.Runtime.Remoting.Messaging.CallContext"
	held    = holder + ".HostContext"
	setHeld = holder + ".set_HostContext"
	current = held + ".Current"
	// The getter passes by a plugin's own field or method named Config. Only the bridge passes by its own property.
	configFile = current + ".Instance.get_Config"
)

// holdPlugin makes the plugin's PluginInfo current, and lists its settings as "Section.Key".
func holdPlugin(ctx context.Context, a *console.Actor, guid string) ([]string, error) {
	const plugins = "BepInEx.Bootstrap.Chainloader.PluginInfos"
	guids, err := queryList(ctx, a, plugins+".Keys")
	if err != nil {
		return nil, err
	}
	at := slices.Index(guids, guid)
	if at < 0 {
		return nil, fault.New(fault.Refused, "BepInEx does not list the plugin %s", guid)
	}
	_, err = query(ctx, a, setHeld, "@"+plugins+".Values.GetEnumerator")
	for i := 0; i <= at && err == nil; i++ {
		_, err = query(ctx, a, held+".MoveNext")
	}
	if err == nil {
		err = requireCurrent(ctx, a, ".Metadata.GUID", guid)
	}
	if err != nil {
		return nil, err
	}
	return queryList(ctx, a, configFile+".Keys")
}

func requireCurrent(ctx context.Context, a *console.Actor, member, want string) error {
	got, err := queryAs[string](ctx, a, current+member)
	if err == nil && got != want {
		return fault.New(fault.Refused, "looked for %q among BepInEx's plugins and settings, and came to %q", want, got)
	}
	return err
}

// live is the value that the mod reads, as BepInEx would write it.
func (s setting) live(ctx context.Context, a *console.Actor) (*string, error) {
	names, err := holdPlugin(ctx, a, s.guid)
	if err != nil {
		return nil, err
	}
	// The array is a copy in the order of the names. Reversing its start brings the
	// setting to the front in one trip, however many the mod has.
	for _, call := range [][]any{
		{setHeld, "@" + configFile + ".GetConfigEntries"},
		{"System.Array.Reverse", "@" + held, 0, slices.Index(names, s.section+"."+s.key) + 1},
		{setHeld, "@" + held + ".GetEnumerator"},
		{held + ".MoveNext"},
	} {
		if _, err := query(ctx, a, call[0].(string), call[1:]...); err != nil {
			return nil, err
		}
	}
	for _, part := range [][2]string{{".Definition.Section", s.section}, {".Definition.Key", s.key}} {
		if err := requireCurrent(ctx, a, part[0], part[1]); err != nil {
			return nil, err
		}
	}
	text, err := queryAs[string](ctx, a, "BepInEx.Configuration.TomlTypeConverter.ConvertToString", "@"+current+".BoxedValue", "@"+current+".SettingType")
	if err != nil {
		return nil, err
	}
	return &text, nil
}
