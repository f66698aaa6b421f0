package stage

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/machine"
)

// Actor is one game's share of a run. After an effect has failed, Undo removes
// the part of it that happened.
type Actor struct {
	stager   *Stager
	role     machine.Role
	evidence string
	private  string
	profile  string // reserved for it; guarded by the stager's mutex

	mu      sync.Mutex
	effects []*Effect
}

// Private is a path outside the evidence for a file that the game writes with
// passwords in it. It lasts until Undo.
func (a *Actor) Private(name string) (string, error) {
	if err := os.MkdirAll(a.private, 0o700); err != nil {
		return "", fault.From(err)
	}
	return filepath.Join(a.private, name), nil
}

// Undo stops the game if it runs, and takes back the actor's remaining effects,
// the last first. The user's lists, preferences and folders are as before once every
// actor that needed them is undone.
func (a *Actor) Undo(ctx context.Context) error {
	var problems []error
	for _, e := range undoOrder(a.snapshot()) {
		_, err := e.Undo(ctx)
		problems = append(problems, err)
	}
	if !a.running() {
		for _, key := range a.sharedKeys() {
			if key != foldersKey {
				problems = append(problems, a.release(ctx, key))
			}
		}
	}
	if !a.pending() {
		problems = append(problems, a.release(ctx, foldersKey))
		a.stager.releaseProfile(a)
		_ = files.RemoveAll(a.private) // else it goes with the journal
	}
	return errors.Join(problems...)
}

// undoOrder is the processes and then the rest, each the last first.
func undoOrder(effects []*Effect) []*Effect {
	var processes, rest []*Effect
	for _, e := range slices.Backward(effects) {
		if e.isProcess() {
			processes = append(processes, e)
		} else {
			rest = append(rest, e)
		}
	}
	return append(processes, rest...)
}

func (a *Actor) snapshot() []*Effect {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.effects)
}

func (a *Actor) pending() bool  { return slices.ContainsFunc(a.snapshot(), (*Effect).pending) }
func (a *Actor) launched() bool { return slices.ContainsFunc(a.snapshot(), (*Effect).isProcess) }

func (a *Actor) running() bool {
	return slices.ContainsFunc(a.snapshot(), func(e *Effect) bool { return e.isProcess() && e.pending() })
}

func (a *Actor) record(ctx context.Context, in intent) (*Effect, error) {
	e, err := a.stager.record(ctx, in)
	if err != nil {
		return nil, err
	}
	e.actor = a
	a.mu.Lock()
	defer a.mu.Unlock()
	a.effects = append(a.effects, e)
	return e, nil
}

// claim records an effect on a world or character in the user folder. Two at
// once on one name would each take the other's files for the user's.
func (a *Actor) claim(ctx context.Context, what, name string, prepare func() (intent, error)) (*Effect, error) {
	if err := a.share(ctx, foldersKey, a.noteFolders); err != nil {
		return nil, err
	}
	s, key := a.stager, what+" "+files.Fold(name)
	s.sharing.Lock()
	defer s.sharing.Unlock()
	if other := s.claims[key]; other != nil && other.pending() {
		return nil, fault.Refuse("", "the %s %s is in use by another game of this run", what, name).WithFix("give each its own")
	}
	in, err := prepare()
	if err != nil {
		return nil, err
	}
	s.claims[key], err = a.record(ctx, in)
	return s.claims[key], err
}

// sharedEffect protects what several games write to. The first to need it
// makes it, and the last undoes it.
type sharedEffect struct {
	*Effect
	users map[*Actor]bool
}

func (a *Actor) share(ctx context.Context, key string, create func(context.Context) (*Effect, error)) error {
	s := a.stager
	s.sharing.Lock()
	defer s.sharing.Unlock()
	var err error
	if s.shared[key] == nil {
		var e *Effect
		if e, err = create(ctx); e == nil {
			return err
		}
		s.shared[key] = &sharedEffect{e, map[*Actor]bool{}}
	}
	s.shared[key].users[a] = true
	return err
}

func (a *Actor) sharedKeys() []string {
	a.stager.sharing.Lock()
	defer a.stager.sharing.Unlock()
	return slices.Sorted(maps.Keys(a.stager.shared))
}

func (a *Actor) release(ctx context.Context, key string) error {
	s := a.stager
	s.sharing.Lock()
	defer s.sharing.Unlock()
	shared := s.shared[key]
	if shared == nil {
		return nil
	}
	if delete(shared.users, a); len(shared.users) > 0 {
		return nil
	}
	_, err := shared.Undo(ctx)
	if !shared.pending() {
		delete(s.shared, key)
	}
	return err
}

// reserveProfile picks the first of client, client-2, ... that is free in the runtime folder.
func (s *Stager) reserveProfile(a *Actor, runtime string) string {
	path := s.reserve(files.Abs(runtime), string(a.role))
	s.mu.Lock()
	defer s.mu.Unlock()
	a.profile = path
	return path
}

// releaseProfile lets a later game of this run have the same path.
func (s *Stager) releaseProfile(a *Actor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.reserved, a.profile)
	a.profile = ""
}
