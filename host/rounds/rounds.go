// Package rounds repeats one measurement with the world saved and loaded anew
// in between, to show that what a mod did survives. A joined client's server
// gets a new process each time; a hosting client goes through its menu.
package rounds

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/config/plan"
	"vtlua/host/game/placement"
	"vtlua/host/session"
)

// Round is what a measurement gets. In a hosted world Server is the client.
type Round struct {
	Name           string
	Client, Server *session.Member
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
		if !plan.IsToken(name) {
			problems = append(problems, fault.At(at, fault.New(fault.Invalid, "%q cannot name a round and its evidence files", name).
				WithFix("use letters, digits, _ and -, starting with a letter or digit")))
		} else if seen[strings.ToLower(name)] {
			problems = append(problems, fault.At(at, fault.New(fault.Invalid, "%q names two rounds, ignoring case", name).WithFix("name each round once")))
		}
		seen[strings.ToLower(name)] = true
	}
	return errors.Join(problems...)
}

// Party is a game that is open already, or one that the rounds open and close.
type Party struct {
	Open *session.Member
	Side *session.Side
}

func (p Party) side() *session.Side {
	if p.Open != nil {
		return p.Open.Side
	}
	return p.Side
}

// Run opens the parties that are not open, plays the rounds, and closes those
// again. A hosting client needs no server. spec holds all but the two sides.
func Run(ctx context.Context, g *session.Games, spec session.Spec, server, client Party, o Options) error {
	if server.Open != nil && server.Open == client.Open {
		server = Party{}
	}
	if err := errors.Join(o.Check(), checkParties(server.side(), client.side(), o)); err != nil {
		return session.Refusal(fault.At("rounds", err))
	}
	if spec.Server, spec.Client = server.Side, client.Side; spec.Server == nil && spec.Client == nil {
		return Play(ctx, g, server.Open, client.Open, o)
	}
	if spec.Client != nil && o.Arrive != nil { // so that a manifest without them refuses before the launch
		side := *spec.Client
		side.Capabilities, spec.Client = placement.ArrivalCapabilities, &side
	}
	s, err := g.Open(ctx, spec)
	if err != nil {
		return err
	}
	if s.Server != nil {
		server.Open = s.Server
	}
	if s.Client != nil {
		client.Open = s.Client
	}
	return errors.Join(Play(ctx, g, server.Open, client.Open, o), s.Close())
}

func checkParties(server, client *session.Side, o Options) error {
	refuse := func(field, why, fix string) error {
		return fault.At(field, fault.New(fault.Invalid, "%s", why).WithFix("%s", fix))
	}
	switch {
	case client == nil || client.Client == nil:
		return refuse("client", "must be a client or a client's plan", "pass the server as server")
	case client.Client.HostWorld != nil && server != nil:
		return refuse("server", "a hosting client joins no server", "leave out server, or the client's host_world")
	case client.Client.HostWorld != nil:
	case server == nil:
		return refuse("server", "is missing, and the client hosts no world", "pass a server, or set host_world in the client's plan")
	case server.Client != nil && server.Client.HostWorld == nil:
		return refuse("server", "is a client that hosts no world", "pass a dedicated server or a hosting client")
	case server.Server != nil && !server.Server.Owned() && len(o.names()) > 1:
		return refuse("server", "is attached, and vtlua never restarts a game that it did not start", `use an owned server, or one round: names = { "first" }`)
	}
	return nil
}
