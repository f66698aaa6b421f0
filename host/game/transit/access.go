package transit

import (
	"context"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
)

// EnsureAccess turns devcommands on, and acknowledges cheats on a dedicated
// server, or on a client in a world that may cheat. The game's commands toggle, so each is
// sent only when a reading calls for it, and only the next reading counts.
func EnsureAccess(ctx context.Context, a *console.Actor) error { return ensureAccess(ctx, a, false) }

func ensureAccess(ctx context.Context, a *console.Actor, protects bool) error {
	access, err := a.Access(ctx)
	switch {
	case err != nil:
		return err
	case access.Dedicated != a.Dedicated():
		return wrongRole(a, access)
	case protects && access.JoinedClient && !access.AllowOnServerClients:
		return fault.New(fault.Refused, "the client's ValheimCLI runs no test command on a server, so the player cannot be protected").
			WithFix("set [Server] AllowOnServerClients = true in the client's valheimCLI.valheimCLI.cfg")
	}
	if protects && !access.LocalPlayer { // it may have been kicked since its world became ready
		if err := a.Check(ctx); err != nil {
			return err
		}
	}
	turnOn := func(what, command string, on func() bool) error {
		if on() {
			return nil
		}
		reply, err := a.Try(ctx, command, console.Own)
		if err == nil {
			access, err = a.Access(ctx)
		}
		if err == nil && !on() {
			err = fault.New(fault.Refused, "%s did not leave %s on the %s; it answered: %s", command, what, a.Name(), reply.Text())
		}
		return err
	}
	if err := turnOn("devcommands on", "devcommands", func() bool { return access.Devcommands }); err != nil {
		return err
	}
	acknowledged := func() bool { return access.CheatsAcknowledged }
	switch {
	case access.Dedicated:
		return turnOn("cheats acknowledged", "confirmcheats", acknowledged)
	case access.LocalPlayer && a.MayCheat():
		return turnOn("cheats acknowledged", "cli_acknowledge_local_cheats", acknowledged)
	}
	return nil
}

// RequireRole refuses a client where a dedicated server was named, and the reverse.
func RequireRole(ctx context.Context, a *console.Actor) error {
	access, err := a.Access(ctx)
	if err == nil && access.Dedicated != a.Dedicated() {
		return wrongRole(a, access)
	}
	return err
}

func wrongRole(a *console.Actor, access console.Access) error {
	is := "a game client"
	if access.Dedicated {
		is = "a dedicated server"
	}
	return fault.New(fault.Refused, "the game on the %s's port is %s", a.Name(), is).WithFix("check the plan's port")
}
