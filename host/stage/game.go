package stage

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/machine"
	"vtlua/host/machine/process"
	"vtlua/host/stage/journal"
)

// Start is one launch of a game.
type Start struct {
	Launch process.Launch
	Quit   time.Duration // how long the game gets to save and quit; 0 kills it at once
	// Where in the evidence the game's output is kept once it has stopped.
	Stdout, Stderr string
	Logs           []Log
}

// Log is a file that the game writes. Once the game has stopped it is copied to
// Target with passwords masked, or masked where it is if the two are equal.
// A log that this launch never wrote leaves Target + ".absent".
type Log struct{ Source, Target string }

// Game is a started game. Its Undo stops it and keeps its logs; Outcome.Stopped
// says how. Stopping its Process directly does neither.
type Game struct {
	*Effect
	Process        *process.Process
	Stdout, Stderr string // the files that it writes to while it runs
}

// Frozen records that the game has drawn no frame for this long. A game can quit only
// during a frame, so one that has been frozen for all its time to quit is then killed at once.
func (g *Game) Frozen(idle time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if l := g.intent.(*launched); idle >= max(l.Quit, process.QuitTimeout(l.Role)) {
		l.Quit = 0
	}
}

// Start launches the game, after setting aside the user's server lists, which
// it would write to. A game may start again once it has stopped.
func (es *Effects) Start(ctx context.Context, start Start) (*Game, error) {
	if es.running() {
		return nil, fault.Refuse("", "the %s was not stopped before its next start", es.role)
	}
	if err := es.guardBeforeStart(ctx); err != nil {
		return nil, err
	}
	return es.Launch(ctx, start)
}

// Launch is Start for a program that leaves the game's user folder alone.
func (es *Effects) Launch(ctx context.Context, start Start) (*Game, error) {
	mark := rand.Text()
	output, err := es.Private(mark)
	if err != nil {
		return nil, err
	}
	game := &Game{Stdout: output + ".stdout", Stderr: output + ".stderr"}
	in := &launched{Role: es.role, Mark: mark, Directory: start.Launch.Directory, Quit: start.Quit, Passwords: es.stager.fingerprintsOf(start.Launch)}
	in.InPlace = !slices.ContainsFunc(es.snapshot(), (*Effect).isProfile)
	for _, log := range append([]Log{{game.Stdout, start.Stdout}, {game.Stderr, start.Stderr}}, start.Logs...) {
		if log.Target != "" {
			in.Logs = append(in.Logs, keptLog{Log{files.Abs(log.Source), files.Abs(log.Target)}, stampOf(log.Source)})
		}
	}
	if game.Effect, err = es.record(ctx, in); err != nil {
		return nil, err
	}
	// An undo from another goroutine must wait for the process, or it would find none to stop.
	game.mu.Lock()
	if game.pending() {
		err = in.start(es.stager, start.Launch, game)
	} else {
		err = fault.New(fault.Interrupted, "the %s was stopped before it started", es.role)
	}
	game.mu.Unlock()
	if err != nil {
		_, _ = game.Undo(ctx) // it has no logs, and the first error is the cause
		return nil, err
	}
	return game, nil
}

// launched is the intent to start a process. Its PID and start time are known only
// afterwards, and go into a file of their own. Until then, recovery finds the process by
// a mark in its environment.
type launched struct {
	Role      machine.Role
	Mark      string
	Directory string
	InPlace   bool
	Quit      time.Duration
	Logs      []keptLog
	Passwords []fingerprint

	live *process.Process
}

func (*launched) kind() string { return "process" }

func (l *launched) describe() string {
	return fmt.Sprintf("stop the %s that was started in %s, and keep its logs", l.Role, l.Directory)
}

const processSuffix = ".process"

// file holds the process's identity. Its modification time is set to the last moment at
// which the process can have written anything: setting a time works on a full disk too.
func (l *launched) file(s *site) string {
	return filepath.Join(s.journal.Dir, string(l.Role)+"-"+l.Mark+processSuffix)
}

func (l *launched) start(s *Stager, launch process.Launch, game *Game) (err error) {
	if err := saveJSON(l.file(&s.site), process.Identity{}); err != nil {
		return fault.From(err)
	}
	if l.live, err = s.startProcess(launch.Marked(l.Mark), game); err != nil {
		return err
	}
	game.Process = l.live
	journal.Point()
	_ = saveJSON(l.file(&s.site), l.live.Identity) // without it, recovery goes by the mark
	journal.Point()
	return nil
}

func (s *Stager) startProcess(launch process.Launch, game *Game) (*process.Process, error) {
	s.starting.RLock()
	defer s.starting.RUnlock()
	p, err := process.Start(launch, game.Stdout, game.Stderr)
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.processes = append(s.processes, p)
	}
	return p, err
}

func (l *launched) undo(ctx context.Context, u *undoing) error {
	p, err := l.find(ctx, u.site)
	if err != nil {
		return err
	}
	file := l.file(u.site)
	if p != nil {
		// The game saves as it quits, perhaps after this process has been killed.
		if p.Identity.Running() {
			_ = os.Chtimes(file, time.Time{}, time.Now().Add(l.Quit))
		}
		journal.Point()
		if u.Stopped, err = p.Stop(ctx, l.Quit); err != nil {
			return err
		}
		journal.Point()
		setEnd(file, p.ExitTime().Add(2*time.Second)) // FAT rounds times up by that much
		u.note("PID %d: %s", p.Identity.PID, u.Stopped)
	} else {
		// No run saw the game end, so its logs' times stand in for that. A log that the user's
		// own game may have written since does not count.
		last := stampOf(file).Time
		for _, log := range l.Logs {
			if !l.InPlace || !files.Inside(log.Source, l.Directory) {
				last = max(last, stampOf(log.Source).Time)
			}
		}
		setEnd(file, time.Unix(0, last))
		u.Stopped.Outcome = process.AlreadyExited
	}
	for _, log := range l.Logs {
		journal.Point()
		u.fail(u.keepLog(log))
	}
	return nil
}

// setEnd sets the time of a process's file to end, or to now if that is earlier. If that
// fails, the undo may leave the wrong version of a user's file in place, but it keeps
// both versions.
func setEnd(path string, end time.Time) {
	if end.Before(time.Now()) {
		_ = os.Chtimes(path, time.Time{}, end)
	} else if file, err := os.OpenFile(path, os.O_WRONLY, 0); err == nil {
		// Rewriting a byte reads the clock that stamped the game's files, which may run ahead of ours.
		_, _ = file.WriteString("{")
		file.Close()
	}
}

// find returns nil if the process never started, or ended while no run watched.
func (l *launched) find(ctx context.Context, s *site) (_ *process.Process, err error) {
	if l.live != nil {
		return l.live, nil
	}
	var id process.Identity
	if loadJSON(l.file(s), &id); id.PID == 0 {
		if id, err = process.FindMarked(ctx, l.Mark); id.PID == 0 {
			return nil, err
		}
	}
	return process.Find(id, l.Role), nil
}

// ownedUntil is the last moment, in Unix nanoseconds, at which a game of this
// run in role can have written a file. A later change is the user's.
func (s *site) ownedUntil(role machine.Role) (until int64) {
	names, _ := namesIn(s.journal.Dir, func(name string) bool {
		return strings.HasPrefix(name, string(role)) && strings.HasSuffix(name, processSuffix)
	})
	for _, name := range names {
		until = max(until, stampOf(filepath.Join(s.journal.Dir, name)).Time)
	}
	return until
}
