package logs

import (
	"context"
	"regexp"
	"strings"

	"vtlua/host/base/fault"
)

// Loading is a set of the game's methods, any of which can keep it from its menu or a world if an exception ends it.
type Loading struct{ once, eachFrame *regexp.Regexp }

// method matches the frame of a method, patched or not.
func method(types, names string) *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[ <])(` + types + `)(?:\.|::?|[+/]<)(` + names + `)\b`)
}

const handshake = `OnNewConnection|RPC_ServerHandshake|RPC_ClientHandshake|SendPeerInfo|RPC_PeerInfo`

var (
	// OwnLoading is what a game runs on its way.
	OwnLoading = Loading{
		once:      method(`FejdStartup|Game|ZNet|ZNetScene|ZoneSystem|ObjectDB|DungeonDB`, `Awake|Start|GenerateLocations\w*|`+handshake),
		eachFrame: method(`Game|ZNetScene|ZoneSystem`, `UpdateRespawn|CreateObjects\w*|CreateLocalZones`),
	}
	// Admission is what a server runs for a joining client.
	Admission = Loading{once: method(`ZNet`, handshake)}
)

// Interruption is an exception that ended such a method. The game may still get there,
// so Err is for when it does not.
type Interruption struct {
	Err *fault.Error
	// Retried says that the game calls the method in each frame, so only an exception that keeps coming stops it.
	Retried bool
}

// ended returns the loading method that a frame names, or "". An exception in a postfix counts too:
// it skips the later postfixes, and a coroutine is then never started.
func (l Loading) ended(frame string) (name string, retried bool) {
	match := l.once.FindStringSubmatch(frame)
	if retried = match == nil && l.eachFrame != nil; retried {
		match = l.eachFrame.FindStringSubmatch(frame)
	}
	if match == nil {
		return "", false
	}
	return match[1] + "." + match[2], retried
}

// WatchLoading reports each interruption that neither the rules nor expected excuse, until ctx is done.
func (f *Follower) WatchLoading(ctx context.Context, from Position, loading Loading, rules *Rules, expected []Expectation, report func(Interruption)) {
	var record *Position                // the start of the last record, until it has been reported
	var thrower string                  // its first frame
	judged := map[string]*fault.Error{} // an exception of every frame is scanned once
	_, _ = f.Wait(ctx, from, func(line Line) bool {
		if strings.HasPrefix(line.Text, "[") {
			record, thrower = new(from), ""
		} else if record != nil {
			if thrower == "" && strings.Contains(line.Text, " (") {
				thrower = line.Text
			}
			if name, retried := loading.ended(line.Text); name != "" {
				failure, known := judged[name+thrower]
				if !known {
					if found := firstFrom(f.failuresIn(ctx, rules, Options{From: *record, To: &line.Next, Expected: expected}), 0); found.Text != "" {
						failure = fault.From(f.startFailure(found, "an exception of %s ended "+name+", and the game has not got further since",
							"repair that mod, or leave it out; if the game is only slow, excuse the exception in log_scan"))
					}
					judged[name+thrower] = failure
				}
				if record = nil; failure != nil {
					report(Interruption{failure, retried})
				}
			}
		}
		from = line.Next
		return false
	})
}
