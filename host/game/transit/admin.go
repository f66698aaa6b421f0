package transit

import (
	"context"
	"slices"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
)

// listRefresh is how long the game goes on with a player list before it looks at the file again.
const listRefresh = 10*time.Second + 500*time.Millisecond

// AdminEntries are the lines of adminlist.txt for a client's account. The server
// takes either. A client knows itself as an admin only by the first, and mods that
// search the list for a Steam socket's host name find only the second.
func AdminEntries(ctx context.Context, client *console.Actor) ([]string, error) {
	id, err := identity(ctx, client)
	if err == nil && !isSteamID(id["steamId"]) {
		err = fault.New(fault.Refused, "the %s has no Steam id to put on the admin list", client.Name()).WithFix("sign in to Steam on its machine")
	}
	return []string{"Steam_" + id["steamId"], id["steamId"]}, err
}

// AwaitAdmin waits until a running server has read an entry that was just added to
// its admin list. Mods ask as a player joins, so that must come first.
func AwaitAdmin(ctx context.Context, server *console.Actor, entry string) error {
	reread := time.Now().Add(listRefresh)
	return server.Poll(ctx, pollInterval, func(ctx context.Context) error {
		late := time.Now().After(reread)
		reply, err := server.Try(ctx, "cli_call", console.Query, "ZNet.instance.m_adminList.Contains", entry)
		switch {
		case err != nil && !fault.Is(err, fault.Refused):
			return err
		case err == nil && slices.Contains(reply.Lines, "VALUE true"):
			return nil
		case !late:
			return fault.New(fault.Incomplete, "the server has not read its admin list again")
		case err == nil && reply.Accepted:
			return fault.New(fault.Failed, "the server does not read the admin list in its save folder").WithFix("look for a mod that replaces the list")
		}
		return nil // without cli_call, the time that has passed is all there is to go by
	})
}
