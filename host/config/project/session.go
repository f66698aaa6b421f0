package project

import (
	"cmp"
	"slices"
	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
)

// Session is one entry of `sessions`.
type Session struct {
	Games []*Game // a server first

	added any // the value that a script gave for it; nil for one of the file's
}

// DefaultSessions are those of a project that names none: one client that hosts.
func DefaultSessions() map[string]Session {
	return map[string]Session{DefaultSession: {Games: []*Game{NewClient()}}}
}

// Fields takes a server, clients or both.
func (s *Session) Fields() decode.Fields {
	return decode.Fields{"server": &place{s, NewServer()}, "client": &place{s, NewClient()}, "clients": &clientList{s}}
}

// place adds its game to a session if the author describes it.
type place struct {
	session *Session
	game    *Game
}

func (p *place) Fields() decode.Fields {
	at := len(p.session.Games)
	if p.game.IsServer() {
		at = 0
	}
	p.session.Games = slices.Insert(p.session.Games, at, p.game)
	return p.game.Fields()
}

// Game is a session's client or server: the fields of a plan, and what it loads.
type Game struct {
	*spec.Game
	Own Own

	place string // in `clients`; "" for `client` and `server`
}

// Field is where its session describes the game.
func (g *Game) Field() string { return cmp.Or(g.place, string(g.Role)) }

// Own is what one game loads in place of the project's.
type Own struct {
	Mod              *Mod
	Plugins, Configs *Paths
	Vanilla          bool
}

// NewClient is `client = {}`.
func NewClient() *Game {
	g := &Game{Game: spec.NewClient()}
	g.Mode, g.Enter = spec.Owned, true
	return g
}

// NewServer is `server = {}`.
func NewServer() *Game { return &Game{Game: spec.NewServer()} }

// Fields are a plan's, and those that only a project has.
func (g *Game) Fields() decode.Fields {
	own := decode.Fields{"mod": &g.Own.Mod, "plugins": &g.Own.Plugins, "configs": &g.Own.Configs, "vanilla": &g.Own.Vanilla,
		"environment": &environment{g.Game}, "variables": &g.Variables}
	if !g.IsServer() {
		own["start"], own["name"], own["admin"] = (*startsInWorld)(&g.Enter), &g.Name, &g.Admin
	}
	return g.Game.Fields().With(own)
}

// environment is a name in environments.json or, as in a plan, a table of variables.
type environment struct{ game *spec.Game }

func (e *environment) Decode(value any) error {
	if name, isName := value.(string); isName {
		e.game.EnvironmentName = name
		return nil
	}
	return decode.Into(value, &e.game.Variables)
}

type startsInWorld bool

func (s *startsInWorld) Decode(value any) error {
	if *s = value == "world"; !*s && value != "menu" {
		return fault.New(fault.Invalid, `must be "world" or "menu"`).WithFix("leave it out to start in the world")
	}
	return nil
}

// clone can be changed without changing g.
func (g *Game) clone() *Game { return &Game{g.Copy(), g.Own, g.place} }

// loadsMod reports whether the game has a mod under test.
func (p *Project) loadsMod(g *Game) bool { return !g.Own.Vanilla && *cmp.Or(g.Own.Mod, p.Mod) != "" }
