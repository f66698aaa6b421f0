package wire

import (
	"slices"
	"time"
)

// The plugin looks at an idle socket on a beat that starts at its last reply.
const (
	pollBeat    = 50 * time.Millisecond
	commandTime = 20500 * time.Microsecond // from the look to the reply
	sendTime    = 200 * time.Microsecond   // for a request to be in the socket
)

// foresight is for how many later commands a choice is made.
const foresight = 8

// nextTurn chooses among connections by the ages of their last replies.
//
// Always taking the one that is looked at soonest lets the beats bunch up, as
// buses do, and every command then waits for most of a beat. So a choice also
// pays for the gaps that it leaves between the beats.
func nextTurn(ages []time.Duration) (best int) {
	waits := make([]time.Duration, len(ages))
	for i, age := range ages {
		waits[i] = pollBeat - (age+sendTime)%pollBeat
	}
	var least time.Duration
	for i, wait := range waits {
		after := slices.Clone(waits)
		after[i] = (wait + commandTime) % pollBeat
		if cost := wait + foresight*meanWait(after); i == 0 || cost < least {
			best, least = i, cost
		}
	}
	return best
}

// meanWait is the time from a random moment to the next of these beats. It sorts them.
func meanWait(beats []time.Duration) (mean time.Duration) {
	slices.Sort(beats)
	previous := beats[len(beats)-1] - pollBeat
	for _, beat := range beats {
		gap := beat - previous
		mean, previous = mean+gap*gap/(2*pollBeat), beat
	}
	return mean
}
