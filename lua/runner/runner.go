// Package runner finds and runs test files written in busted's vocabulary. It
// knows no game: a Host boots sessions, applies timeouts and records outcomes.
//
// One session is up at a time, so a run makes a pass over the files for each.
// The first pass takes the tests that need none, and those of the first session
// that it meets. Later passes run the enclosing hooks again.
package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"vtlua/host/base/fault"
	"vtlua/lua/assertions"
	"vtlua/lua/vm"
)

// Host is the run around the tests.
type Host interface {
	// Prepare precedes each hook or test that needs the session: it boots it, or
	// boots it again after a fatal error. After an error it is not asked again,
	// and the session's remaining tests fail with that error.
	Prepare(ctx context.Context, session string) error
	// Release says that no more tests need the session.
	Release(ctx context.Context, session string)
	// Step runs body under the timeout and records the outcome. Its result is the
	// verdict. If Pending accepts body's error, the test is skipped, not failed.
	Step(ctx context.Context, info Info, body func(context.Context) error) error
	// Skip records a test that is declared pending.
	Skip(info Info, reason string)
	// Stopped ends the run. Teardown hooks still run, unless the context is done.
	Stopped() bool
}

// Info describes a step.
type Info struct {
	Name    string // of the enclosing blocks and the test, joined by spaces
	File    string // the test file, as vm.ChunkName spells it
	Line    int
	Tags    []string
	Session string // "" when none is needed
	// IsHook marks what is not a test: a setup, a teardown, or the body of a file
	// or a describe. It is worth recording only when it fails.
	IsHook bool
	Rerun  int // how often the test has run before
}

// Options select tests. A test must pass every kind of selection that is given.
type Options struct {
	Filters     []string // Lua patterns or plain texts, one of which is in the full name
	Tags        []string
	ExcludeTags []string
	Session     string
	SomeFiles   bool   // the files are a part of those named, so a tag or a filter may select nothing
	Bail        bool   // stop at the first failure
	First       string // the session that is up already, whose tests then come first
	// Grace is how long each finally and after_each may take once the test's own
	// time is up; 0 means 10 seconds.
	Grace time.Duration
	// Failed is called as soon as a failure is known, and perhaps again for the same one.
	// For a test's own failure that is before its finally and after_each. Its time does not
	// count against the test's timeout.
	Failed func(context.Context, Info, error, vm.Locals)
	// Again is asked after each run of a test. While it says so the test runs again at once,
	// with its before_each and after_each. No other test follows: it would meet what those runs left.
	Again func(_ context.Context, _ Info, failed bool) bool
}

// File is the outcome of one test file.
type File struct {
	Path     string   // as it was given
	Failed   bool     // a test, a hook or its loading
	Finished bool     // false when the run stopped before all its tests had run
	Requires []string // absolute paths of the other Lua files that it loaded
	Tests    []string // the full names of the selected tests
	Declared bool     // every body ran to its end, so Tests is whole
}

// Unfinished gives the files' outcomes before they have run.
func Unfinished(paths []string) []File {
	files := make([]File, len(paths))
	for i, path := range paths {
		files[i].Path = path
	}
	return files
}

// Runner runs files once, in one interpreter.
type Runner struct {
	vm      *vm.VM
	host    Host
	options Options
	spies   *assertions.Library

	declaring *block   // whose body runs
	running   *attempt // the test or hook that runs

	first    bool     // this is the first pass
	session  string   // of this pass
	sessions []string // all that selected tests need, in order
	up       []string // to release after this pass
	broken   map[string]error
	failed   bool
	reran    bool
	seenTags map[string]bool // of every test and block that was declared, selected or not
}

// New adds the test vocabulary and the assertions to v's globals.
func New(v *vm.VM, host Host, options Options) *Runner {
	if options.Grace == 0 {
		options.Grace = 10 * time.Second
	}
	r := &Runner{vm: v, host: host, options: options, broken: map[string]error{}, seenTags: map[string]bool{}}
	r.spies = assertions.Install(v)
	v.L.SetFuncs(v.L.G.Global, r.vocabulary())
	// Suites often begin by requiring busted, some to take the words from it.
	busted := v.L.SetFuncs(v.L.NewTable(), r.vocabulary())
	for _, name := range []string{"assert", "spy", "stub", "mock", "match"} {
		busted.RawSetString(name, v.L.GetGlobal(name))
	}
	v.Provide("busted", busted)
	return r
}

// Use is called by session.use with the session's resolved name. In the body of
// a file or a describe it marks that block's tests as needing the session, and
// reports true: nothing must boot yet. In a test or a hook it reports false.
func (r *Runner) Use(name string) (collecting bool, err error) {
	b := r.declaring
	if r.running != nil {
		b = r.running.block
	}
	switch {
	case b == nil:
	case b.session != "" && b.session != name:
		err = fault.New(fault.Invalid, "these tests use the session %q, and cannot use %q too", b.session, name).
			WithFix("use each session in a describe or a file of its own")
	case r.running == nil:
		b.session = name
	default:
		r.up = include(r.up, name)
	}
	return r.declaring != nil, err
}

// Declaring reports whether the body of a file or of a describe is running.
func (r *Runner) Declaring() bool { return r.declaring != nil }

func include(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// Run parses all files and then runs their tests. Outcomes go to the Host; the
// error is only that of files which cannot be read or parsed.
func (r *Runner) Run(ctx context.Context, paths []string) ([]File, error) {
	roots, err := r.parse(paths)
	if err != nil {
		return nil, err
	}
	if r.first = true; r.options.First != "" {
		r.sessions = []string{r.options.First}
	}
	r.pass(ctx, roots)
	r.first = false
	for i := 1; i < len(r.sessions); i++ {
		r.session = r.sessions[i]
		r.pass(ctx, roots)
	}
	files := make([]File, len(roots))
	for i, root := range roots {
		r.refuseEmpty(ctx, root)
		files[i] = root.outcome()
	}
	return files, nil
}

// refuseEmpty fails the outermost blocks that define no test, as one whose loop had nothing to go through.
func (r *Runner) refuseEmpty(ctx context.Context, b *block) {
	const fix = `write it("name", function() ... end), or pending("name") for now; `
	switch {
	case b.isTest || b.exposed || r.stopped(ctx):
	case b.has(func(c *block) bool { return c.hasContent || !c.done || c.bodyFailed }):
		for _, c := range b.children {
			r.refuseEmpty(ctx, c)
		}
	case b.parent == nil:
		r.fail(ctx, b, b.hookInfo("load", b.line), fault.New(fault.Failed, "the file defines no test").
			WithFix(fix+"give a helper a name that does not end in _spec.lua or _test.lua"))
	default:
		r.fail(ctx, b, b.hookInfo("load", b.line), fault.At(fmt.Sprintf("%s:%d", b.source, b.line), fault.New(fault.Failed, "the block defines no test").
			WithFix(fix+"if a loop makes its tests, look at what that goes through")))
	}
}

func (r *Runner) pass(ctx context.Context, roots []*block) {
	for _, root := range roots {
		r.vm.SetScript(root.file.Path)
		r.visit(ctx, root)
	}
	for _, session := range r.up {
		r.host.Release(ctx, session)
	}
	r.up = nil
}

// List returns the selected tests, pending ones too. It runs the bodies of files
// and describes, and no hook or test. It does not use the Host, which may be nil.
func (r *Runner) List(ctx context.Context, paths []string) ([]Info, error) {
	roots, err := r.parse(paths)
	if err != nil {
		return nil, err
	}
	lister := &lister{}
	r.host = lister
	var infos []Info
	var files []File
	for _, root := range roots {
		r.vm.SetScript(root.file.Path)
		r.expandAll(ctx, root)
		for t := range root.tests() {
			infos = append(infos, t.info())
		}
		files = append(files, root.outcome())
	}
	return infos, errors.Join(append(lister.errs, r.options.CheckSelection(ctx, files), fault.Ended(ctx))...)
}

// lister is the Host of a listing, which only has bodies to run.
type lister struct {
	Host
	errs []error
}

func (l *lister) Stopped() bool { return false }

func (l *lister) Step(ctx context.Context, _ Info, body func(context.Context) error) error {
	err := body(ctx)
	l.errs = append(l.errs, err)
	return err
}

func (r *Runner) parse(paths []string) ([]*block, error) {
	var roots []*block
	var errs []error
	for _, path := range paths {
		body, err := r.vm.Load(path)
		errs = append(errs, err)
		roots = append(roots, &block{body: body, line: 1, insulated: true, file: &File{Path: path}, source: vm.ChunkName(path)})
	}
	return roots, errors.Join(errs...)
}

func (r *Runner) stopped(ctx context.Context) bool {
	return ctx.Err() != nil || r.options.Bail && r.failed || r.reran || r.host.Stopped()
}

var errPending = errors.New("pending")

// Pending reports whether err only says that the test called pending, and why.
func Pending(err error) (reason string, ok bool) {
	if !errors.Is(err, errPending) {
		return "", false
	}
	reason, _ = fault.From(err).Data["reason"].(string)
	return reason, true
}
