package install

import (
	"errors"
	"net"
	"strconv"

	"vtlua/host/base/fault"
)

// gamePortSpan is how many consecutive UDP ports a server needs.
const gamePortSpan = 3

// CheckCLIPort refuses a TCP port on which ValheimCLI could not listen.
func CheckCLIPort(port int) error {
	listener, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return fault.Refuse("", "ValheimCLI's port %d is not free: %w", port, errors.Unwrap(err)).WithFix("close the game or program that listens there, or choose another port")
	}
	return listener.Close()
}

// CheckGamePort refuses a game port unless it and the next two are free for UDP.
func CheckGamePort(port int) error {
	var problems []error
	for p := port; p < port+gamePortSpan; p++ {
		// The game binds every address, and Windows would let loopback be bound beside that.
		if err := tryUDP(p); err != nil {
			problems = append(problems, fault.Refuse("", "UDP port %d, one of the three from the game port %d, is not free: %w", p, port, err).
				WithFix("stop the server that uses it, or choose another game port"))
		}
	}
	return errors.Join(problems...)
}

// Claim takes a port unless it is promised to another game, which may not listen yet. It comes before
// any check, since that binds the port for a moment, and would fail the other game or its check.
type Claim func(port int) bool

// FreeCLIPort is the first free TCP port from start that claim, if set, can take.
func FreeCLIPort(start int, claim Claim) (int, error) {
	return freePort(start, 1, 1, claim, CheckCLIPort)
}

// FreeGamePort is likewise the first of start, start+10 and so on that CheckGamePort accepts.
func FreeGamePort(start int, claim Claim) (int, error) {
	return freePort(start, 10, gamePortSpan, claim, CheckGamePort)
}

func freePort(start, step, span int, claim Claim, check func(int) error) (int, error) {
	const tries = 1000
	for port := start; port < start+tries*step && port+span <= 1<<16; port += step {
		if (claim == nil || claim(port)) && check(port) == nil {
			return port, nil
		}
	}
	return 0, fault.Refuse("", "found no free port from %d on", start).WithFix("name a free one in environments.json")
}
