package stage

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"vtlua/host/base/fault"
	"vtlua/host/base/secret"
	"vtlua/host/machine"
	"vtlua/host/machine/process"
	"vtlua/host/stage/journal"
)

// intent is the journal's record of one effect, written before the effect begins. It
// holds all that the undo needs.
type intent interface {
	kind() string
	// describe is the undo as an order, such as "remove the profile X".
	describe() string
	// undo returns an error only while something is left to undo.
	undo(ctx context.Context, u *undoing) error
}

// blankIntents has one intent of every kind, to decode into.
func blankIntents() []intent {
	return []intent{new(launched), new(madeProfile), new(placedWorld), new(addedCharacter), new(backedUp), new(userFolders), new(savedPreferences),
		new(madeFolder), new(protectedMod), new(serverLists)}
}

// site is what an undo needs to know of the run that made the effect, which is this run
// or a crashed one.
type site struct {
	machine *machine.Machine
	journal *journal.Journal
	secrets *secret.Set
	// Recovery does not know the crashed run's passwords, and finds them in its logs by
	// these.
	fingerprints []fingerprint
	// removeLater, beside other runs, hands over a profile that cannot be removed yet.
	removeLater func(context.Context, *madeProfile) bool
}

// undoing is one undo in progress.
type undoing struct {
	*site
	Outcome
	// These fail a live run, although they leave nothing to undo.
	failures []error
}

// Outcome is what an undo did.
type Outcome struct {
	Kept    string          // the folder that its files went to, if any did
	Notes   []string        // what the user should be told
	Source  Verdict         // of a profile
	Remains bool            // a profile that could not be removed
	Stopped process.Stopped // of a process
}

func (u *undoing) note(format string, args ...any) {
	u.Notes = append(u.Notes, fmt.Sprintf(format, args...))
}

func (u *undoing) fail(err error) {
	if err != nil {
		u.failures = append(u.failures, fault.From(err))
	}
}

// Effect is one journalled change.
type Effect struct {
	site   *site
	intent intent
	entry  *journal.Entry
	owner  *Effects // whose game must have stopped first, if any

	mu      sync.Mutex
	outcome Outcome
	undone  atomic.Bool
	left    atomic.Bool
}

// Undo takes the effect back. It is refused while its game may be
// running. Once it has succeeded, it only repeats its outcome.
func (e *Effect) Undo(ctx context.Context) (Outcome, error) {
	outcome, failures, err := e.undo(ctx)
	return outcome, errors.Join(append(failures, err)...)
}

func (e *Effect) undo(ctx context.Context) (_ Outcome, failures []error, _ error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.undone.Load() || e.left.Load() {
		return e.outcome, nil, nil
	}
	u := &undoing{site: e.site}
	if e.isProfile() {
		u.Source = Unknown
	}
	var err error
	switch {
	case e.isProcess(): // an ended ctx kills it
		err = e.intent.undo(ctx, u)
	case e.owner != nil && e.owner.running():
		err = fmt.Errorf("the %s is not proven to have stopped", e.owner.role)
	case ctx.Err() != nil:
		err = fault.Ended(ctx)
	default:
		err = e.intent.undo(ctx, u)
	}
	if err != nil {
		return u.Outcome, u.failures, e.unfinished(err)
	}
	// If the journal cannot be marked, a recovery only repeats this undo.
	_ = e.site.journal.MarkUndone(e.entry)
	e.outcome = u.Outcome
	e.undone.Store(true)
	return e.outcome, u.failures, nil
}

func (e *Effect) unfinished(err error) error {
	cause := fault.From(err)
	if cause.Fix != "" {
		return cause
	}
	return fault.New(cause.Kind, "cannot %s: %w", e.intent.describe(), err).WithFix("remove the cause, then run `vtlua recover`")
}

func (e *Effect) isProcess() bool {
	_, is := e.intent.(*launched)
	return is
}

func (e *Effect) isProfile() bool {
	_, is := e.intent.(*madeProfile)
	return is
}

func (e *Effect) pending() bool { return !e.undone.Load() }
