package process

import (
	"fmt"

	"golang.org/x/sys/unix"
)

func identify(pid int) (id Identity, running bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return Identity{PID: pid}, false
	}
	const zombie = 5 // SZOMB in sys/proc.h
	start := info.Proc.P_starttime
	return Identity{PID: pid, Start: fmt.Sprintf("%d.%06d", start.Sec, start.Usec)}, info.Proc.P_stat != zombie
}
