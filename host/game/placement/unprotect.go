package placement

import (
	"context"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/game/reading"
	"vtlua/host/game/wire"
)

// respawnTime covers the game's 10 s of death, and the loading of the spawn.
const respawnTime = 120 * time.Second

// Unprotect ends god, ghost and debug mode until Reprotect, and requires the game to read that back.
func (p *Player) Unprotect(ctx context.Context) error {
	if err := reading.Client(p.actor, "unprotect"); err != nil {
		return err
	}
	line, err := p.actor.Line(ctx, "OK: playerSafety ", "cli_set_player_safety", false)
	if err != nil {
		return err
	}
	p.protected, p.owed = false, p.owed || p.protected
	if modes := wire.ParseFields(line); modes["god"] != "False" || modes["ghost"] != "False" {
		return fault.New(fault.Refused, "the player is still protected: %s", line)
	}
	return nil
}

// Reprotect gives back the protection that Unprotect took. If the player has died since, it waits for the next.
func (p *Player) Reprotect(ctx context.Context) error {
	for deadline := time.Now().Add(respawnTime); p.owed; {
		s, err := ReadSupport(ctx, p.actor)
		switch {
		case err == nil && !s.Dead:
			return p.Protect(ctx, p.targetable)
		case err != nil && !fault.Is(err, fault.Incomplete):
			return err
		case p.actor.World() == "":
			p.Forget()
		case time.Now().After(deadline):
			return fault.New(fault.Timeout, "the player has died, and did not respawn within %v s", respawnTime.Seconds())
		}
		if err := p.actor.Pause(ctx, 100*time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}

// WhileUnprotected runs f, and afterwards leaves the player as protected as it was.
func (p *Player) WhileUnprotected(ctx context.Context, f func() error) error {
	protected := p.protected
	err := p.Unprotect(ctx)
	if err == nil {
		err = f()
	}
	if !protected || fault.Fatal(err) {
		return err
	}
	return fault.Join(err, p.Reprotect(ctx))
}
