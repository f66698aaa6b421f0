package rounds

import (
	"context"
	"fmt"
	"strings"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/game/console"
	"vtlua/host/game/placement"
	"vtlua/host/game/transit"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/host/session"
)

// step is one recorded part of a round.
type step struct {
	name string
	do   func(context.Context) error
}

// play is one run of the rounds.
type play struct {
	Options
	games          *session.Games
	server, client *session.Game // the same in a hosted world
	// entered says that the client was in the world before, as a project's
	// session is. It is left there for the next test.
	entered bool
}

// Play plays the rounds on games that have started, and leaves them open. With
// a nil server the client hosts. The first failure ends the rounds, and is
// recorded as a step.
func Play(ctx context.Context, games *session.Games, server, client *session.Game, o Options) error {
	if run.In(ctx).Round != "" || console.Polling(ctx) {
		return fault.New(fault.Refused, "rounds cannot start inside a round or inside vt.eventually")
	}
	p := play{Options: o, games: games, server: server, client: client, entered: client.InWorld()}
	report, key := run.In(ctx).Report, "clientRounds"
	if server == nil {
		p.server, key = client, "hostRounds"
		report.Provenance("role", "host")
		report.Provenance("hostCrossplay", fmt.Sprint(client.Spec.HostWorld.Crossplay))
	} else {
		report.Provenance("clientJoin", p.way())
	}
	names := o.names()
	report.Provenance(key, strings.Join(names, ","))
	report.Provenance(key+"Completed", "")
	if err := p.do(ctx, p.prelude()); err != nil {
		return err
	}
	for i, name := range names {
		ctx, scope := run.Enter(ctx)
		scope.Round = name
		err := p.do(ctx, p.before(i))
		if err == nil {
			err = session.Test{Name: name + ": measure"}.RunInside(ctx, games, func(ctx context.Context) error { return o.Measure(ctx, Round{name, client, p.server}) })
		}
		if err == nil {
			err = p.do(ctx, p.after(i))
		}
		if err != nil {
			return err
		}
		report.Provenance(key+"Completed", strings.Join(names[:i+1], ","))
	}
	return nil
}

func (p play) do(ctx context.Context, steps []step) error {
	scope := run.In(ctx)
	for _, s := range steps {
		if err := scope.Step(evidence.Setup, s.name, evidence.StepOptions{}, func() error { return scope.Run.RedactError(s.do(ctx)) }); err != nil {
			p.games.NoteFailure(ctx, s.name)
			return err
		}
	}
	return nil
}

func (p play) hosted() bool { return p.server == p.client }

func (p play) way() string {
	switch {
	case p.client.Spec.Crossplay:
		return "crossplay"
	case p.client.Spec.JoinsHost:
		return "host"
	}
	return "address"
}

// withClient does something with the client's present boot.
func (p play) withClient(do func(context.Context, transit.Client) error) func(context.Context) error {
	return func(ctx context.Context) error {
		c, err := p.client.Transit()
		if err != nil {
			return err
		}
		return do(ctx, c)
	}
}

// prelude asks for every command that the rounds need, before the first changes anything.
func (p play) prelude() (steps []step) {
	require := func(what string, names []string) {
		steps = append(steps, step{"the client's ValheimCLI offers the " + what,
			p.withClient(func(ctx context.Context, c transit.Client) error { return c.Actor.Require(ctx, names...) })})
	}
	if p.hosted() {
		require("session commands the rounds use", transit.HostCapabilities)
	}
	if p.Arrive != nil {
		require("arrival waits", placement.ArrivalCapabilities)
	}
	return steps
}

// before lists what leads up to the measurement of round i.
func (p play) before(i int) (steps []step) {
	add := func(name string, do func(context.Context) error) {
		steps = append(steps, step{p.names()[i] + ": " + name, do})
	}
	protected := ", protected"
	if p.Unprotected {
		protected = ""
	}
	switch {
	case i == 0 && p.entered:
	case p.hosted():
		name := "restart the hosted world"
		if i == 0 {
			name = "host the fixture world with the disposable character"
		}
		add(name+protected, p.enter)
		if p.client.Spec.Owned() {
			add("establish test access on the owned host",
				p.withClient(func(ctx context.Context, c transit.Client) error { return transit.EnsureAccess(ctx, c.Actor) }))
		}
	default:
		find := func(ctx context.Context) error {
			_, err := p.client.Target(ctx, session.JoinOptions{Server: p.server})
			return err
		}
		add("the server accepts game connections", p.awaitServer)
		joined := map[string]string{"address": "the owned server", "crossplay": "the owned server's crossplay lobby", "host": "the host"}[p.way()]
		if p.client.Spec.Crossplay {
			add("the server's crossplay lobby is open", find)
		}
		add("join "+joined+" with the disposable character"+protected, p.enter)
	}
	if p.Arrive != nil {
		add("arrive at the measurement point", p.arrive)
	}
	return steps
}

// after lists what follows the measurement of round i.
func (p play) after(i int) []step {
	names := p.names()
	leave := step{names[i] + ": the client leaves to its menu", p.client.Leave}
	if p.hosted() {
		leave.name = names[i] + ": the host leaves to its menu"
	}
	if i == len(names)-1 {
		if p.entered {
			return nil
		}
		return []step{leave}
	}
	next := ""
	if len(names) != 2 {
		next = " before " + names[i+1]
	}
	steps := []step{{"confirmed world save" + next, func(ctx context.Context) error { _, err := p.server.Save(ctx); return err }}, leave}
	switch {
	case p.hosted():
		return steps
	case !p.server.Spec.IsServer():
		return append(steps, step{"restart the hosted world" + next, func(ctx context.Context) error {
			if err := p.server.Leave(ctx); err != nil {
				return err
			}
			return p.server.Enter(ctx, nil, !p.Unprotected)
		}})
	}
	return append(steps, step{"restart only the owned server" + next, p.server.Restart})
}

func (p play) enter(ctx context.Context) error { return p.client.Enter(ctx, p.server, !p.Unprotected) }

func (p play) awaitServer(ctx context.Context) error {
	return p.server.AwaitPlayers(ctx, time.Duration(p.client.Spec.JoinSeconds)*time.Second)
}

func (p play) arrive(ctx context.Context) error {
	options := placement.Defaults()
	options.Timeout = spec.Seconds(p.client.Spec.ArrivalSeconds)
	via := p.server
	if !via.Spec.IsServer() {
		via = p.client // a host's own player is no peer, and a peer's host may have several
	}
	_, err := p.client.Arrive(ctx, via, *p.Arrive, options)
	return err
}
