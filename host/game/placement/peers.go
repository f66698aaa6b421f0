package placement

import (
	"context"
	"fmt"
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

// OnlyPeer is the position, from 1, of the server's one peer with a character.
func OnlyPeer(ctx context.Context, server *console.Actor) (int, error) {
	return onlyPeer(ctx, server, "only_peer")
}

func onlyPeer(ctx context.Context, server *console.Actor, call string) (int, error) {
	_, players, err := peers(ctx, server, call)
	if err != nil {
		return 0, err
	}
	return only(players)
}

func only(players []int) (int, error) {
	switch {
	case len(players) == 0:
		return 0, fault.New(fault.Refused, "no player with a character is connected to the server").WithFix("join it first")
	case len(players) > 1:
		return 0, fault.New(fault.Refused, "%d players are connected to the server, and it cannot tell which one is meant", len(players)).
			WithFix("let the client teleport itself: arrive(client, point, { via = false })")
	}
	return players[0], nil
}

func peers(ctx context.Context, server *console.Actor, call string) (count int, players []int, err error) {
	reply, err := reading.Server(ctx, server, call, "cli_peers")
	if err != nil {
		return 0, nil, err
	}
	return parsePeers(reply.Lines)
}

func parsePeers(lines []string) (count int, players []int, err error) {
	var counts []string
	for _, line := range lines {
		if head, _, isCount := strings.Cut(line, " peer(s)"); isCount && strings.HasPrefix(line, "OK: ") {
			counts = append(counts, head+" peer(s)")
		} else if strings.HasPrefix(line, "PEER ") {
			count++
			rest, _ := strings.CutPrefix(line, "PEER "+strconv.Itoa(count)+" ")
			if strings.HasPrefix(rest, "character ") {
				players = append(players, count)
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
