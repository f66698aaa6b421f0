package transit

import (
	"context"
	"slices"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
	"vtlua/host/game/wire"
)

// Target is the world to join and the one way to it.
type Target struct {
	UID     string
	Address string
	Lobby   string // a crossplay server's PlayFab id
	Host    string // a hosting client's Steam id
	// Password is the world's, if vtlua generated it. A plan's password_variable comes first.
	Password console.Password
}

// refusals are the statuses with which a join can fail, and what to do about them.
var refusals = []struct{ status, fix string }{
	{"ErrorVersion", "run the same game version and mod builds on both sides"},
	{"ErrorDisconnected", "the server's log says why it dropped the client"},
	{"ErrorConnectFailed", "check the address, and that the server has finished starting"},
	{"ErrorPassword", "put the server's password in the variable that password_variable names; for crossplay, leave out the server's -password, and vtlua generates one"},
	{"ErrorAlreadyConnected", "wait until the server has dropped the earlier connection"},
	{"ErrorBanned", "take the account off the server's ban list"},
	{"ErrorFull", "free a slot on the server"},
	{"ErrorPlatformExcluded", "let the server take this platform"},
	{"ErrorCrossplayPrivilege", "allow crossplay for the account"},
	{"ErrorKicked", "the server's log says why it kicked the client"},
}

// checkRefusal refuses a name that is no failed join's status.
func checkRefusal(status string) error {
	var known []string
	for _, r := range refusals {
		known = append(known, r.status)
	}
	if slices.Contains(known, status) {
		return nil
	}
	return fault.New(fault.Invalid, "%q is not the status of a refused join", status).WithFix("%s", fault.Suggest(status, known))
}

// Join joins the target once, and waits until the player is in its world.
func (c Client) Join(ctx context.Context, target Target, protect bool) error {
	status, err := c.attempt(ctx, target)
	if err != nil {
		return err
	}
	if status == "" {
		return c.prepare(ctx, target.UID, protect)
	}
	refusal := fault.New(fault.Refused, "the join was refused with the status %s", status).WithData("status", status)
	for _, r := range refusals {
		if r.status == status {
			return refusal.WithFix("%s", r.fix)
		}
	}
	return refusal
}

// JoinRefused requires that the join fails with this status, and leaves the
// client pinned at its menu.
func (c Client) JoinRefused(ctx context.Context, target Target, expected string) error {
	if err := checkRefusal(expected); err != nil {
		return err
	}
	switch status, err := c.attempt(ctx, target); {
	case err != nil:
		return err
	case status == "":
		if err := c.prepare(ctx, target.UID, false); err != nil {
			return err
		}
		return fault.New(fault.Assertion, "the join succeeded, and should have been refused with %s", expected)
	case status != expected:
		return fault.New(fault.Assertion, "the join was refused with %s, not with %s", status, expected).WithData("status", status)
	}
	return nil
}

// attempt sends the join. It returns "" once the player is in the world, or the
// status of a refusal once the menu is back.
func (c Client) attempt(ctx context.Context, target Target) (status string, err error) {
	if err := c.fromMenu(ctx, target.UID); err != nil {
		return "", err
	}
	var joined bool
	switch {
	case target.Lobby != "":
		joined, err = c.joinUser(ctx, target, "OK: PlayFab user join started ", "cli_connect_playfab_user", target.Lobby)
	case target.Host != "":
		joined, err = c.joinUser(ctx, target, "OK: Steam user join started ", "cli_connect_steam_user", target.Host)
	case target.Password != "" && c.Plan.PasswordVariable == "":
		joined, err = c.joinUser(ctx, target, "OK: Dedicated server join started ", "cli_connect_direct", target.Address)
	default:
		joined, err = c.joinAddress(ctx, target)
	}
	if joined && err == nil {
		// A server that checks its players' mods may throw one out just after admitting it.
		err = c.await(ctx, "the client's world did not become ready", target.UID, func(state reading) (bool, error) {
			joined = state.WorldReady
			return joined || state.atMenu(), nil
		})
	}
	if joined || err != nil {
		return "", err
	}
	// The refusal can come before the menu is back.
	err = c.await(ctx, "the refused client did not return to its menu", target.UID, func(state reading) (bool, error) { return state.atMenu(), nil })
	if err == nil {
		err = c.Actor.PinMenu(ctx)
	}
	if err != nil {
		return "", err
	}
	line, err := c.Actor.Line(ctx, "OK: connectionStatus=", "cli_connection_status")
	if status = wire.ParseFields(line)["connectionStatus"]; err == nil && status == "" {
		err = fault.New(fault.Failed, "the join was refused, and the game names no status: %s", line)
	}
	return status, err
}

func (c Client) joinAddress(ctx context.Context, target Target) (joined bool, err error) {
	args := []any{target.Address, c.Plan.Character}
	if c.Plan.PasswordVariable != "" {
		args = append(args, c.Plan.PasswordVariable) // the game reads it in its own process
	}
	err = c.transition(ctx, joinCapability, "session-join", min(transitionTime, c.Plan.JoinSeconds), args...)
	if console.Code(err) == "join_failed" {
		return false, nil
	}
	return err == nil, err
}

// joinUser sends a command that only starts the join.
func (c Client) joinUser(ctx context.Context, target Target, started, command, id string) (joined bool, err error) {
	before, err := read(ctx, c.Actor)
	if err != nil {
		return false, err
	}
	if _, err := c.Actor.Line(ctx, started, command, id, target.Password); err != nil {
		return false, err
	}
	// An earlier join's error stays at the menu until this one replaces it.
	stale := before.rejected()
	err = c.await(ctx, "the client did not join", target.UID, func(state reading) (bool, error) {
		stale = stale && state.atMenu() && state.ConnectionStatus == before.ConnectionStatus
		joined = state.WorldReady
		return joined || state.atMenu() && state.rejected() && !stale, nil
	})
	return joined, err
}
