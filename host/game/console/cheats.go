package console

import (
	"context"

	"vtlua/host/base/fault"
)

// MayCheat reports whether the game has no character of the user's, or the user
// has agreed to have it marked. What the game calls acknowledged cheats is no
// such consent: it also says so of any modded game.
func (a *Actor) MayCheat() bool { return a.opts.Owned || a.opts.Dedicated || a.opts.AllowCheats }

// RequireCheats refuses the named action unless MayCheat.
func (a *Actor) RequireCheats(action string) error {
	if a.MayCheat() {
		return nil
	}
	return fault.New(fault.Refused, "%s is a cheat, which would change the attached client's character or mark it as cheated, for good", action).
		WithFix("run this in an owned session (session.use), whose character is disposable; " +
			"or, if you can spare this character, set allow_cheats = true in the plan or pass --allow-cheats to vtlua repl")
}

// permitCheat guards an attached client. A command that the tables do not know,
// such as a mod's, is a cheat if the game lists it as one: that same flag makes
// the game's console mark the character.
func (a *Actor) permitCheat(ctx context.Context, c command) error {
	if a.opts.Owned || a.opts.Dedicated || c.extension && !c.is(cheat) {
		return nil
	}
	// What a protected player kills drops cheated items. A plan's character is disposable, and join protects it.
	if c.name == "cli_set_player_safety" && a.opts.Character == "" {
		return a.RequireCheats(c.name)
	}
	marks := c.is(cheat | directCheat)
	if traits()[c.name] == 0 && !marks {
		listed, err := a.findCommand(ctx, c.name)
		if err != nil {
			return err
		}
		marks = listed != nil && listed.Cheat
	}
	if !marks {
		return nil
	}
	if err := a.RequireCheats(c.name); err != nil || c.is(directCheat) || a.access != nil && a.access.CheatsAcknowledged {
		return err
	}
	// The game's own refusal is localised, and so might pass for success.
	access, err := a.Access(ctx)
	if err != nil || access.CheatsAcknowledged {
		return err
	}
	return fault.New(fault.Refused, "%s is a cheat, and cheats are not yet acknowledged on the %s", c.name, a.opts.Name).
		WithFix("call :ensure_access() on it, in a world")
}
