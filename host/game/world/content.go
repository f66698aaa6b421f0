package world

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/formats/saves"
	"vtlua/host/game/console"
	"vtlua/host/game/reading"
)

// The states of a piece of content.
const (
	present    = "present"
	missing    = "missing"
	duplicate  = "duplicate"
	unresolved = "unresolved"
)

// Content is what one side has registered under some name prefixes. What the
// game cannot look up is left out of the maps, so that finding a name in one
// means that it can be used.
type Content struct {
	Installed                     bool // the plugin is loaded on this side
	Items, Prefabs, StatusEffects map[string]Entry
	Recipes                       map[string]Recipe
	Pieces                        map[string]Piece
	Problems                      []string // one for each entry or dependency that is not simply present
}

// Entry is an item, a prefab or a status effect.
type Entry struct {
	Name  string
	Hash  int32
	State string
}

// Recipe makes an item.
type Recipe struct {
	Name, State             string
	Enabled                 bool
	Item, Station           *string
	Amount, MinStationLevel int
	Resources               map[string]int
}

// Piece is something that a tool builds.
type Piece struct {
	Entry
	Tools     []string
	Station   *string
	Resources map[string]int
}

// contentCensus is the plugin's reading.
type contentCensus struct {
	Scope []string
	Owner struct {
		GUID      string `json:"guid"`
		Installed bool
	}
	Totals                        struct{ Items, Prefabs int }
	Items, Prefabs, StatusEffects []listing
	Recipes                       []struct {
		Name                    string
		Enabled                 bool
		Amount, MinStationLevel int
		Item, Station           reference
		Resources               []reference
	}
	Pieces []struct {
		Name, Tool            string
		Hash                  int32
		Listed                int
		Resolves              *string
		HasComponent, Enabled bool
		Station               reference
		Resources             []reference
	}
	Collisions []struct {
		Registry string
		Hash     int32
	}
}

type listing struct {
	Name     string
	Hash     int32
	Listed   int
	Resolves *string // the name that the game's own lookup finds
}

type reference struct {
	Name   *string
	Lookup string
	Amount int `json:"amount,omitempty"`
}

// ReadContent takes the census of the names that start with one of the prefixes.
func ReadContent(ctx context.Context, s Scope, guid string, prefixes []string, opts Names) (*Content, error) {
	prefixes = slices.Compact(slices.Sorted(slices.Values(prefixes)))
	if len(prefixes) < 1 || len(prefixes) > 16 {
		return nil, fault.New(fault.Invalid, "prefixes: must be 1 to 16 beginnings of names, not %d", len(prefixes))
	}
	raw, err := takeContent(ctx, s.Actor, guid, prefixes)
	if err == nil && !opts.AllowUnknown && !raw.Owner.Installed {
		err = s.requirePlugin(ctx, guid)
	}
	if err == nil && !opts.AllowUnknown {
		err = s.requirePrefixes(ctx, guid, raw.unmatched())
	}
	if err != nil {
		return nil, err
	}
	return raw.byName()
}

func takeContent(ctx context.Context, a *console.Actor, guid string, prefixes []string) (contentCensus, error) {
	args := []any{guid}
	for _, prefix := range prefixes {
		args = append(args, prefix)
	}
	raw, err := reading.Observe[contentCensus](ctx, a, "content-census", "valheim.observe/content-census", args...)
	switch {
	case console.Code(err) == "result_too_large":
		err = fault.From(err).WithFix("ask for fewer or longer prefixes at a time")
	case err != nil:
	case raw.Owner.GUID != guid || !slices.Equal(slices.Sorted(slices.Values(raw.Scope)), prefixes):
		err = reading.Garbled("the content census is of %s %q, not of %s %q", raw.Owner.GUID, raw.Scope, guid, prefixes)
	case raw.Totals.Items == 0 || raw.Totals.Prefabs == 0:
		err = partial("the %s's registries are still empty", a.Name())
	}
	return raw, err
}

// unmatched are the prefixes with which no name starts, in order.
func (raw contentCensus) unmatched() []string {
	var names []string
	for _, l := range slices.Concat(raw.Items, raw.Prefabs, raw.StatusEffects) {
		names = append(names, l.Name)
	}
	for _, r := range raw.Recipes {
		if names = append(names, r.Name); r.Item.Name != nil {
			names = append(names, *r.Item.Name)
		}
	}
	for _, p := range raw.Pieces {
		names = append(names, p.Name)
	}
	return slices.DeleteFunc(slices.Sorted(slices.Values(raw.Scope)), func(prefix string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, prefix) })
	})
}

func (raw contentCensus) byName() (*Content, error) {
	c := &Content{Installed: raw.Owner.Installed, Items: map[string]Entry{}, Prefabs: map[string]Entry{},
		StatusEffects: map[string]Entry{}, Recipes: map[string]Recipe{}, Pieces: map[string]Piece{}}
	for _, kind := range []struct {
		registry, noun string
		from           []listing
		into           map[string]Entry
	}{{"items", "item", raw.Items, c.Items}, {"prefabs", "prefab", raw.Prefabs, c.Prefabs}, {"statusEffects", "status effect", raw.StatusEffects, c.StatusEffects}} {
		for _, l := range kind.from {
			if l.Hash != saves.StableHash(l.Name) {
				return nil, reading.Garbled("the content census gives %s the hash %d, which is not that name's", l.Name, l.Hash)
			}
			state := l.state(raw.collides(kind.registry, l.Hash))
			if c.note(kind.noun, l.Name, state); state != missing {
				kind.into[l.Name] = Entry{l.Name, l.Hash, state}
			}
		}
	}
	for _, r := range raw.Recipes {
		if first, again := c.Recipes[r.Name]; again {
			first.State = duplicate
			c.Recipes[r.Name] = first
			c.note("recipe", r.Name, duplicate)
			continue
		}
		c.Recipes[r.Name] = Recipe{r.Name, present, r.Enabled, r.Item.Name, r.Station.Name, r.Amount, r.MinStationLevel,
			c.dependencies("recipe "+r.Name, r.Resources, r.Item, r.Station)}
	}
	for _, p := range raw.Pieces {
		state := present
		switch {
		case p.Hash != saves.StableHash(p.Name):
			return nil, reading.Garbled("the content census gives %s the hash %d, which is not that name's", p.Name, p.Hash)
		case p.Listed > 1 || raw.collides("prefabs", p.Hash):
			state = duplicate
		case !p.HasComponent || !p.Enabled || p.Resolves == nil || *p.Resolves != p.Name:
			state = unresolved
		}
		c.note("piece", p.Name, state)
		piece, again := c.Pieces[p.Name] // the census has a row for each tool
		if !again {
			piece = Piece{Entry{p.Name, p.Hash, present}, nil, p.Station.Name, c.dependencies("piece "+p.Name, p.Resources, p.Station)}
		}
		if piece.Tools = append(piece.Tools, p.Tool); state != present {
			piece.State = state
		}
		c.Pieces[p.Name] = piece
	}
	return c, nil
}

func (raw contentCensus) collides(registry string, hash int32) bool {
	for _, c := range raw.Collisions {
		if c.Registry == registry && c.Hash == hash {
			return true
		}
	}
	return false
}

func (l listing) state(collides bool) string {
	switch {
	case l.Listed == 0:
		return missing
	case l.Listed > 1 || collides:
		return duplicate
	case l.Resolves == nil:
		return missing
	case *l.Resolves != l.Name:
		return duplicate
	}
	return present
}

func (c *Content) note(noun, name, state string) {
	if state != present {
		c.Problems = append(c.Problems, fmt.Sprintf("%s %s: %s", noun, name, state))
	}
}

// dependencies notes those that the game cannot find, and returns the amounts
// of the resources.
func (c *Content) dependencies(of string, resources []reference, others ...reference) map[string]int {
	amounts := map[string]int{}
	for i, r := range slices.Concat(resources, others) {
		name := "(null)"
		if r.Name != nil {
			name = *r.Name
		}
		if r.Lookup != "resolved" && r.Lookup != "none" {
			c.note(of+" needs", name, r.Lookup)
		}
		if i < len(resources) {
			if _, twice := amounts[name]; twice {
				c.note(of+" needs", name, duplicate)
			}
			amounts[name] += r.Amount
		}
	}
	return amounts
}
