package spec

import (
	"cmp"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"vtlua/host/base/fault"
	"vtlua/host/formats/saves"
)

// Session is games that boot and close together.
type Session struct {
	Name     string   // of a project's session; "" for any other
	Games    []*Game  // the one that holds the world comes first
	World    World    // for a server or a host that names none
	ReadOnly []string // the mods' own queries
	// StageOnly says that nothing will be launched, so Steam and the desktop do not matter.
	StageOnly bool
}

// Of is a session of these games.
func Of(games ...*Game) *Session { return &Session{Games: games} }

// Copy can be changed without changing s.
func (s *Session) Copy() *Session {
	c := *s
	c.Games = nil
	for _, g := range s.Games {
		c.Games = append(c.Games, g.Copy())
	}
	return &c
}

// IdentifyWorld gives a fixture its name and UID, and a seeded world a name that
// the user's own worlds cannot have.
func (s *Session) IdentifyWorld() error {
	w := &s.World
	if w.Fixture.Source == "" {
		if w.Seed != "" && w.Name == "" {
			w.Name = saves.UniqueName("vtlua")
		}
		return nil
	}
	found, err := saves.Discover(string(w.Fixture.Source))
	if err != nil {
		w.Name = saves.UniqueName("vtlua") // so that the other checks can go on
		return err
	}
	if w.Name = found.Name; w.UID != "" {
		return found.CheckUID(w.UID)
	}
	w.UID = found.UID
	return nil
}

// Complete gives a game of the session what follows from the others: its world
// or the way to it, its character and its passwords. Then it validates the game.
// The games before it are complete, and its computer has filled it in.
func (s *Session) Complete(g *Game) error {
	var found fault.Problems
	if g.IsServer() {
		found.Add("", s.completeServer(g))
	} else {
		found.Add("", s.completeClient(g))
	}
	found.Add("", g.Validate())
	first := s.Games[0]
	found.Refuse(g.Admin && (!first.Owned() || !first.HoldsWorld()), "admin", "vtlua writes the admin list only of a server or a host that it starts",
		"leave out admin, and put the client on that server's list yourself")
	found.Refuse(g.Enter && first.HostWorld != nil && !first.Enter, "start", "the "+first.Title()+" hosts and stays at its menu, so there is no world to start in",
		`give this client start = "menu" too`)
	for _, other := range s.Games[:slices.Index(s.Games, g)] {
		found.Refuse(g.Port == other.Port && g.SSHHost() == other.SSHHost() && (g.Host == other.Host || isLocal(g.Host) && isLocal(other.Host)),
			"port", fmt.Sprintf("%d is also the %s's ValheimCLI port", g.Port, other.Title()), "give the "+g.Title()+" a port of its own")
	}
	return found.Err()
}

func (s *Session) completeServer(g *Game) (err error) {
	if !g.Owned() {
		return nil
	}
	defer g.keepStrangersOut()
	if g.FromPlan() {
		return nil
	}
	world := s.World.Name
	if g.SaveFolder.Source == "" {
		g.World = s.World
	} else if g.Argument("-world") == "" {
		found, missing := saves.Find(string(g.SaveFolder.Source), "")
		if err = fault.At("world", missing); err == nil {
			world = found.Name
		}
	}
	for _, usual := range [][]string{{"-batchmode"}, {"-nographics"}, {"-name", "vtlua"}, {"-port", strconv.Itoa(g.Environment.GamePort)},
		{"-world", world}, {"-savedir", "{world}"}} {
		g.addArgument(usual...)
	}
	if named := g.Argument("-world"); g.World.Seed != "" {
		g.World.Name = named
	} else if named != world && g.World.Name != "" {
		return fault.At("arguments", fault.New(fault.Invalid, "-world names %s, and the fixture holds %s", named, world).WithFix("leave out -world"))
	}
	return err
}

// joinPasswordVariable carries a password that vtlua knows to its own client.
const joinPasswordVariable = "VTLUA_JOIN_PASSWORD"

func (s *Session) completeClient(g *Game) (err error) {
	if g.NewCharacter = g.Owned() && g.Character == ""; g.NewCharacter {
		g.Character = saves.UniqueName("vtlua")
	}
	switch first := s.Games[0]; {
	case first.IsServer():
		err = g.aimAt(first)
	case g.HostWorld != nil || g.Joins():
	case g != first:
		g.follow(first)
	case s.World.Name != "":
		g.HostWorld = NewHostWorld()
	}
	switch h := g.HostWorld; {
	case h == nil:
	case h.Create != nil:
		g.World = World{Name: h.Create.Name, Seed: h.Create.Seed}
	case h.World.Source != "":
		g.World = World{Fixture: h.World, UID: h.WorldUID}
	default:
		g.World = s.World
	}
	g.keepStrangersOut()
	return err
}

// follow sends a client to the world that its session's first client hosts or joins.
func (g *Game) follow(first *Game) {
	if h := first.HostWorld; h != nil {
		g.JoinsHost, g.Crossplay = !h.Crossplay, h.Crossplay
		return
	}
	g.Join, g.JoinsHost, g.Crossplay = first.Join, first.JoinsHost, first.Crossplay
	g.PasswordVariable = cmp.Or(g.PasswordVariable, first.PasswordVariable)
}

// aimAt points a client that names no way into a world at its session's server.
func (g *Game) aimAt(server *Game) error {
	if !server.Owned() || g.HostWorld != nil || g.JoinsHost {
		return nil
	}
	if g.Crossplay = g.Crossplay || server.Crossplay && g.Join == ""; g.Crossplay {
		return nil
	}
	address, err := g.addressOf(server)
	if g.Join != "" {
		err = nil
	}
	g.Join = cmp.Or(g.Join, net.JoinHostPort(address, strconv.Itoa(server.GamePort())))
	if password := server.Argument("-password"); g.Owned() && g.PasswordVariable == "" && password != "" {
		g.PasswordVariable, g.JoinPassword = joinPasswordVariable, password
	}
	return err
}

// addressOf is where the client's machine finds the server's.
func (g *Game) addressOf(server *Game) (address string, _ error) {
	switch {
	case g.SSHHost() == server.SSHHost():
		return Loopback, nil
	case server.Remote != nil:
		address = server.Remote.Host.Address
	default:
		address = g.Remote.Back
	}
	if strings.Contains(address, ":") {
		return Loopback, fault.New(fault.Refused, "ssh knows the server's machine as %s, and vtlua joins only by IPv4", address).
			WithFix(`give that machine's host an "address" in environments.json, or add "AddressFamily=inet" to sshOptions`)
	}
	return cmp.Or(address, Loopback), nil // without one the dial has failed, and said so
}
