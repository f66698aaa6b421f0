package placement

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
	"vtlua/host/game/reading"
)

// PeerCount is how many clients are connected. A host is not its own peer.
func PeerCount(ctx context.Context, server *console.Actor) (int, error) {
	count, _, err := peers(ctx, server, "peer_count")
	return count, err
}

// peer is a connected client that has a character. The server lists no name or
// id, and the number changes as others come and go.
type peer struct {
	number int
	x, z   float64
}

// OnlyPeer is the position, from 1, of the server's one peer with a character.
func OnlyPeer(ctx context.Context, server *console.Actor) (int, error) {
	_, players, err := peers(ctx, server, "only_peer")
	if err != nil {
		return 0, err
	}
	return only(players)
}

func only(players []peer) (int, error) {
	switch {
	case len(players) == 0:
		return 0, fault.New(fault.Refused, "no player with a character is connected to the server").WithFix("join it first")
	case len(players) > 1:
		return 0, fault.New(fault.Refused, "%d players are connected to the server, and it cannot tell which one is meant", len(players)).
			WithFix("use placement.peer_of(client)")
	}
	return players[0].number, nil
}

var errNotToldApart = errors.New("the server lists its players by position alone")

// Peer is the number under which server lists the player. Among several it is the
// one at the player's position, if nobody else is near.
func (p *Player) Peer(ctx context.Context, server *console.Actor, call string) (int, error) {
	const same, near = 1, 3 // m
	count, players, err := peers(ctx, server, call)
	if err != nil {
		return 0, err
	} else if count <= 1 {
		return only(players)
	}
	here, err := ReadSupport(ctx, p.actor)
	if err != nil {
		return 0, err
	}
	distance := func(other peer) float64 { return math.Hypot(other.x-here.X, other.z-here.Z) }
	if players = slices.DeleteFunc(players, func(other peer) bool { return distance(other) > near }); len(players) == 1 && distance(players[0]) <= same {
		return players[0].number, nil
	}
	return 0, fault.New(fault.Refused, "%w, and has %d within %d m of the %s", errNotToldApart, len(players), near, p.actor.Name()).
		WithFix("move the players apart; a client that may cheat can teleport itself")
}

func peers(ctx context.Context, server *console.Actor, call string) (count int, players []peer, err error) {
	reply, err := reading.Server(ctx, server, call, "cli_peers")
	if err != nil {
		return 0, nil, err
	}
	return parsePeers(reply.Lines)
}

func parsePeers(lines []string) (count int, players []peer, err error) {
	var counts []string
	for _, line := range lines {
		if head, _, isCount := strings.Cut(line, " peer(s)"); isCount && strings.HasPrefix(line, "OK: ") {
			counts = append(counts, head+" peer(s)")
		} else if strings.HasPrefix(line, "PEER ") {
			count++
			rest, _ := strings.CutPrefix(line, "PEER "+strconv.Itoa(count)+" ")
			if strings.HasPrefix(rest, "character ") {
				found := peer{number: count}
				if _, err := fmt.Sscanf(rest, "character position=%g,%g,%g", &found.x, new(float64), &found.z); err != nil {
					return 0, nil, reading.Garbled("cli_peers gives no position in %.200q", line)
				}
				players = append(players, found)
			} else if !strings.HasPrefix(rest, "reference ") {
				return 0, nil, reading.Garbled("cli_peers lists %.200q as its peer %d", line, count)
			}
		}
	}
	if len(counts) != 1 || counts[0] != fmt.Sprintf("OK: %d peer(s)", count) {
		return 0, nil, reading.Garbled("cli_peers lists %d peer(s), and its count says %.200q", count, strings.Join(counts, "; "))
	}
	return count, players, nil
}
