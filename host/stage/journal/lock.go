package journal

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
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

// Lock is the right to change one user-data folder. It dies with its process.
type Lock struct {
	dir  string
	file *flock.Flock
}

type holder struct {
	Run     Run              `json:"run"`
	Process process.Identity `json:"process"`
}

// Acquire takes the lock of userData for run, or refuses by the holder's name.
func Acquire(ctx context.Context, userData string, run Run) (*Lock, error) {
	dir := filepath.Clean(userData) + lockSuffix
	l := &Lock{dir: dir, file: flock.New(filepath.Join(dir, "lock"))}
	const wait = "let it finish, or end it with Ctrl-C"
	for deadline := time.Now().Add(settleTime); ; {
		taken, err := l.try()
		if taken {
			text, _ := json.Marshal(holder{run, process.Self()})
			_ = os.WriteFile(filepath.Join(dir, holderFile), text, 0o600) // recovery must work on a full disk
			return l, nil
		}
		var other holder
		text, _ := os.ReadFile(filepath.Join(dir, holderFile))
		late := time.Now().After(deadline)
		switch {
		case err == nil && json.Unmarshal(text, &other) == nil && other.Process.Running():
			return nil, fault.New(fault.Refused, "another run is using the game's save folder: %s (run %s, PID %d)",
				other.Run.Name, other.Run.ID, other.Process.PID).WithFix(wait)
		case err == nil && late:
			return nil, fault.New(fault.Refused, "another run holds %s", l.file.Path()).WithFix(wait)
		case err != nil && late:
			return nil, fault.New(fault.Refused, "cannot lock the game's save folder: %w", err).
				WithFix("make %s writable", filepath.Dir(dir))
		}
		select {
		case <-ctx.Done():
			return nil, fault.Ended(ctx)
		case <-time.After(5 * time.Millisecond):
		}
	}
}

// Live names the run that holds the lock of userData now, and its journal's
// folder. It takes no lock itself.
func Live(userData string) (run Run, dir string, live bool) {
	lock := filepath.Clean(userData) + lockSuffix
	var h holder
	text, _ := os.ReadFile(filepath.Join(lock, holderFile))
	if json.Unmarshal(text, &h) != nil || !h.Process.Running() {
		return run, "", false
	}
	pointer, _ := os.ReadFile(filepath.Join(lock, h.Run.ID+pointerSuffix)) // it may have staged nothing yet
	return h.Run, string(pointer), true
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

// Unfinished opens the journals that earlier runs left, the newest first.
func (l *Lock) Unfinished() ([]*Journal, error) {
	files, err := os.ReadDir(l.dir)
	if err != nil {
		return nil, fault.From(err)
	}
	var journals []*Journal
	for _, file := range slices.Backward(files) {
		if runID, ok := strings.CutSuffix(file.Name(), pointerSuffix); ok {
			j, err := open(filepath.Join(l.dir, file.Name()), runID)
			if err != nil {
				for _, opened := range journals {
					opened.Close()
				}
				return nil, err
			}
			journals = append(journals, j)
		}
	}
	return journals, nil
}

// Release frees the lock. With no journal unfinished, it leaves no file behind.
func (l *Lock) Release() error {
	reportPoints()
	_ = files.RemoveAll(filepath.Join(l.dir, holderFile)) // one that stays names no running process for long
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
