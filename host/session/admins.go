package session

import (
	"context"
	"slices"

	"vtlua/host/game/transit"
	"vtlua/host/run/evidence"
)

// setAdmins writes the admin list of the session's world. Only a running client
// can say which Steam account it has, so this comes between the start and the joins.
func (s *Session) setAdmins(ctx context.Context) error {
	holder, clients := s.Holder(), s.Clients()
	admins := slices.DeleteFunc(slices.Clone(clients), func(g *Game) bool { return !g.Spec.Admin })
	// A host's list is the user's own, which may name a guest who is to be no admin.
	hostsGuests := holder != nil && !holder.Spec.IsServer() && holder.Spec.Owned() && len(clients) > 1
	if len(admins) == 0 && !hostsGuests {
		return nil
	}
	return Step(ctx, evidence.Setup, "write the admin list", holder.stepOptions("Writing the admin list"), func() error {
		var entries []string
		for _, g := range admins {
			own, err := transit.AdminEntries(ctx, g.boot.console)
			if err != nil {
				return err
			}
			entries = append(entries, own...)
		}
		if err := holder.staged.SetAdmins(entries); err != nil || !holder.Spec.IsServer() {
			return err // a host reads the list as it opens its world
		}
		return transit.AwaitAdmin(ctx, holder.boot.console, entries[len(entries)-2])
	})
}
