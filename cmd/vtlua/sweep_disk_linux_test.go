package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"vtlua/host/run/evidence"
)

// mount puts a file system over dir until the trial ends.
func (r *trial) mount(source, dir string, flags uintptr, options string) {
	r.must(os.MkdirAll(dir, 0o755))
	if err := unix.Mount(source, dir, "tmpfs", flags, options); err != nil {
		r.t.Skipf("a full or read-only disk takes the right to mount one: %v", err)
	}
	r.t.Cleanup(func() { _ = unix.Unmount(dir, unix.MNT_DETACH) })
}

// troubled requires a run that either failed for cause, or has all its evidence.
func (r *trial) troubled(cause, cleanRecord string) string {
	r.t.Helper()
	code := r.wait()
	result, err := evidence.Read(r.path(r.output))
	if passed := err == nil && result.Passed; passed != (code == 0) {
		r.t.Errorf("the exit code is %d, and the result passed: %v (%v)", code, passed, err)
	}
	// A diagnostic may mention a write that the verdict does not rest on.
	output := regexp.MustCompile(`.* level=debug .*`).ReplaceAllString(r.read("terminal"), "")
	if named := strings.Contains(output, cause); named != (code != 0) || code == 2 {
		r.t.Errorf("the exit code is %d, and the output says %q: %v", code, cause, named)
	}
	if games := r.games(); len(games) > 0 {
		r.t.Errorf("the run left %v running", games)
	}
	sentOnce(r.t, r.read("record"), cleanRecord, code == 0)
	return fmt.Sprint("exit ", code)
}

// The disk is one page larger in each case, so it fills at each write in turn.
func TestSweepOfDisks(t *testing.T) {
	t.Parallel()
	var cases []sweepCase
	for _, session := range sweptSessions {
		record := clean(t, session).record
		for disk, pages := range map[string]int{"output": 80, "journal": 16} {
			for size := 1; size <= pages; size++ {
				cases = append(cases, sweepCase{name: fmt.Sprint(session, "/full-", disk, "/", size), run: func(t *testing.T) string {
					r := newTrial(t, session)
					m, err := r.machine()
					r.must(err)
					dir := map[string]string{"output": r.path(r.output), "journal": filepath.Join(m.Data, "journal")}[disk]
					r.mount("tmpfs", dir, 0, fmt.Sprint("nr_blocks=", size))
					outcome := r.start().troubled("no space left on device", record)
					r.recover() // while the disk is still full
					return outcome
				}})
			}
		}
		cases = append(cases, sweepCase{name: session + "/read-only/from-the-start", run: func(t *testing.T) string {
			r := newTrial(t, session)
			r.mount("tmpfs", r.path(r.output), unix.MS_RDONLY, "")
			outcome := r.start().troubled("read-only file system", record)
			r.leftNothing()
			return outcome
		}}, sweepCase{name: session + "/read-only/before-the-cleanup", run: func(t *testing.T) string {
			r := newTrial(t, session)
			r.mount("tmpfs", r.path(r.output), 0, "")
			r.start(r.gate()).await("terminal", "at the gate")
			r.mount(r.path(r.output), r.path(r.output), unix.MS_BIND, "")
			r.must(unix.Mount("", r.path(r.output), "", unix.MS_BIND|unix.MS_REMOUNT|unix.MS_RDONLY, ""))
			r.openGate()
			outcome := r.troubled("read-only file system", record)
			r.recover()
			return outcome
		}})
	}
	sweep(t, 2, cases)
}
