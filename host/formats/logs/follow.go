package logs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/sirupsen/logrus"

	"vtlua/host/base/fault"
)

const (
	// Windows reports writes to an open file late or never.
	rereadInterval = 250 * time.Millisecond
	// BepInEx tries LogOutput.log.1 to .4 when LogOutput.log is locked.
	lockedAlternatives = 4
	// maxLinesBytes is the most text that Lines and Tail return.
	maxLinesBytes = 64 << 20
)

// Follower follows one boot's log. It keeps no lines: whoever asks for some
// reads them from the file. Goroutines may share it.
type Follower struct {
	followed string

	mu      sync.Mutex
	files   []*file // the one in use, then those that may yet take its place
	epoch   int     // counts rewrites
	changed chan struct{}

	stop    context.CancelFunc
	stopped chan struct{}
}

// Follow starts to follow path. Call it before the launch: what the file holds
// by then is an earlier boot's. Neither it nor its folder need exist yet.
func Follow(path string) *Follower { return follow(path, rereadInterval) }

func follow(path string, interval time.Duration) *Follower {
	ctx, stop := context.WithCancel(context.Background())
	f := &Follower{followed: path, epoch: 1, changed: make(chan struct{}), stop: stop, stopped: make(chan struct{})}
	for i := range 1 + lockedAlternatives {
		old := &file{path: path}
		if i > 0 {
			old.path = fmt.Sprintf("%s.%d", path, i)
		}
		_, _ = old.refresh() // each later read reports a lasting error
		old.end.Echo = 0
		old.start, old.stale = old.end, true
		f.files = append(f.files, old)
	}
	go f.watch(ctx, filepath.Dir(path), interval)
	return f
}

// Close ends the watching and every Wait. The other methods go on working.
func (f *Follower) Close() {
	f.stop()
	<-f.stopped
}

func (f *Follower) watch(ctx context.Context, dir string, interval time.Duration) {
	defer close(f.stopped)
	events := make(chan struct{}, 1)
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		logrus.Debugf("no file events for %s, so it is only reread: %v", dir, err)
	} else {
		var merging sync.WaitGroup
		merging.Go(func() { merge(watcher, events) })
		defer merging.Wait()
		defer watcher.Close()
	}
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		if err == nil && !slices.Contains(watcher.WatchList(), dir) {
			watchNearest(watcher, dir)
		}
		f.look()
		select {
		case <-ctx.Done():
			return
		case <-events:
		case <-ticker.C:
		}
	}
}

// merge turns a burst of events into one, until the watcher closes. It has its
// own goroutine because on Windows Add waits while events go unread.
func merge(watcher *fsnotify.Watcher, events chan<- struct{}) {
	for open := true; open; {
		select {
		case _, open = <-watcher.Events:
		case _, open = <-watcher.Errors: // events were lost, and looking makes up for them
		}
		select {
		case events <- struct{}{}:
		default:
		}
	}
}

// watchNearest watches dir or else the nearest folder above it, where the next
// one on the way will appear.
func watchNearest(watcher *fsnotify.Watcher, dir string) bool {
	if watcher.Add(dir) == nil {
		return true
	}
	// It may have appeared before its parent was watched.
	parent := filepath.Dir(dir)
	return parent != dir && watchNearest(watcher, parent) && watcher.Add(dir) == nil
}

// view is the log at one moment.
type view struct {
	path       string
	start, end Position
	changed    <-chan struct{} // closed once there is a later view
	err        error
}

// look reads what is new and wakes the waiters.
func (f *Follower) look() view {
	f.mu.Lock()
	defer f.mu.Unlock()
	end := f.files[0].end
	rewritten, err := f.files[0].refresh()
	for _, other := range f.files[1:] {
		if _, err := other.refresh(); err == nil && !other.stale {
			f.files, rewritten = []*file{other}, true
			break
		}
	}
	current := f.files[0]
	if rewritten {
		f.epoch++
	}
	if rewritten || current.end != end {
		close(f.changed)
		f.changed = make(chan struct{})
	}
	v := view{current.path, current.start, current.end, f.changed, err}
	v.start.epoch, v.end.epoch = f.epoch, f.epoch
	return v
}

func (v view) resolve(p Position) Position {
	if p.epoch != v.start.epoch {
		return v.start
	}
	return p
}

func (v view) each(from Position, end int64, visit func(Line) bool) error {
	if from.Offset >= end {
		return v.err
	}
	opened, err := openShared(v.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer opened.Close()
	return eachLine(opened, from, end, func(text []byte, next Position) bool { return visit(Line{string(text), next}) })
}

// Path is the file that the game writes: the followed one, or a numbered one
// beside it.
func (f *Follower) Path() string { return f.look().path }

// Start is the position before this boot's first line.
func (f *Follower) Start() Position { return f.look().start }

// End is the position after the last whole line that the file holds now.
func (f *Follower) End() Position { return f.look().end }

// Wait returns the first line after from that match accepts, written already or
// still to come. When ctx ends it reads once more, since a dying game's last
// line is the one that matters. Echoes are lines like any other.
func (f *Follower) Wait(ctx context.Context, from Position, match func(Line) bool) (Line, error) {
	var ended error
	for {
		v := f.look()
		from = v.resolve(from)
		var last Line
		found := false
		err := v.each(from, v.end.Offset, func(line Line) bool {
			last, from, found = line, line.Next, match(line)
			return !found
		})
		switch {
		case found && f.End().epoch == from.epoch: // or else the file was rewritten under the read
			return last, nil
		case found:
			continue
		case ended != nil:
			return Line{}, errors.Join(ended, err)
		}
		var retry <-chan time.Time
		if err != nil { // a virus scanner may hold the file for a moment
			retry = time.After(rereadInterval)
		}
		select {
		case <-v.changed:
		case <-retry:
		case <-ctx.Done():
			ended = fault.Ended(ctx)
		case <-f.stopped:
			ended = fault.New(fault.Exited, "the game has stopped, and %s never had the line", filepath.Base(v.path))
		}
	}
}

// Lines returns the lines between two positions, and refuses more than 64 MiB.
func (f *Follower) Lines(from, to Position) ([]Line, error) {
	v := f.look()
	from, to = v.resolve(from), v.resolve(to)
	if size := to.Offset - from.Offset; size > maxLinesBytes {
		return nil, fault.New(fault.Refused, "%d MiB of log is more than the %d MiB that can be read at once", size>>20, maxLinesBytes>>20).
			WithFix("wait for the line that matters, or read %s", v.path)
	}
	var lines []Line
	err := v.each(from, to.Offset, func(line Line) bool {
		lines = append(lines, line)
		return true
	})
	return lines, err
}

// Tail returns this boot's last n lines, or as many as can be read. It includes
// no unfinished line.
func (f *Follower) Tail(n int) []string {
	v := f.look()
	for window := int64(64 << 10); ; window *= 4 {
		from := v.start
		whole := v.end.Offset-window <= from.Offset
		if !whole {
			from.Offset = v.end.Offset - window
		}
		var lines []string
		skip := !whole // the window starts inside a line
		_ = v.each(from, v.end.Offset, func(line Line) bool {
			if !skip {
				lines = lastOf(append(lines, line.Text), n)
			}
			skip = false
			return true
		})
		if whole || len(lines) >= n || window >= maxLinesBytes {
			return lines
		}
	}
}

func lastOf(lines []string, n int) []string { return lines[max(0, len(lines)-n):] }
