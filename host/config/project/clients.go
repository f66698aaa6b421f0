package project

import (
	"fmt"
	"slices"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
)

// mostPlayers is the game's own limit.
const mostPlayers = 10

// clientList adds the entries of `clients` to their session.
type clientList struct{ session *Session }

func (list *clientList) Decode(value any) error {
	var entries []any
	if err := decode.Into(value, &entries); err != nil {
		return fault.From(err).WithFix(`write clients = { { name = "alice" }, { name = "bob" } }`)
	}
	var found fault.Problems
	found.Refuse(len(entries) == 0, "", "is empty", "add a client, as {}, or leave out clients")
	if len(entries) > mostPlayers {
		return fault.New(fault.Invalid, "has %d clients, and a world takes %d players", len(entries), mostPlayers)
	}
	for i, entry := range entries {
		g, index := NewClient(), fmt.Sprintf("[%d]", i+1)
		if g.place = "clients" + index; i > 0 {
			g.Name = fmt.Sprint("client", i+1)
		}
		for _, problem := range fault.Split(decode.Into(entry, g)) {
			placed := *fault.From(problem)
			placed.Where = strings.TrimSuffix(index+"."+placed.Where, ".")
			found = append(found, &placed)
		}
		list.session.Games = append(list.session.Games, g)
	}
	return found.Err()
}

// Clients are the session's games that have a player.
func (s Session) Clients() []*Game {
	return slices.DeleteFunc(slices.Clone(s.Games), func(g *Game) bool { return g.IsServer() })
}

func (s Session) validateClients(field string) (found fault.Problems) {
	clients := s.Clients()
	if len(clients) > 1 && slices.ContainsFunc(clients, func(g *Game) bool { return g.place == "" }) {
		found.Refuse(true, field, "has both client and clients", "move the client into the list")
		return found
	}
	for i, g := range clients {
		field := field + "." + g.Field()
		// A name starts the names of the client's files, and Windows ignores their case.
		taken := slices.ContainsFunc(clients[:i], func(other *Game) bool { return strings.EqualFold(other.Name, g.Name) })
		found.Refuse(!spec.IsToken(g.Name) || len(g.Name) > 32, field+".name", "is not a client's name", spec.TokenFix+", 32 at most")
		found.Refuse(taken || strings.EqualFold(g.Name, "server"), field+".name", fmt.Sprintf("%q is another game's name", g.Name), "give each client its own")
		found.Refuse(i > 0 && g.HostWorld != nil && !s.Games[0].IsServer(), field+".host_world", "only the first client hosts", "move this client to the front of the list")
	}
	return found
}
