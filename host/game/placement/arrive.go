package placement

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
	"vtlua/host/game/reading"
	"vtlua/host/game/wire"
)

// ArrivalCapabilities are what Arrive needs of the client's ValheimCLI.
var ArrivalCapabilities = []string{"valheim.session/teleport-signals", supportWaitCommand, supportCommand}

const (
	sliceTime  = 5 * time.Second
	dropHeight = 0.5 // m above the ground, so that the player settles onto it
)

// Options are the choices of one arrival.
type Options struct {
	Timeout   time.Duration // covers the intro and every wait
	SkipIntro bool
	// LoadedGround judges the landing on the ground that the client finds
	// there. By default that is so for a point without a height.
	LoadedGround *bool
}

// Defaults are the options of an ordinary arrival.
func Defaults() Options { return Options{Timeout: 120 * time.Second, SkipIntro: true} }

// Arrival proves that the player stands at Target. Support and Timing marshal
// as the evidence files "arrival" and "teleport-trace".
type Arrival struct {
	Support Support
	Trace   string // the game's own line
	Timing  Timing
	Target  Point
}

// Arrive teleports the player once, and returns when the client shows it
// standing on the point. The server does it; with nil, with the hosting client
// itself, or where the server cannot tell the player from another, the client does.
func (p *Player) Arrive(ctx context.Context, server *console.Actor, point Point, opts Options) (*Arrival, error) {
	if err := errors.Join(reading.Client(p.actor, "arrive"), checkTimeout(opts.Timeout)); err != nil {
		return nil, err
	}
	if server == p.actor {
		server = nil
	}
	if server != nil && p.actor.World() != "" && server.World() != p.actor.World() {
		return nil, fault.New(fault.Refused, "via: that %s is not in the client's world, and would teleport somebody else", server.Name())
	}
	loaded := point.Height == nil
	if opts.LoadedGround != nil {
		loaded = *opts.LoadedGround
	}
	j := &journey{Player: p, server: server, limit: opts.Timeout, deadline: time.Now().Add(opts.Timeout), loaded: loaded}
	j.Target = point
	for _, step := range []func(context.Context) error{
		func(ctx context.Context) error { return j.prepare(ctx, opts.SkipIntro) },
		j.teleport, j.awaitEnd, j.awaitSupport,
	} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return &j.Arrival, nil
}

// journey is one arrival under way. Its deadline is checked between commands and limits
// each wait. It is not a context's deadline, because cancelling a command would lose the
// reason for which a wait failed, or leave the teleport's outcome unknown.
type journey struct {
	*Player
	Arrival
	server   *console.Actor
	limit    time.Duration
	deadline time.Time
	loaded   bool
	trace    int
}

// prepare ends when the game would take a teleport. It drops one silently
// during the intro, and within 2 s of a spawn or of another teleport.
func (j *journey) prepare(ctx context.Context, skipIntro bool) error {
	needs := ArrivalCapabilities
	if j.loaded || j.Target.Height == nil {
		needs = append(slices.Clone(needs), terrainCommand)
	}
	if err := j.actor.Require(ctx, needs...); err != nil {
		return err
	}
	grounded := "True"
	if skipIntro {
		grounded = "False"
		if _, err := j.SkipIntro(ctx, min(j.limit, IntroTime)); err != nil {
			return err
		}
	}
	if s, err := ReadSupport(ctx, j.actor); err != nil && !fault.Is(err, fault.Incomplete) {
		return err
	} else if s.Flying {
		return errFlying()
	}
	if j.Target.Height == nil {
		games := []*console.Actor{j.actor}
		if j.server != nil {
			games = append(games, j.server)
		}
		height, err := BuiltHeight(ctx, j.Target, games...)
		if err != nil {
			return err
		}
		j.Target = j.Target.At(height)
	}
	return j.sliced(readyWait, func(seconds float32, limit console.Timeout) error {
		_, err := j.actor.Line(ctx, "OK: TELEPORTABLE ", "cli_wait_teleportable", seconds, 0, grounded, limit)
		return err
	})
}

func (j *journey) teleport(ctx context.Context) error {
	line, err := j.actor.Line(ctx, "OK: TELEPORT_TRACE_ARM ", "cli_teleport_trace_arm")
	if err != nil {
		return err
	}
	if j.trace, err = strconv.Atoi(wire.ParseFields(line)["id"]); err != nil || j.trace < 1 {
		return reading.Garbled("the armed trace has no id: %.200q", line)
	}
	by, command, done := j.actor, "cli_teleport", "OK: Teleported to "
	args := []any{float32(j.Target.X), float32(*j.Target.Height + dropHeight), float32(j.Target.Z)}
	if j.server != nil {
		// New players all stand on one spot. Either way it is the client's own Player.TeleportTo that runs.
		switch peer, err := j.Peer(ctx, j.server, "via"); {
		case err == nil:
			by, command, done = j.server, "cli_teleport_peer", "OK: asked peer "+strconv.Itoa(peer)+" to teleport"
			args = append([]any{peer}, args...)
		case !errors.Is(err, errNotToldApart) || !j.actor.MayCheat():
			return err
		}
	}
	if !time.Now().Before(j.deadline) {
		return j.late("no time was left for the teleport, which was not sent")
	}
	_, err = by.Line(ctx, done, command, args...)
	return err
}

func (j *journey) awaitEnd(ctx context.Context) error {
	err := j.sliced(traceWait, func(seconds float32, limit console.Timeout) (err error) {
		j.Trace, err = j.actor.Line(ctx, tracePrefix, "cli_teleport_trace_wait", j.trace, seconds, limit)
		return err
	})
	if err != nil {
		return err
	}
	if j.Timing, err = parseTrace(j.Trace, j.trace); err != nil || j.Timing.FloorAtDone {
		return err
	}
	return fault.New(fault.Support, "the teleport to %v ended without a ready floor: %s", j.Target, j.Trace).
		WithFix("check the point's height, or leave it out").WithData("readings", []Support{})
}

func (j *journey) awaitSupport(ctx context.Context) error {
	if j.loaded {
		height, err := Ground(ctx, j.actor, j.Target)
		if err != nil {
			return err
		}
		j.Target = j.Target.At(height)
	}
	err := j.sliced(supportWait, func(seconds float32, limit console.Timeout) error {
		data, err := j.actor.Observe(ctx, supportWaitCommand, float32(j.Target.X), float32(*j.Target.Height), float32(j.Target.Z), seconds, limit)
		if err == nil {
			j.Support, err = decodeSupport(data)
		}
		return err
	})
	switch {
	case err == nil:
		return judge(j.Target, j.Support)
	case console.Code(err) == "invalid_player_state": // flying, dead or attached: a reading tells which
		s, readErr := ReadSupport(ctx, j.actor)
		if fault.Fatal(readErr) {
			return readErr
		} else if readErr == nil && s.problem(j.Target) != "" {
			return judge(j.Target, s)
		}
	case fault.Is(err, fault.Timeout) && *j.Target.Height < seaLevel:
		return fault.From(err).WithFix("the ground there, at %.1f, lies under the sea, and a swimmer is not supported: use placement.find_site", *j.Target.Height)
	case fault.Is(err, fault.Timeout) && !j.loaded:
		return fault.From(err).WithFix("the ground was expected at the height %v; unless the test is about terrain, leave the height out", float32(*j.Target.Height))
	}
	return err
}

// wait is one of the game's read-only waits.
type wait struct {
	ranOut   string // its code when its time runs out, which alone earns another slice
	shortest time.Duration
	failure  string
	reason   func(refusal string) string
}

var (
	readyWait = wait{"teleport_ready_timeout", time.Millisecond, "the game would not take a teleport", pending}
	traceWait = wait{"teleport_trace_timeout", time.Millisecond, "the teleport did not finish, and is not sent again",
		func(string) string { return "the area is still loading, or the game dropped the request" }}
	// The game wants 250 ms of support within one call.
	supportWait = wait{"support_timeout", 300 * time.Millisecond, "the player did not come to stand there",
		func(refusal string) string { _, reason, _ := strings.Cut(refusal, " support_timeout: "); return reason }}
)

// sliced repeats a wait until the deadline, in slices short enough that the
// game is never left with a long one when the run is interrupted.
func (j *journey) sliced(w wait, send func(seconds float32, limit console.Timeout) error) error {
	for reason := "no time was left to wait"; ; {
		slice := min(sliceTime, time.Until(j.deadline).Round(time.Millisecond))
		if slice < w.shortest {
			return j.late(w.failure + ": " + reason)
		}
		err := send(float32(slice.Seconds()), console.Timeout(slice+replyTime))
		if !fault.Is(err, fault.Refused) || console.Code(err) != w.ranOut {
			return err
		}
		reason = w.reason(fault.From(err).Message)
	}
}

func (j *journey) late(why string) error {
	return fault.New(fault.Timeout, "no arrival at %v within %v s; %s", j.Target, j.limit.Seconds(), why)
}
