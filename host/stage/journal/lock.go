package journal

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/machine/process"
)

const (
	lockSuffix    = ".vtlua-lock"
	pointerSuffix = ".journal"
	holderFile    = "holder.json"

	// How long a lock may stay taken with no living holder named: one that is
	// just starting, ending or dying.
	settleTime = 3 * time.Second
)

// Lock is the right to change one user-data folder, alone or beside other runs
// that have only dedicated servers. It dies with its process.
type Lock struct {
	dir  string
	run  Run
	file *flock.Flock

	mu    sync.Mutex // a flock does not keep this process's own goroutines apart
	alone atomic.Bool
	alive *flock.Flock // while it is listed as a sharer
}

func newLock(userData string, run Run) *Lock {
	dir := filepath.Clean(userData) + lockSuffix
	return &Lock{dir: dir, run: run, file: flock.New(filepath.Join(dir, "lock"))}
}

type holder struct {
	Run     Run              `json:"run"`
	Process process.Identity `json:"process"`
}

// Acquire takes userData for run alone, or refuses by the name of a run that uses it.
func Acquire(ctx context.Context, userData string, run Run) (*Lock, error) {
	l := newLock(userData, run)
	if err := l.Alone(ctx); err != nil {
		return nil, err
	}
	return l, nil
}

func (l *Lock) announce(file string) {
	text, _ := json.Marshal(holder{l.run, process.Self()})
	_ = os.WriteFile(filepath.Join(l.dir, file), text, 0o600) // recovery must work on a full disk
}

const waitFix = "let it finish, or end it with Ctrl-C"

func inUse(by holder) error {
	return fault.New(fault.Refused, "another run is using the game's save folder: %s (run %s, PID %d)", by.Run.Name, by.Run.ID, by.Process.PID).WithFix(waitFix)
}

// take waits for a sharer that holds the lock, and refuses if a run has the folder alone.
func (l *Lock) take(ctx context.Context) error {
	for deadline := time.Now().Add(settleTime); ; {
		taken, err := l.try()
		if taken {
			return nil
		}
		other, held := readHolder(l.dir)
		if err == nil && len(l.others()) > 0 { // it may be stopping a killed run's server, which takes long
			deadline = time.Now().Add(settleTime)
		}
		switch late := time.Now().After(deadline); {
		case err == nil && held:
			return inUse(other)
		case err == nil && late:
			return fault.New(fault.Refused, "another run holds %s", l.file.Path()).WithFix(waitFix)
		case err != nil && late:
			return fault.New(fault.Refused, "cannot lock the game's save folder: %w", err).
				WithFix("make %s writable", filepath.Dir(l.dir))
		}
		select {
		case <-ctx.Done():
			return fault.Ended(ctx)
		case <-time.After(5 * time.Millisecond):
		}
	}
}

// readHolder is the run that has the folder alone, if one does.
func readHolder(dir string) (h holder, running bool) {
	text, _ := os.ReadFile(filepath.Join(dir, holderFile))
	return h, json.Unmarshal(text, &h) == nil && h.Process.Running()
}

// LiveRun is a run that uses a user folder now.
type LiveRun struct {
	Run
	Dir string // of its journal; "" if it has staged nothing yet
}

// Live lists the runs that use userData now. It keeps no lock itself.
func Live(userData string) (runs []LiveRun) {
	dir := newLock(userData, Run{}).dir
	holders, _ := sharers(dir)
	if h, running := readHolder(dir); running {
		holders = []holder{h}
	}
	for _, h := range holders {
		pointer, _ := os.ReadFile(filepath.Join(dir, h.Run.ID+pointerSuffix))
		runs = append(runs, LiveRun{h.Run, string(pointer)})
	}
	return runs
}

func (l *Lock) try() (bool, error) {
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return false, err
	}
	if taken, err := l.file.TryLock(); !taken {
		return false, err
	}
	// The last holder may have removed the file between our open and our lock.
	locked, _ := l.file.Stat()
	if named, err := os.Stat(l.file.Path()); err != nil || !os.SameFile(locked, named) {
		return false, l.file.Unlock()
	}
	return true, nil
}

// pointers are the ids of all unfinished journals, the oldest first.
func (l *Lock) pointers() (ids []string, err error) {
	entries, err := os.ReadDir(l.dir)
	if err != nil {
		return nil, fault.From(err)
	}
	for _, entry := range entries {
		if id, is := strings.CutSuffix(entry.Name(), pointerSuffix); is {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// Unfinished opens the journals that ended runs left, the newest first.
func (l *Lock) Unfinished() ([]*Journal, error) {
	ids, err := l.pointers()
	others := l.others()
	var journals []*Journal
	for _, id := range slices.Backward(ids) {
		if slices.ContainsFunc(others, func(h holder) bool { return h.Run.ID == id || strings.HasPrefix(id, commonPrefix) }) {
			continue
		}
		j, err := open(filepath.Join(l.dir, id+pointerSuffix), id)
		if err != nil {
			for _, opened := range journals {
				opened.Close()
			}
			return nil, err
		}
		journals = append(journals, j)
	}
	return journals, err
}

// Release frees the lock. With no journal unfinished and no other run, it leaves no file behind.
func (l *Lock) Release() error {
	reportPoints()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.Withdraw(); !l.alone.Swap(false) {
		if taken, _ := l.try(); !taken {
			return nil // whoever holds it tidies up
		}
	}
	return l.drop()
}

// drop frees the lock, which is held, and removes what no run needs any more.
func (l *Lock) drop() error {
	_ = files.RemoveAll(filepath.Join(l.dir, holderFile)) // one that stays names no running process for long
	living, dead := sharers(l.dir)
	for _, id := range dead {
		removeSharer(l.dir, id)
	}
	if len(living) > 0 {
		return l.file.Unlock()
	}
	if ids, _ := l.pointers(); len(ids) == 0 {
		dropClaims(l.dir, "")
	}
	// Unix must remove the file while it is locked. Windows can do so only
	// afterwards, and refuses if another run has opened it by then.
	_ = os.Remove(l.file.Path())
	err := l.file.Unlock()
	if runtime.GOOS == "windows" {
		_ = os.Remove(l.file.Path())
	}
	_ = os.Remove(l.dir)
	return err
}
