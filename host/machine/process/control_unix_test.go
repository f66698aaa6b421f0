//go:build unix

package process

import (
	"syscall"
	"testing"

	"vtlua/host/machine"
)

func TestAGameIsOutsideTheTerminalsGroup(t *testing.T) {
	r := newRig(t)
	p := r.start(machine.Client, "quits", "")
	if group, err := syscall.Getpgid(p.Identity.PID); group != p.Identity.PID {
		t.Errorf("the game is in group %d, %v", group, err)
	}
}
