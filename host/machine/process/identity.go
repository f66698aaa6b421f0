package process

import (
	"context"
	"os"
	"slices"
	"time"

	psutil "github.com/shirou/gopsutil/v4/process"

	"vtlua/host/base/fault"
	"vtlua/host/machine"
)

// Identity names one process for good, where a PID alone is soon reused.
type Identity struct {
	PID int `json:"pid"`
	// Start is the start time as the kernel keeps it, which no change of the clock moves.
	Start string `json:"start"`
}

// Self is the identity of this process.
func Self() Identity {
	id, _ := identify(os.Getpid())
	return id
}

// Running reports whether this very process has yet to end.
func (id Identity) Running() bool {
	now, running := identify(id.PID)
	return running && now == id
}

// Find returns the process that an earlier run started, or nil if it has ended.
func Find(id Identity, role machine.Role) *Process {
	// The handle comes first: where the system has real ones, it keeps meaning
	// the process that was checked.
	handle, err := os.FindProcess(id.PID)
	if err != nil || !id.Running() {
		return nil
	}
	p := &Process{Identity: id, role: role, handle: handle, exited: make(chan struct{})}
	go func() {
		// Only a parent can wait for a process on every system.
		for id.Running() {
			time.Sleep(10 * time.Millisecond)
		}
		p.end = time.Now()
		close(p.exited)
	}()
	return p
}

// FindMarked is the identity of the running process that was launched with
// mark, and the zero Identity if there is none.
func FindMarked(ctx context.Context, mark string) (Identity, error) {
	pids, err := psutil.PidsWithContext(ctx)
	if err != nil {
		return Identity{}, fault.New(fault.Failed, "cannot list the running processes: %w", err)
	}
	for _, pid := range pids {
		candidate := &psutil.Process{Pid: pid}
		id, running := identify(int(pid))
		if !running || !hasVariable(candidate, markEntry(mark)) {
			continue
		}
		// The game's own children inherit the mark.
		if parent, err := candidate.Ppid(); err != nil || !hasVariable(&psutil.Process{Pid: parent}, markEntry(mark)) {
			return id, nil
		}
	}
	return Identity{}, nil
}

func hasVariable(p *psutil.Process, entry string) bool {
	environment, _ := p.Environ() // unreadable for other users' processes, which are not ours
	return slices.Contains(environment, entry)
}
