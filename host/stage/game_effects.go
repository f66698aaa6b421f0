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

// Effects are the changes that a run makes for one game. After an effect has failed, Undo removes
// the part of it that happened.
type Effects struct {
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
func (es *Effects) Private(name string) (string, error) {
	if err := os.MkdirAll(es.private, 0o700); err != nil {
		return "", fault.From(err)
	}
	return filepath.Join(es.private, name), nil
}

// Undo stops the game if it runs, and takes back its remaining effects,
// the last first. The user's lists, preferences and folders are as before once every
// game that needed them is undone.
func (es *Effects) Undo(ctx context.Context) error {
	var problems []error
	for _, e := range undoOrder(es.snapshot()) {
		_, err := e.Undo(ctx)
		problems = append(problems, err)
	}
	if !es.running() {
		for _, key := range es.sharedKeys() {
			if key != foldersKey {
				problems = append(problems, es.release(ctx, key))
			}
		}
	}
	if !es.pending() {
		problems = append(problems, es.release(ctx, foldersKey))
		es.stager.releaseProfile(es)
		_ = files.RemoveAll(es.private) // else it goes with the journal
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

func (es *Effects) snapshot() []*Effect {
	es.mu.Lock()
	defer es.mu.Unlock()
	return slices.Clone(es.effects)
}

func (es *Effects) pending() bool  { return slices.ContainsFunc(es.snapshot(), (*Effect).pending) }
func (es *Effects) launched() bool { return slices.ContainsFunc(es.snapshot(), (*Effect).isProcess) }

func (es *Effects) running() bool {
	return slices.ContainsFunc(es.snapshot(), func(e *Effect) bool { return e.isProcess() && e.pending() })
}

func (es *Effects) record(ctx context.Context, in intent) (*Effect, error) {
	e, err := es.stager.record(ctx, in)
	if err != nil {
		return nil, err
	}
	e.owner = es
	es.mu.Lock()
	defer es.mu.Unlock()
	es.effects = append(es.effects, e)
	return e, nil
}

// claim records an effect on a world or character in the user folder. Two at
// once on one name would each take the other's files for the user's.
func (es *Effects) claim(ctx context.Context, what, name string, prepare func() (intent, error)) (*Effect, error) {
	if err := es.share(ctx, foldersKey, es.noteFolders); err != nil {
		return nil, err
	}
	s, key := es.stager, what+" "+files.Fold(name)
	s.sharing.Lock()
	defer s.sharing.Unlock()
	if other := s.claims[key]; other != nil && other.pending() {
		return nil, fault.Refuse("", "the %s %s is in use by another game of this run", what, name).WithFix("give each its own")
	}
	in, err := prepare()
	if err != nil {
		return nil, err
	}
	s.claims[key], err = es.record(ctx, in)
	return s.claims[key], err
}

// sharedEffect protects what several games write to. The first to need it
// makes it, and the last undoes it.
type sharedEffect struct {
	*Effect
	users map[*Effects]bool
}

func (es *Effects) share(ctx context.Context, key string, create func(context.Context) (*Effect, error)) error {
	s := es.stager
	s.sharing.Lock()
	defer s.sharing.Unlock()
	var err error
	if s.shared[key] == nil {
		var e *Effect
		if e, err = create(ctx); e == nil {
			return err
		}
		s.shared[key] = &sharedEffect{e, map[*Effects]bool{}}
	}
	s.shared[key].users[es] = true
	return err
}

func (es *Effects) sharedKeys() []string {
	es.stager.sharing.Lock()
	defer es.stager.sharing.Unlock()
	return slices.Sorted(maps.Keys(es.stager.shared))
}

func (es *Effects) release(ctx context.Context, key string) error {
	s := es.stager
	s.sharing.Lock()
	defer s.sharing.Unlock()
	shared := s.shared[key]
	if shared == nil {
		return nil
	}
	if delete(shared.users, es); len(shared.users) > 0 {
		return nil
	}
	_, err := shared.Undo(ctx)
	if !shared.pending() {
		delete(s.shared, key)
	}
	return err
}

// reserveProfile picks the first of client, client-2, ... that is free in the runtime folder.
func (s *Stager) reserveProfile(es *Effects, runtime string) string {
	path := s.reserve(files.Abs(runtime), string(es.role))
	for !s.Claim(path) {
		path = s.reserve(files.Abs(runtime), string(es.role))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	es.profile = path
	return path
}

// releaseProfile lets a later game of this run have the same path.
func (s *Stager) releaseProfile(es *Effects) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.reserved, es.profile)
	es.profile = ""
}
