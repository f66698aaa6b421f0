package world

import (
	"context"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
)

// Scope is the game that a reading is taken of, among those of its session.
type Scope struct {
	*console.Actor
	// Server is the server or host that it has joined, if the run knows it.
	Server *console.Actor
	// Others are the session's other running games. A name that only one of them
	// knows is no misspelling: many mods are on one side alone.
	Others []*console.Actor
}

// Names is the option of each reading that selects by name. Without it, a name
// that no game knows is an error, since its empty result would prove an absence.
type Names struct{ AllowUnknown bool }

const allowUnknown = "if no game should have it, pass { allow_unknown = true }"

// unknownName is the error for a name that no game knows, and suggests a known
// one. A mod may add settings, patches and content later, so for those the kind is
// Assertion, which vt.eventually retries.
func unknownName(kind fault.Kind, name string, known []string, format string, args ...any) error {
	err := fault.New(kind, format, args...).AsMistake()
	if len(known) == 0 {
		return err.WithFix("check the spelling; %s", allowUnknown)
	}
	return err.WithFix("%s", fault.SuggestOr(name, known, allowUnknown))
}

// elsewhere reports whether has holds for one of the other games.
func (s Scope) elsewhere(has func(*console.Actor) (bool, error)) (bool, error) {
	for _, other := range s.Others {
		if found, err := has(other); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

// server is the game that holds the saved objects of this one's world, and nil
// for a client on a server outside the run.
func (s Scope) server(ctx context.Context) (*console.Actor, error) {
	if s.Server != nil {
		return s.Server, nil
	}
	if access, err := s.Access(ctx); err != nil || !access.Server {
		return nil, err
	}
	return s.Actor, nil
}

// requirePrefab refuses a prefab that no game of the session has.
func (s Scope) requirePrefab(ctx context.Context, name string, opts Names) error {
	if name == "" || opts.AllowUnknown {
		return nil
	}
	if known, err := s.knowsPrefab(ctx, name); known || err != nil {
		return err
	}
	return unknownName(fault.Refused, strings.TrimSuffix(name, "(Clone)"), prefabNames(ctx, s.Actor), "no game of the session has a prefab named %q", name)
}

func (s Scope) knowsPrefab(ctx context.Context, name string) (bool, error) {
	has := func(a *console.Actor) (bool, error) {
		if a.World() == "" { // the menu has no prefabs
			return false, nil
		}
		raw, err := contentNamed(ctx, a, name)
		return slices.ContainsFunc(raw.Prefabs, func(l listing) bool { return l.Name == name }), err
	}
	if known, err := has(s.Actor); known || err != nil {
		return known, err
	}
	return s.elsewhere(has)
}

// orUnknownPrefab marks the refusal of an action as that of an unknown name, and
// suggests another, if no game of the session has the prefab. Unless the action takes
// any prefab, the game's list is not one of valid names, and only a near one is offered.
func (s Scope) orUnknownPrefab(ctx context.Context, name string, takesAny bool, refusal error) error {
	if known, err := s.knowsPrefab(ctx, name); known || err != nil {
		return refusal
	}
	marked := fault.From(refusal).AsMistake()
	if names := prefabNames(ctx, s.Actor); len(names) > 0 && (takesAny || fault.Nearest(name, names) != "") {
		return marked.WithFix("%s", fault.Suggest(name, names))
	}
	return marked
}

// contentNamed is the content whose names start as this one does. The census
// needs no cheats, takes one word, and lists the content of every plugin.
func contentNamed(ctx context.Context, a *console.Actor, name string) (contentCensus, error) {
	word, _, _ := strings.Cut(name, " ")
	if word == "" {
		return contentCensus{}, nil
	}
	return takeContent(ctx, a, "any", []string{word})
}

// prefabNames are for a suggestion alone, so a game that will not list them has none.
func prefabNames(ctx context.Context, a *console.Actor) []string {
	names, _ := queryList(ctx, a, "ZNetScene.instance.GetPrefabNames")
	return names
}

// requirePlugin refuses a GUID that no game of the session has loaded.
func (s Scope) requirePlugin(ctx context.Context, guid string) error {
	var guids []string
	for _, a := range append([]*console.Actor{s.Actor}, s.Others...) {
		plugins, err := a.Plugins(ctx)
		if err != nil {
			return err
		}
		for _, plugin := range plugins {
			guids = append(guids, plugin.GUID)
		}
	}
	if slices.Contains(guids, guid) {
		return nil
	}
	return unknownName(fault.Refused, guid, guids, "no game of the session has loaded a plugin with the GUID %q", guid)
}

// requirePrefixes refuses a prefix with which no name starts in the other games either.
func (s Scope) requirePrefixes(ctx context.Context, guid string, prefixes []string) error {
	if len(prefixes) == 0 {
		return nil
	}
	known, err := s.elsewhere(func(a *console.Actor) (bool, error) {
		if a.World() == "" {
			return false, nil
		}
		raw, err := takeContent(ctx, a, guid, prefixes)
		prefixes = raw.unmatched()
		return len(prefixes) == 0, err
	})
	if known || err != nil {
		return err
	}
	starts := prefabNames(ctx, s.Actor)
	for i, name := range starts {
		starts[i] = name[:min(len(name), len(prefixes[0]))]
	}
	return unknownName(fault.Assertion, prefixes[0], starts, "no game of the session has content whose name starts with %q", prefixes[0])
}
