// Package rounds repeats one measurement with the world saved and loaded anew
// in between, to show that what a mod did survives. A joined client's server
// gets a new process each time; a hosting client goes through its menu.
package rounds

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/config/project"
	"vtlua/host/config/spec"
	"vtlua/host/game/placement"
	"vtlua/host/session"
)

// Round is what a measurement gets. In a hosted world Server is the client.
type Round struct {
	Name           string
	Client, Server *session.Game
}

// Options describe the rounds.
type Options struct {
	Names       []string         // nil: first and after-restart
	Arrive      *placement.Point // where the player stands for each measurement
	Unprotected bool
	// Measure is the Scenario step "<round>: measure"; steps of its own nest in that.
	Measure func(context.Context, Round) error
}

func (o Options) names() []string {
	if o.Names == nil {
		return []string{"first", "after-restart"}
	}
	return o.Names
}

// Check finds the problems that show without a game.
func (o Options) Check() error {
	var problems []error
	if len(o.names()) == 0 {
		problems = append(problems, fault.At("names", fault.New(fault.Invalid, "is empty, so nothing would be measured").WithFix("leave it out for first and after-restart")))
	}
	seen := map[string]bool{}
	for i, name := range o.names() {
		at := fmt.Sprintf("names[%d]", i+1)
		if !spec.IsToken(name) {
			problems = append(problems, fault.At(at, fault.New(fault.Invalid, "%q cannot name a round and its evidence files", name).
				WithFix(spec.TokenFix)))
		} else if seen[strings.ToLower(name)] {
			problems = append(problems, fault.At(at, fault.New(fault.Invalid, "%q names two rounds, ignoring case", name).WithFix("name each round once")))
		}
		seen[strings.ToLower(name)] = true
	}
	return errors.Join(problems...)
}

// Party is a game that is open already, or one that the rounds open and close.
type Party struct {
	Open *session.Game
	Plan *spec.Game
}

func (p Party) described() *spec.Game {
	if p.Open != nil {
		return p.Open.Spec
	}
	return p.Plan
}

// Run opens the parties that are not open, plays the rounds, and closes those
// again. A hosting client needs no server. p may be nil.
func Run(ctx context.Context, games *session.Games, p *project.Project, server, client Party, o Options) error {
	if server.Open != nil && server.Open == client.Open {
		server = Party{}
	}
	if err := errors.Join(o.Check(), checkParties(server.described(), client.described(), o)); err != nil {
		return session.Refusal(fault.At("rounds", err))
	}
	toOpen := slices.DeleteFunc([]*Party{&server, &client}, func(party *Party) bool { return party.Plan == nil })
	if len(toOpen) == 0 {
		return Play(ctx, games, server.Open, client.Open, o)
	}
	described := spec.Of()
	for _, party := range toOpen {
		g := party.Plan.Copy()
		if party == &client && o.Arrive != nil { // so that a manifest without them refuses before the launch
			g.Need(placement.ArrivalCapabilities...)
		}
		described.Games = append(described.Games, g)
	}
	s, err := games.Open(ctx, p.Adopt(described))
	if err != nil {
		return err
	}
	for i, party := range toOpen {
		party.Open = s.Games[i]
	}
	return errors.Join(Play(ctx, games, server.Open, client.Open, o), s.Close(ctx))
}

func checkParties(server, client *spec.Game, o Options) error {
	var found fault.Problems
	switch {
	case client == nil || client.IsServer():
		found.Refuse(true, "client", "must be a client or a client's plan", "pass the server as server")
	case client.HostWorld != nil:
		found.Refuse(server != nil, "server", "a hosting client joins no server", "leave out server, or the client's host_world")
	case server == nil:
		found.Refuse(true, "server", "is missing, and the client hosts no world", "pass a server, or set host_world in the client's plan")
	default:
		found.Refuse(!server.HoldsWorld(), "server", "is a client that hosts no world", "pass a dedicated server or a hosting client")
		found.Refuse(server.IsServer() && !server.Owned() && len(o.names()) > 1, "server", "is attached, and vtlua never restarts a game that it did not start",
			`use an owned server, or one round: names = { "first" }`)
	}
	return found.Err()
}
