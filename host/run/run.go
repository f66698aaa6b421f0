// Package run is one run of vtlua: its report, its machine, the fatal errors
// that no script can take back, and the cleanup that follows every outcome.
package run

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"vtlua/host/base/fault"
	"vtlua/host/base/secret"
	"vtlua/host/machine"
	"vtlua/host/run/evidence"
	"vtlua/host/stage"
	"vtlua/host/stage/journal"
)

// Options describe a run.
type Options struct {
	Evidence evidence.Options
	Command  string // what the user ran, for whoever finds the lock taken
	// Machine is called at most once, and only when a game is needed.
	Machine func() (*machine.Machine, error)
	InPlace bool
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

	opts    Options
	top     *evidence.Report
	report  atomic.Pointer[evidence.Report]
	polling atomic.Int32
	watchdog

	staging sync.Mutex
	stager  *stage.Stager

	mu       sync.Mutex
	fatal    []error // that no step has failed with yet
	cleanups []func(context.Context)
	finished bool
}

// Start claims the output folder.
func Start(opts Options) (*Run, error) {
	if opts.Evidence.Secrets == nil {
		opts.Evidence.Secrets = new(secret.Set)
	}
	r := &Run{opts: opts, Secrets: opts.Evidence.Secrets, Machine: sync.OnceValues(opts.Machine), InPlace: opts.InPlace}
	r.stuck = make(chan error, 1)
	err := r.open(opts.Evidence)
	r.top = r.Report()
	return r, err
}

func (r *Run) open(options evidence.Options) error {
	report, err := evidence.Open(options)
	if err != nil {
		return err
	}
	if r.opts.Observe != nil {
		r.opts.Observe(report)
	}
	r.report.Store(report)
	return nil
}

// Report is where the run records what happens now.
func (r *Run) Report() *evidence.Report { return r.report.Load() }

// Nest records what body does in a report of its own, in a sub-folder: one arm
// of a regression, or one rerun. The lock and the games are still the run's.
func (r *Run) Nest(folder, name string, body func() error) (*evidence.Result, error) {
	leave, err := r.Enter(folder, name)
	if err != nil {
		return nil, err
	}
	defer leave()
	return r.Report().Finish(r.Verdict(body())), nil
}

// Enter is Nest for a caller that finishes the report itself, perhaps after it has left.
func (r *Run) Enter(folder, name string) (leave func(), err error) {
	outer := r.Report()
	options := r.opts.Evidence
	options.Dir, options.Name, options.RunID = outer.Reserve(folder), name, outer.RunID()
	return func() { r.report.Store(outer) }, r.open(options)
}

// MayOpen refuses a new game where that would be wrong.
func (r *Run) MayOpen() error {
	switch {
	case r.opts.Dry:
		return fault.New(fault.Refused, "--list opens no game").WithFix("open it in setup(...), not in the file's body")
	case r.Polling():
		return fault.New(fault.Refused, "vt.eventually must not start a game, since it would repeat that")
	}
	return r.over()
}

// CleanupContext is for what must be undone even though the run was interrupted.
func (r *Run) CleanupContext() context.Context { return r.opts.Cleanup }

// Stager takes the lock, and undoes what an earlier run left, when first needed.
func (r *Run) Stager(ctx context.Context) (*stage.Stager, error) {
	r.staging.Lock()
	defer r.staging.Unlock()
	if r.stager != nil {
		return r.stager, nil
	}
	m, err := r.Machine()
	if err != nil {
		return nil, err
	}
	if err := r.over(); err != nil {
		return nil, err
	}
	report := r.Report()
	stager, err := stage.Open(ctx, m, journal.Run{ID: report.RunID(), Name: r.opts.Command, Output: report.Dir()}, r.Secrets)
	if err != nil {
		return nil, err
	}
	for _, recovered := range stager.Recovered {
		report.Print(recovered.String() + "\n")
	}
	context.AfterFunc(r.opts.Cleanup, stager.Kill)
	r.stager = stager
	return stager, nil
}

func (r *Run) over() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.finished {
		return fault.New(fault.Interrupted, "the run has ended")
	}
	return nil
}

// Poll refuses mutations until the returned function is called.
func (r *Run) Poll() (done func()) {
	r.polling.Add(1)
	return func() { r.polling.Add(-1) }
}

// Polling reports whether mutations are refused.
func (r *Run) Polling() bool { return r.polling.Load() > 0 }

// Step records body as one step.
func (r *Run) Step(phase evidence.Phase, name string, options evidence.StepOptions, body func() error) error {
	step := r.Report().Begin(phase, name, options)
	return step.End(body())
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
	cleanups := r.cleanups
	r.cleanups, r.finished = nil, true
	r.mu.Unlock()
	for _, cleanup := range slices.Backward(cleanups) {
		cleanup(r.opts.Cleanup)
	}
	r.staging.Lock()
	defer r.staging.Unlock()
	if r.stager != nil {
		_ = r.Step(evidence.Cleanup, "release the user's folder as it was", evidence.StepOptions{}, func() error { return r.stager.Close(r.opts.Cleanup) })
	}
	if err = r.Verdict(err); r.Report() != r.top { // the watchdog gave up on a script inside Nest
		r.Report().Finish(err)
	}
	return r.top.Finish(err)
}
