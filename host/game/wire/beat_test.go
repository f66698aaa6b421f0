package wire

import (
	"testing"
	"time"
)

// The clock here is a model's: connections that were accepted together start on one beat.
func TestTurnsSpreadTheBeats(t *testing.T) {
	const commands = 200
	for _, command := range []time.Duration{20 * time.Millisecond, commandTime, 21500 * time.Microsecond} {
		for start := time.Duration(0); start < pollBeat; start += 7 * time.Millisecond {
			ages, total := make([]time.Duration, poolSize), time.Duration(0)
			for i := range ages {
				ages[i] = start + time.Duration(i)*30*time.Microsecond
			}
			for range commands {
				turn := nextTurn(ages)
				took := sendTime + pollBeat - (ages[turn]+sendTime)%pollBeat + command
				for i := range ages {
					ages[i] += took
				}
				ages[turn], total = 0, total+took
			}
			if each := total / commands; each > 35*time.Millisecond {
				t.Errorf("commands of %v, from %v into the beat, took %v each", command, start, each)
			}
		}
	}
}
