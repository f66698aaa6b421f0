package session

import (
	"context"
	"errors"
	"time"

	"vtlua/host/game/console"
	"vtlua/host/game/placement"
)

// Arrive has via teleport the client's player, and writes the evidence of the
// landing. A nil via is the server that the client joined, or else the client.
func (m *Member) Arrive(ctx context.Context, via *Member, point placement.Point, opts placement.Options) (*placement.Arrival, error) {
	player, server, err := m.movedBy(via)
	if err != nil {
		return nil, err
	}
	arrival, err := player.Arrive(ctx, server, point, opts)
	if err != nil {
		return nil, err
	}
	return arrival, errors.Join(m.keepEvidence("arrival", arrival.Support), m.keepEvidence("teleport-trace", arrival.Timing))
}

// CycleZone unloads and reloads the point's zone, with via as for Arrive, and
// writes the evidence whatever the outcome.
func (m *Member) CycleZone(ctx context.Context, via *Member, point placement.Point, limit time.Duration) (*placement.Cycle, error) {
	player, server, err := m.movedBy(via)
	if err != nil {
		return nil, err
	}
	cycle, err := player.ZoneCycle(ctx, server, m.Sites, point, limit)
	if unwritten := m.keepEvidence("zone-cycle", cycle); unwritten != nil {
		return nil, errors.Join(err, unwritten)
	}
	return cycle, err
}

func (m *Member) movedBy(via *Member) (*placement.Player, *console.Actor, error) {
	client, err := m.Boot()
	if err != nil {
		return nil, nil, err
	}
	if via == nil {
		via = m.Joined
	}
	if via == nil {
		return client.Player, nil, nil
	}
	server, err := via.Boot()
	if err != nil {
		return nil, nil, err
	}
	return client.Player, server.Actor, nil
}

func (m *Member) keepEvidence(name string, value any) error {
	_, err := m.session.games.WriteEvidence(name, true, value)
	return err
}
