// Package placement puts a client's player where a check needs it, and proves
// that it stands there. Only the client's own readings count as an arrival, and
// no mutation is ever repeated.
package placement

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
	"vtlua/host/game/reading"
	"vtlua/host/game/wire"
)

// IntroTime is how long SkipIntro usually may take, and the most that an
// arrival gives it.
const IntroTime = 60 * time.Second

const (
	maxTimeout = 600 * time.Second
	// replyTime is what a request gets on top of its wait in the game.
	replyTime = 10 * time.Second
)

// Player is a client's local player.
type Player struct {
	actor                 *console.Actor
	protected, targetable bool
	owed                  bool // Unprotect has taken its protection
	replaced              bool // by a skipped intro, since it was last protected
}

// NewPlayer is the player of a client, which need not be in a world yet.
func NewPlayer(a *console.Actor) *Player { return &Player{actor: a} }

// Forget drops what was known of the player, once the client has left its world.
func (p *Player) Forget() { *p = Player{actor: p.actor} }

// Protect turns on god, debug and, unless targetable, ghost mode, and requires
// the game to read them back.
func (p *Player) Protect(ctx context.Context, targetable bool) error {
	if err := reading.Client(p.actor, "protect"); err != nil {
		return err
	}
	args := []any{true}
	if targetable {
		args = append(args, "targetable")
	}
	line, err := p.actor.Line(ctx, "OK: playerSafety ", "cli_set_player_safety", args...)
	if console.Code(err) == "command_not_allowed" {
		return fault.From(err).WithFix("a host needs devcommands (client:ensure_access()), and a joined client AllowOnServerClients = true in valheimCLI.valheimCLI.cfg")
	} else if err != nil {
		return err
	}
	if err := checkModes(line, targetable); err != nil {
		return err
	}
	p.protected, p.targetable, p.replaced, p.owed = true, targetable, false, false
	return nil
}

func checkModes(line string, targetable bool) error {
	modes, want := wire.ParseFields(line), "ghost=True"
	if targetable {
		want = "ghost=False targetable=True"
	}
	if modes["ghostReplicated"] == "" {
		return fault.New(fault.Refused, "ValheimCLI does not report ghostReplicated, so creatures that another process simulates may still hunt the player").
			WithFix(wire.PluginFix)
	}
	for mode := range strings.FieldsSeq("enabled=True god=True debugMode=True ghostReplicated=True " + want) {
		if name, value, _ := strings.Cut(mode, "="); modes[name] != value {
			return fault.New(fault.Refused, "the player is not protected: the game did not read back %s: %s", mode, line)
		}
	}
	return nil
}

// SkipIntro ends a new character's ride with the Valkyrie, waits for the player
// to respawn, and reports whether there was one. The respawned player is a new
// object, so it is protected again if the old one was.
func (p *Player) SkipIntro(ctx context.Context, limit time.Duration) (bool, error) {
	if err := errors.Join(reading.Client(p.actor, "skip_intro"), checkTimeout(limit)); err != nil {
		return false, err
	}
	whole := max(limit.Truncate(time.Second), time.Second)
	reply, err := p.actor.Try(ctx, "cli_skip_intro", int(whole.Seconds()), console.Timeout(whole+replyTime))
	if err != nil {
		return false, err
	}
	if line, late := reply.Line("ERROR: code=skip_intro_timeout "); late {
		p.replaced = p.replaced || wire.ParseFields(line).True("skipped")
		return false, fault.New(fault.Timeout, "the intro did not end within %v s: %s", whole.Seconds(), pending(line))
	}
	if err := reply.Refusal(); err != nil {
		return false, err
	}
	line, _ := reply.Line("OK: skipped=")
	skipped, err := strconv.ParseBool(wire.ParseFields(line)["skipped"])
	if err != nil {
		return false, reading.Garbled("cli_skip_intro does not say whether it skipped: %.300q", reply.Text())
	}
	if p.replaced = p.replaced || skipped; p.replaced && p.protected {
		return skipped, p.Protect(ctx, p.targetable)
	}
	return skipped, nil
}

// SetFly sets debug flight, and requires the game to read it back.
func (p *Player) SetFly(ctx context.Context, on bool) error {
	if err := reading.Client(p.actor, "set_fly"); err != nil {
		return err
	}
	word, want := "off", "False"
	if on {
		word, want = "on", "True"
	}
	line, err := p.actor.Line(ctx, "OK: fly=", "cli_fly", word)
	if err == nil && wire.ParseFields(line)["fly"] != want {
		return fault.New(fault.Refused, "the game did not turn flying %s: %s", word, line)
	}
	return err
}

func checkTimeout(limit time.Duration) error {
	if limit <= 0 || limit > maxTimeout {
		return fault.New(fault.Invalid, "timeout: must be more than 0 and at most %v seconds, not %v", maxTimeout.Seconds(), limit.Seconds())
	}
	return nil
}

// pending is what a wait in the game was still waiting for when it gave up.
func pending(line string) string {
	_, reason, _ := strings.Cut(line, " pending=")
	reason, _, _ = strings.Cut(reason, " skipped=")
	reason, _, _ = strings.Cut(reason, " ms=")
	return reason
}
