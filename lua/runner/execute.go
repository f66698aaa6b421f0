package runner

import (
	"context"
	"errors"
	"slices"
	"time"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/lua/assertions"
	"vtlua/lua/vm"
)

// attempt is the test or hook that runs.
type attempt struct {
	block   *block
	inTest  bool // and not in one of its hooks
	finally []lua.LValue
	pending error
}

// step has the host run body, and returns the failure, if it is one.
func (r *Runner) step(ctx context.Context, b *block, info Info, body func(context.Context) error) error {
	loaded := len(r.vm.Sources())
	err := r.host.Step(ctx, info, body)
	for _, path := range r.vm.Sources()[loaded:] {
		b.file.Requires = include(b.file.Requires, path)
	}
	if _, pending := Pending(err); err == nil || pending {
		return nil
	}
	r.failed, b.file.Failed = true, true
	if r.options.Failed != nil {
		r.options.Failed(ctx, info, err, r.vm.Locals())
	}
	return err
}

// expand runs the body of a file or a describe, which declares its children.
func (r *Runner) expand(ctx context.Context, b *block) {
	if b.done {
		return
	}
	b.done = true
	err := r.step(ctx, b, b.hookInfo("load", b.line), func(ctx context.Context) error {
		r.declaring = b
		defer r.spies.Into(b.spyScope())()
		defer func() { r.declaring = nil }()
		_, err := r.vm.Call(ctx, b.body)
		return err
	})
	if err != nil {
		b.children, b.hooks, b.bodyFailed = nil, nil, true
	}
	b.children = slices.DeleteFunc(b.children, func(c *block) bool {
		c.session = b.session
		leftOut := r.options.Session != "" && c.session != r.options.Session && (c.isTest || c.session != "")
		b.hasContent = b.hasContent || leftOut // its body never runs, and may hold tests
		return leftOut
	})
}

func (r *Runner) expandAll(ctx context.Context, b *block) {
	if !b.isTest && !r.stopped(ctx) {
		defer b.enter(r.vm)()
		r.expand(ctx, b)
		for _, c := range b.children {
			r.expandAll(ctx, c)
		}
	}
}

// due reports whether b is a test that this pass has still to run.
func (r *Runner) due(b *block) bool {
	return b.isTest && !b.done && (b.session == "" || b.session == r.session)
}

func (r *Runner) visit(ctx context.Context, b *block) {
	if r.stopped(ctx) || !r.first && !b.has(r.due) {
		return
	}
	if b.isTest {
		r.test(ctx, b)
		return
	}
	defer b.enter(r.vm)()
	r.expand(ctx, b)
	// As in busted, a describe's body runs only after the enclosing setup. But whether that
	// setup needs a booted session is known only when all bodies below it have run.
	if b.session != "" {
		for _, c := range b.children {
			r.expandAll(ctx, c)
		}
	}
	needed := b.has(func(c *block) bool { return !c.done && c.body != nil })
	if b.session != "" && needed {
		r.sessions = include(r.sessions, b.session)
		if r.first {
			r.session = r.sessions[0]
		}
		if b.session != r.session {
			return
		}
	}
	b.blocked, b.lazyStarted = nil, false
	if b.parent != nil {
		b.blocked = b.parent.blocked
	}
	hooked := b.blocked == nil && !r.stopped(ctx) && (needed || b.session == "" && !r.options.narrows())
	if hooked {
		b.blocked = r.setUp(ctx, b, setup)
	}
	for _, c := range b.children {
		r.visit(ctx, c)
	}
	if b.lazyStarted {
		r.tearDown(ctx, b, lazyTeardown)
	}
	if hooked {
		r.tearDown(ctx, b, teardown)
	}
}

func (r *Runner) prepare(ctx context.Context, session string) error {
	if session != "" && r.broken[session] == nil {
		r.up = include(r.up, session)
		r.broken[session] = r.host.Prepare(ctx, session)
	}
	return r.broken[session]
}

// setUp runs every hook of the kind, as busted does even after one has failed,
// and returns what the block's tests then fail with.
func (r *Runner) setUp(ctx context.Context, b *block, kind string) (blocked error) {
	for _, h := range b.hooks[kind] {
		if ctx.Err() != nil || r.host.Stopped() {
			break
		}
		if err := r.prepare(ctx, b.session); err != nil {
			return err
		}
		if err := r.hook(ctx, b, kind, h); err != nil && blocked == nil {
			// The tests do not take over the hook's kind of error, since none of their own
			// assertions has failed.
			blocked = fault.New(fault.Failed, "not run, because its %s failed: %w", kind, err)
		}
	}
	return blocked
}

func (r *Runner) tearDown(ctx context.Context, b *block, kind string) {
	for _, h := range b.hooks[kind] {
		// A session that was already broken has failed a test, and has nothing to tear down.
		if ctx.Err() != nil || r.broken[b.session] != nil {
			return
		}
		if err := r.prepare(ctx, b.session); err != nil {
			r.fail(ctx, b, b.hookInfo(kind, h.line), err)
		} else {
			_ = r.hook(ctx, b, kind, h) // step has recorded it
		}
	}
}

func (r *Runner) fail(ctx context.Context, b *block, info Info, err error) {
	_ = r.step(ctx, b, info, func(context.Context) error { return err })
}

func (r *Runner) hook(ctx context.Context, b *block, kind string, h hook) error {
	return r.step(ctx, b, b.hookInfo(kind, h.line), func(ctx context.Context) error {
		r.running = &attempt{block: b}
		defer r.spies.Into(&b.setupSpies)()
		defer func() { r.running = nil }()
		_, err := r.vm.Call(ctx, h.body)
		return err
	})
}

func (r *Runner) test(ctx context.Context, t *block) {
	if t.body == nil {
		t.done = true
		r.host.Skip(t.info(), "pending")
		return
	}
	blocked := t.parent.blocked
	for _, b := range t.ancestors() {
		if blocked == nil && !b.lazyStarted {
			b.lazyStarted, b.blocked = true, r.setUp(ctx, b, lazySetup)
		}
		if blocked == nil {
			blocked = b.blocked
		}
	}
	if ctx.Err() != nil || r.host.Stopped() {
		return
	}
	if t.done = true; blocked == nil {
		blocked = r.prepare(ctx, t.session)
	}
	if blocked != nil {
		r.fail(ctx, t, t.info(), blocked)
		return
	}
	for info := t.info(); ; info.Rerun++ {
		err := r.step(ctx, t, info, func(testCtx context.Context) error { return r.attempt(ctx, testCtx, t) })
		if r.options.Again == nil || r.stopped(ctx) || !r.options.Again(ctx, info, err != nil) {
			r.reran = info.Rerun > 0
			return
		}
	}
}

// attempt runs a test between its hooks. As in busted, a failed before_each
// stops at its block, and the after_each hooks run from that block outwards.
func (r *Runner) attempt(runCtx, ctx context.Context, t *block) error {
	a := &attempt{block: t}
	r.running = a
	defer func() { r.running = nil }()
	var spies assertions.Scope
	defer spies.End()
	defer r.spies.Into(&spies)()
	var errs []error
	var locals vm.Locals // of the first error
	note := func(kind string, err error) {
		// An interruption is told once, not for every hook that it stops.
		if _, pending := Pending(err); err == nil || pending || len(errs) > 0 && runCtx.Err() != nil {
			return
		}
		if len(errs) == 0 {
			locals = r.vm.Locals()
		}
		e := *fault.From(err)
		if kind != "" {
			e.Message = "in " + kind + ": " + e.Message
		}
		errs = append(errs, &e)
	}
	entered := t.ancestors()
	for i, b := range entered {
		for _, h := range b.hooks[beforeEach] {
			if len(errs) == 0 || ctx.Err() == nil {
				_, err := r.vm.Call(ctx, h.body)
				note(beforeEach, err)
			}
		}
		if len(errs) > 0 {
			entered = entered[:i+1]
			break
		}
	}
	if len(errs) == 0 {
		a.inTest = true
		_, err := r.vm.CallTest(ctx, t.body)
		a.inTest = false
		note("", err)
	}
	if len(errs) > 0 && r.options.Failed != nil {
		deadline, limited := ctx.Deadline()
		left := time.Until(deadline)
		r.options.Failed(ctx, t.info(), errors.Join(errs...), locals)
		if limited && left > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeoutCause(runCtx, left, fault.New(fault.Timeout, "the cleanup did not end within the test's time"))
			defer cancel()
		}
	}
	for _, body := range slices.Backward(a.finally) {
		note("finally", r.cleanUp(runCtx, ctx, body))
	}
	for _, b := range slices.Backward(entered) {
		for _, h := range b.hooks[afterEach] {
			note(afterEach, r.cleanUp(runCtx, ctx, h.body))
		}
	}
	switch len(errs) {
	case 0:
		return a.pending // also when the test caught it
	case 1:
		return errs[0]
	}
	return errors.Join(errs...)
}

// cleanUp calls body under the test's context or, once that has ended, under a
// short one of its own. When the whole run is over it calls nothing.
func (r *Runner) cleanUp(runCtx, ctx context.Context, body lua.LValue) error {
	if err := fault.Ended(runCtx); err != nil {
		return err
	}
	if ctx.Err() != nil {
		own, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
		defer cancel(nil)
		defer context.AfterFunc(runCtx, func() { cancel(context.Cause(runCtx)) })()
		var stop context.CancelFunc
		ctx, stop = context.WithTimeoutCause(own, r.options.Grace, fault.New(fault.Timeout, "the cleanup did not end within %v", r.options.Grace))
		defer stop()
	}
	_, err := r.vm.Call(ctx, body)
	return err
}
