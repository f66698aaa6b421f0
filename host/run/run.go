// Package run is one run of vtlua: its machine and lock, the scopes in which
// things happen and are judged, and the cleanup that follows every outcome.
package run

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"vtlua/host/base/fault"
	"vtlua/host/base/secret"
	"vtlua/host/machine"
	"vtlua/host/run/evidence"
	"vtlua/host/stage"
	"vtlua/host/stage/journal"
)

// Recover undoes what interrupted runs have left on a machine, or only lists it.
type Recover func(ctx context.Context, m *machine.Machine, dryRun bool) ([]stage.Recovery, error)

// Options describe a run.
type Options struct {
	Evidence evidence.Options
	Command  string // what the user ran, for whoever finds the lock taken
	// Machine is called at most once, and only when a game is needed.
	Machine func() (*machine.Machine, error)
	// RecoverOthers, if set, is for the runs that have changed the machine without its lock.
	RecoverOthers Recover
	InPlace       bool
	// Dry opens no game: the files are only being listed.
	Dry bool
	// Observe subscribes handlers to each report that the run opens.
	Observe func(*evidence.Report)
	// Cleanup outlives the run's own context. When it ends too, the games are
	// killed at once and the rest is left to the journal.
	Cleanup context.Context
}

// Run is safe for concurrent use.
type Run struct {
	Secrets *secret.Set
	Machine func() (*machine.Machine, error)
	InPlace bool

	opts Options
	top  *Scope
	watchdog

	staging sync.Mutex
	stagers map[string]*stage.Stager // by the machine's user folder
	private *stage.Effects

	mu       sync.Mutex
	nested   map[*Scope]bool       // those with a report of their own that is not finished
	charged  map[fault.Origin]bool // the fatal errors that a scope has
	cleanups []func(context.Context)
	finished bool
}

// Start claims the output folder. The returned context is ctx in the run's outermost scope.
func Start(ctx context.Context, opts Options) (context.Context, *Run, error) {
	if opts.Evidence.Secrets == nil {
		opts.Evidence.Secrets = new(secret.Set)
	}
	r := &Run{opts: opts, Secrets: opts.Evidence.Secrets, Machine: sync.OnceValues(opts.Machine), InPlace: opts.InPlace,
		stagers: map[string]*stage.Stager{}, nested: map[*Scope]bool{}, charged: map[fault.Origin]bool{}}
	r.stuck = make(chan error, 1)
	report, err := r.open(opts.Evidence)
	r.top = &Scope{Run: r, Report: report}
	return r.top.Context(ctx), r, err
}

func (r *Run) open(options evidence.Options) (*evidence.Report, error) {
	report, err := evidence.Open(options)
	if err == nil && r.opts.Observe != nil {
		r.opts.Observe(report)
	}
	return report, err
}

// MayOpen refuses a new game where that would be wrong.
func (r *Run) MayOpen() error {
	if r.opts.Dry {
		return fault.New(fault.Refused, "--list opens no game").WithFix("open it in setup(...), not in the file's body")
	}
	return r.over()
}

// Stager takes the lock, and undoes what an earlier run left, when first needed.
func (r *Run) Stager(ctx context.Context) (*stage.Stager, error) {
	m, err := r.Machine()
	if err != nil {
		return nil, err
	}
	return r.StagerOn(ctx, m)
}

// Lock opens the Stager. With serversOnly, it lets in other runs that say the same, until it is called without.
func (r *Run) Lock(ctx context.Context, serversOnly bool) error {
	m, err := r.Machine()
	if err != nil {
		return err
	}
	if serversOnly {
		_, err = r.openStager(ctx, m, stage.OpenShared)
		return err
	}
	stager, err := r.StagerOn(ctx, m)
	if err != nil {
		return err
	}
	return stager.Alone(ctx)
}

// StagerOn is Stager for the run's machine or one of its spares.
func (r *Run) StagerOn(ctx context.Context, m *machine.Machine) (*stage.Stager, error) {
	return r.openStager(ctx, m, stage.Open)
}

func (r *Run) openStager(ctx context.Context, m *machine.Machine, open func(context.Context, *machine.Machine, journal.Run, *secret.Set) (*stage.Stager, error)) (*stage.Stager, error) {
	r.staging.Lock()
	defer r.staging.Unlock()
	if stager := r.stagers[m.UserData]; stager != nil {
		return stager, nil
	}
	if err := r.over(); err != nil {
		return nil, err
	}
	report := r.top.Report
	show := func(recovered []stage.Recovery) {
		for _, one := range recovered {
			report.Print(one.String() + "\n")
		}
	}
	if r.opts.RecoverOthers != nil {
		recovered, err := r.opts.RecoverOthers(ctx, m, false)
		show(recovered)
		report.Warn(err) // they have not touched the saves, so this run is safe without
	}
	stager, err := open(ctx, m, journal.Run{ID: report.RunID(), Name: r.opts.Command, Output: report.Dir()}, r.Secrets)
	if err != nil {
		return nil, err
	}
	show(stager.Recovered)
	context.AfterFunc(r.opts.Cleanup, stager.Kill)
	if r.stagers[m.UserData] = stager; r.private == nil {
		r.private = stager.Effects(machine.Server, report.Dir())
	}
	return stager, nil
}

// Claim takes a port for this run, unless a run beside it has that.
func (r *Run) Claim(what string) bool {
	r.staging.Lock()
	defer r.staging.Unlock()
	for _, stager := range r.stagers {
		if !stager.Claim(what) {
			return false
		}
	}
	return true
}

// Private is a path for a file of the run's own, outside the evidence. It goes with the run.
func (r *Run) Private(ctx context.Context, name string) (string, error) {
	if _, err := r.Stager(ctx); err != nil {
		return "", err
	}
	return r.private.Private(name)
}

func (r *Run) over() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.finished {
		return fault.New(fault.Interrupted, "the run has ended")
	}
	return nil
}

// Defer adds a cleanup, which records its own steps. The last one runs first.
func (r *Run) Defer(cleanup func(context.Context)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cleanups = append(r.cleanups, cleanup)
}

// Finish cleans up and writes the result. err is a failure outside any step.
func (r *Run) Finish(err error) *evidence.Result {
	r.mu.Lock()
	cleanups, abandoned := r.cleanups, slices.Collect(maps.Keys(r.nested))
	r.cleanups, r.finished = nil, true
	r.mu.Unlock()
	ctx := r.top.Cleanup()
	for _, cleanup := range slices.Backward(cleanups) {
		cleanup(ctx)
	}
	r.staging.Lock()
	defer r.staging.Unlock()
	if len(r.stagers) > 0 {
		_ = r.top.Step(evidence.Cleanup, "release the user's folder as it was", evidence.StepOptions{Title: "Putting your files back"}, func() (err error) {
			for _, stager := range r.stagers {
				err = errors.Join(err, stager.Close(ctx))
			}
			return err
		})
	}
	for _, inner := range abandoned {
		inner.Finish(err)
	}
	return r.top.Finish(err)
}
