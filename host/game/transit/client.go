package transit

import (
	"cmp"
	"context"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/game/console"
	"vtlua/host/game/placement"
	"vtlua/host/game/wire"
)

// Client is a game client with the plan that says how it enters worlds.
type Client struct {
	Actor  *console.Actor
	Player *placement.Player
	Plan   *spec.Game
}

// transitionTime is the plugin's fixed 120 s for a join or a logout, and time
// for its reply.
const transitionTime = 130

// CreateCharacter has the game make the plan's character, as a local file.
func (c Client) CreateCharacter(ctx context.Context) error {
	var line string
	// The plugin makes it from the figure at the menu's campfire, which comes a little after the
	// menu, and refuses before it writes anything. The deadline must not cut an attempt short.
	deadline := time.Now().Add(spec.Seconds(c.Plan.JoinSeconds))
	err := c.Actor.Poll(ctx, pollInterval, func(ctx context.Context) error {
		reply, err := c.Actor.Exec(ctx, "cli_create_character", c.Plan.Character, "--local", console.Own)
		switch {
		case err == nil:
			line, err = reply.OwnLine("OK: Created and selected character ")
			return err
		case reply == nil || !fault.Is(err, fault.Refused) || !reply.Unavailable:
			return err
		case time.Now().Before(deadline):
			return fault.New(fault.Incomplete, "%s", fault.From(err).Message)
		}
		return fault.From(err).WithFix("an older ValheimCLI copies the character that the menu shows: update it, or create one in the game first")
	})
	if err == nil && !strings.Contains(line, "' (Local)") {
		return fault.New(fault.Refused, "the game did not create a local character: %s", line)
	}
	return err
}

// fromMenu readies an idle menu for entering the world.
func (c Client) fromMenu(ctx context.Context, uid string) error {
	state, err := read(ctx, c.Actor)
	if err != nil {
		return err
	}
	if !state.atMenu() {
		return fault.New(fault.Refused, "the client is not at its menu: its phase is %s", state.Phase).WithFix("call client:leave() first")
	}
	c.Player.Forget()
	c.Actor.Toward(uid)
	return EnsureAccess(ctx, c.Actor)
}

// Host starts the world that the run has placed, and waits until it is ready.
func (c Client) Host(ctx context.Context, name, uid string, protect bool, progress Progress) error {
	if err := c.fromMenu(ctx, uid); err != nil {
		return err
	}
	crossplay, shown, backend := c.Plan.HostWorld.Crossplay, "False", "Steamworks"
	if crossplay {
		shown, backend = "True", "PlayFab"
	}
	// The reply has the name inside the world's file, which need not be the file's. The UID tells the world.
	line, err := c.Actor.Line(ctx, "OK: Starting hosted world ", "cli_start_host_world", name, "--public", false, "--crossplay", crossplay)
	if err != nil {
		return err
	}
	if f := wire.ParseFields(line[strings.LastIndex(line, "; open=")+1:]); !f.True("open") || f["public"] != "False" ||
		f["crossplay"] != shown || f["backend"] != backend || !f.True("passwordSet") {
		return fault.New(fault.Refused, "the client hosts otherwise than it was asked to: %s", line)
	}
	if err := c.awaitHosted(ctx, uid, progress); err != nil {
		return err
	}
	return c.settle(ctx, uid, protect, true)
}

// awaitHosted waits until the world is generated. Only a command on the game thread
// shows a load error or a wrong world, and generation can block that thread for minutes.
// So that command runs beside the wait, and only the wait's deadlines apply.
func (c Client) awaitHosted(ctx context.Context, uid string, progress Progress) error {
	ctx, cancel := context.WithCancelCause(console.Patient(ctx))
	defer cancel(nil)
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(1)
	inspect := func() error {
		state, err := read(ctx, c.Actor)
		if err == nil {
			return state.failure(c.Actor, uid)
		} else if fault.Is(err, fault.Timeout, fault.Incomplete) {
			return nil
		}
		return err
	}
	err := awaitGenerated(ctx, c.Actor, spec.Seconds(c.Plan.JoinSeconds), progress, func(context.Context) error {
		reads.TryGo(inspect)
		return nil
	})
	if err != nil {
		cancel(err)
	}
	return cmp.Or(reads.Wait(), err)
}

// WaitForWorld waits until a client that someone sends into the world is ready
// there, and pins that world.
func (c Client) WaitForWorld(ctx context.Context, uid string, protect bool) error {
	if err := spec.CheckUID(uid); err != nil {
		return err
	}
	c.Actor.Await(uid)
	return c.settle(ctx, uid, protect, protect)
}

// settle waits for the world, and with spawned for the player too: a host is
// ready before its player exists.
func (c Client) settle(ctx context.Context, uid string, protect, spawned bool) error {
	err := c.await(ctx, "the client's world did not become ready", uid, func(state reading) (bool, error) {
		return state.WorldReady && (state.LocalPlayer || !spawned), nil
	})
	if err != nil {
		return err
	}
	return c.prepare(ctx, uid, protect)
}

// prepare pins the world that the client has just been seen in, and readies its player.
// It waits for nothing, so a client that has been thrown out since fails at once.
func (c Client) prepare(ctx context.Context, uid string, protect bool) error {
	err := c.pin(ctx, uid)
	if err == nil && (protect || c.Actor.MayCheat()) {
		err = ensureAccess(ctx, c.Actor, protect)
	}
	if err == nil && protect {
		err = c.Player.Protect(ctx, c.Plan.Targetable)
	}
	return err
}

// pin proves the pins after a transition, whose new scene may block the game thread.
func (c Client) pin(ctx context.Context, uid string) error {
	ctx, cancel := console.Within(console.Patient(ctx), spec.Seconds(c.Plan.JoinSeconds), "the client did not confirm its pins")
	defer cancel()
	return c.Actor.PinWorld(ctx, uid)
}

// await polls the session's state, within the plan's time for a join.
func (c Client) await(ctx context.Context, failure, uid string, done func(reading) (bool, error)) error {
	ctx, cancel := console.Within(console.Patient(ctx), spec.Seconds(c.Plan.JoinSeconds), "%s", failure)
	defer cancel()
	return c.Actor.Poll(ctx, pollInterval, func(ctx context.Context) error {
		state, err := read(ctx, c.Actor)
		if err == nil {
			err = state.failure(c.Actor, uid)
		}
		if err != nil {
			return err
		}
		if ok, err := done(state); ok || err != nil {
			return err
		}
		return state.pending()
	})
}

// Leave logs out, with a save, and pins the menu.
func (c Client) Leave(ctx context.Context) error {
	if c.Actor.World() == "" {
		return fault.New(fault.Refused, "the client is at its menu, and has no world to leave")
	}
	if err := EnsureAccess(ctx, c.Actor); err != nil {
		return err
	}
	if err := c.transition(ctx, leaveCapability, "session-leave", transitionTime); err != nil {
		return err
	}
	c.Player.Forget()
	return c.pin(ctx, "")
}

func (c Client) transition(ctx context.Context, capability, source string, limit int, args ...any) error {
	data, err := c.Actor.Invoke(ctx, capability, append(args, console.Timeout(spec.Seconds(limit)))...)
	if fault.Is(err, fault.UnknownOutcome) { // the command is vtlua's own, so the script cannot give it a timeout
		return fault.From(err).WithFix("the %s's logs say how far it got", c.Actor.Name())
	} else if err != nil {
		return err
	}
	var result struct{ Complete bool }
	if err := console.Decode(data, source, &result); err != nil || result.Complete {
		return err
	}
	return fault.New(fault.Failed, "%s did not report that it completed: %s", capability, data)
}
