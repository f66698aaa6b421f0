package process

import (
	"bytes"
	"fmt"

	psutil "github.com/shirou/gopsutil/v4/process"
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

// hasVariable searches the block of a process's arguments and environment,
// since gopsutil reads no environment on macOS.
func hasVariable(p *psutil.Process, entry string) bool {
	block, _ := unix.SysctlRaw("kern.procargs2", int(p.Pid))
	return bytes.Contains(block, []byte("\x00"+entry+"\x00"))
}
