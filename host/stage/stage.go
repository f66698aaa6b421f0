// Package stage makes every change that a run needs outside its output folder,
// and takes each back: profiles, worlds, characters, the user's server lists,
// and the game's processes.
//
// Open takes the lock and recovers earlier runs. Each game then gets its Effects,
// with a method for each kind of change. An effect is journalled before it begins, and
// has one undo, which teardown and Recover share. An undo may be cut off
// anywhere and repeated, writes no journal line, and deletes nothing of the
// user's: it moves. Nothing is undone while its game may be running.
package stage

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/base/secret"
	"vtlua/host/machine"
	"vtlua/host/machine/process"
	"vtlua/host/stage/journal"
)

// Stager holds the lock and the journal of one run, through any number of
// boots. It is safe for concurrent use.
type Stager struct {
	// Recovered is what Open undid of earlier runs, for the user to see.
	Recovered []Recovery

	site
	lock *journal.Lock

	mu        sync.Mutex
	games     []*Effects
	processes []*process.Process
	reserved  map[string]bool // evidence folders that an intent names
	claims    map[string]*Effect
	closed    bool

	// starting is read-locked from a process's start until processes has it, so that it is never taken for the user's.
	starting sync.RWMutex

	sharing sync.Mutex
	shared  map[string]*sharedEffect
}

// Open locks the machine's user folder for run, and undoes what interrupted
// runs left. Logs are copied with secrets masked.
func Open(ctx context.Context, m *machine.Machine, run journal.Run, secrets *secret.Set) (*Stager, error) {
	return open(ctx, journal.Acquire, m, run, secrets)
}

// OpenShared is Open for a run that starts only dedicated servers, beside others that do.
func OpenShared(ctx context.Context, m *machine.Machine, run journal.Run, secrets *secret.Set) (*Stager, error) {
	return open(ctx, journal.Share, m, run, secrets)
}

func open(ctx context.Context, take func(context.Context, string, journal.Run) (*journal.Lock, error), m *machine.Machine, run journal.Run, secrets *secret.Set) (*Stager, error) {
	lock, err := take(ctx, m.UserData, run)
	if err != nil {
		return nil, err
	}
	s := newStager(m, lock, secrets)
	err = lock.Holding(ctx, func(beside bool) (err error) {
		if s.Recovered, err = recoverAll(ctx, m, lock, beside, false); err == nil {
			s.journal, err = lock.Begin(files.Abs(m.Data), run)
		}
		return err
	})
	if err != nil {
		return nil, errors.Join(err, lock.Release())
	}
	return s, nil
}

func newStager(m *machine.Machine, lock *journal.Lock, secrets *secret.Set) *Stager {
	s := &Stager{site: site{machine: m, secrets: secrets}, lock: lock, reserved: map[string]bool{}, claims: map[string]*Effect{}, shared: map[string]*sharedEffect{}}
	s.removeLater = s.leaveToLast
	return s
}

// Effects gathers the changes for one game, from its staging through its restarts
// to its teardown. What they keep goes into the folder evidence.
func (s *Stager) Effects(role machine.Role, evidence string) *Effects {
	s.mu.Lock()
	defer s.mu.Unlock()
	private := filepath.Join(s.journal.Dir, string(role)+"-"+strconv.Itoa(len(s.games)+1))
	es := &Effects{stager: s, role: role, evidence: files.Abs(evidence), private: private}
	s.games = append(s.games, es)
	return es
}

// Kill ends every game of the run at once, as on a second Ctrl-C. It never
// waits, whatever else is in progress.
func (s *Stager) Kill() {
	s.mu.Lock()
	processes := slices.Clone(s.processes)
	s.mu.Unlock()
	for _, p := range processes {
		_ = p.Kill() // whoever stops the process reports that it lives
	}
}

// Close undoes whatever is left, the last game first, and releases the lock.
// What it cannot undo stays in the journal. Once ctx is done it only kills.
func (s *Stager) Close(ctx context.Context) error {
	s.mu.Lock()
	games, closed := slices.Clone(s.games), s.closed
	s.closed = true
	s.mu.Unlock()
	if closed {
		return nil
	}
	var problems []error
	for _, es := range slices.Backward(games) {
		problems = append(problems, es.Undo(ctx))
	}
	if !slices.ContainsFunc(games, (*Effects).pending) && len(s.shared) == 0 {
		problems = append(problems, s.finish(ctx))
	}
	s.journal.Close()
	return errors.Join(append(problems, s.lock.Release())...)
}

// reserve picks a folder in dir that nothing has or will have: name, name-2, ...
func (s *Stager) reserve(dir, name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for n := 1; ; n++ {
		if path := numbered(filepath.Join(dir, name), n); !s.reserved[path] && !files.Taken(path) {
			s.reserved[path] = true
			return path
		}
	}
}

// record journals an intent. Only then may its effect begin.
func (s *Stager) record(ctx context.Context, in intent) (*Effect, error) {
	if err := fault.Ended(ctx); err != nil {
		return nil, err
	}
	entry, err := s.journal.Append(in.kind(), in)
	if err != nil {
		return nil, err
	}
	return &Effect{site: &s.site, intent: in, entry: entry}, nil
}
