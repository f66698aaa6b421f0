package session

import "vtlua/host/game/world"

// WorldScope is the member's game among the running ones of its session.
func (m *Member) WorldScope() (world.Scope, error) {
	own, err := m.Boot()
	if err != nil {
		return world.Scope{}, err
	}
	scope := world.Scope{Actor: own.Actor}
	seen := map[*Member]bool{nil: true, m: true}
	for _, other := range []*Member{m.Joined, m.session.Server, m.session.Client} {
		if seen[other] {
			continue
		}
		seen[other] = true
		if boot, closed := other.Boot(); closed == nil {
			if scope.Others = append(scope.Others, boot.Actor); other == m.Joined {
				scope.Server = boot.Actor
			}
		}
	}
	return scope, nil
}
