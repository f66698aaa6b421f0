package watch

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/sirupsen/logrus"

	"vtlua/app/repl"
	"vtlua/app/suite"
	"vtlua/host/base/fault"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/host/session"
	"vtlua/lua/runner"
	"vtlua/lua/vm"
)

// rerun is a run of tests, or a visit to the prompt, with a report of its own.
type rerun struct {
	number int
	label  string
	scope  *run.Scope
	cut    *session.Cut
	files  []runner.File
}

// rerun runs the files and shows what their tests gave. With fresh, it stops the games first.
func (w *watch) rerun(ctx context.Context, paths []string, why string, fresh bool) {
	began := time.Now()
	if w.builder.failed() {
		w.say("no test runs until the mod builds")
		return
	}
	if len(paths) == 0 && !fresh {
		w.say("no test file to run")
		return
	}
	w.runs++
	r := &rerun{number: w.runs, label: fmt.Sprint("run ", w.runs), files: runner.Unfinished(paths)}
	w.say("\n%s", strings.TrimSuffix("== "+r.label+", "+why, ", "))
	w.failed.Record(w.tests.note(r, nil))
	if !w.record(ctx, r, fresh, func(ctx context.Context) error { return w.runTests(ctx, r) }) {
		return
	}
	result, outstanding := r.scope.Report.Result(), ""
	if !r.cut.Empty() {
		outstanding = "; the log scan follows"
	}
	w.app.Terminal.Interim(r.label, result, outstanding)
	w.tests.note(r, result)
	w.tests.adopt(r.files, began)
}

// prompt has a report of its own, so that what is tried there fails no test.
func (w *watch) prompt(ctx context.Context) {
	w.settleAll(ctx)
	defer w.keys.lend()()
	w.record(ctx, &rerun{number: w.runs, label: "prompt"}, false, func(ctx context.Context) error {
		_ = session.Test{Name: "prompt"}.Run(ctx, w.env.Games, func(ctx context.Context) error { // the step holds the error
			return repl.Open(ctx, w.app, w.env, repl.Options{Input: w.keys})
		})
		return nil
	})
}

// record gives body a new report, which then awaits the scan of its part of the logs.
func (w *watch) record(ctx context.Context, r *rerun, fresh bool, body func(context.Context) error) bool {
	e := w.env
	ctx, scope, err := run.Nest(ctx, folder(r.label), w.job.Name+", "+r.label)
	if err != nil {
		w.show(err)
		return false
	}
	r.scope = scope
	if w.resume(ctx); fresh {
		e.Current.Release(ctx)
		w.forgetInputs()
	}
	err = body(ctx)
	up, _ := e.Current.Up()
	// What a script opened itself is closed, as at the end of a run.
	if e.Games.CloseAll(ctx, up); up != nil && !up.Usable() {
		e.Current.Release(ctx)
	}
	var uncut error
	if r.cut, uncut = w.idle.Cut(ctx); uncut != nil {
		e.Current.Release(ctx)
	}
	if err = e.Games.Verdict(ctx, fault.Distinct(err, uncut, fault.Ended(ctx))); err != nil {
		_ = r.scope.Report.Begin(evidence.Cleanup, "end the run", evidence.StepOptions{}).End(err)
	}
	w.pending = append(w.pending, r)
	return true
}

func folder(label string) string { return strings.ReplaceAll(label, " ", "-") }

// runTests leaves out a file that does not parse, so that the others still run.
func (w *watch) runTests(ctx context.Context, r *rerun) error {
	e, tests := w.env, w.suite
	tests.Files, tests.KeepUp, tests.Options.First, tests.Options.SomeFiles = nil, true, w.up(), true
	stale := w.tests.takeDeleted()
	for _, file := range r.files {
		name := vm.ChunkName(file.Path)
		stale = append(stale, name)
		if err := vm.CheckSyntax(file.Path); err != nil {
			_ = r.scope.Report.Begin(evidence.Scenario, "read "+name, evidence.StepOptions{File: name, Line: 1}).End(err)
		} else {
			tests.Files = append(tests.Files, file.Path)
		}
	}
	e.Games.Expected.Forget(stale)

	ran, err := tests.Run(ctx, e)
	for i, file := range r.files {
		if len(ran) > 0 && ran[0].Path == file.Path {
			r.files[i], ran = ran[0], ran[1:]
		}
	}
	reused := func(s evidence.StepResult) bool {
		return s.Test && !s.Skipped && (s.Session == tests.Options.First || s.Session == "" && s.CommandCount > 0)
	}
	if tests.Options.First != "" && slices.ContainsFunc(r.scope.Report.Result().Steps, reused) {
		r.scope.Report.WorldReused()
	}
	return err
}

// settle finishes the reports whose logs have arrived.
func (w *watch) settle(ctx context.Context) {
	for len(w.pending) > 0 && w.pending[0].cut.Settle(ctx) {
		r := w.pending[0]
		w.pending = slices.Delete(w.pending, 0, 1)
		if r.number != w.runs {
			w.say("\nthe earlier run %d, now that its log is scanned:", r.number)
		}
		result := r.scope.Finish(nil)
		suite.Blame(r.files, result)
		w.noteBoot(r.label, result)
		w.failed.Record(w.tests.note(r, result))
		w.said = ""
		logUse()
	}
}

// noteBoot remembers a boot whose log failed. Later runs in that game do not see
// those lines again, and their passing does not mend it.
func (w *watch) noteBoot(label string, result *evidence.Result) {
	if !slices.ContainsFunc(result.Steps, func(s evidence.StepResult) bool { return s.Boot && s.Parent == 0 }) {
		return
	}
	w.failedBoot = nil
	if slices.ContainsFunc(result.Findings, func(f evidence.Finding) bool { return f.Failed && f.Test == "" }) {
		w.failedBoot = fault.New(fault.Failed, "the game logged a failure outside any test in %s, and has not booted since", label).
			WithFix("read %s/%s in the evidence; w boots again", folder(label), evidence.PageFile)
	}
}

// logUse lets -v show whether a long watch grows.
func logUse() {
	if logrus.IsLevelEnabled(logrus.DebugLevel) {
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		logrus.Debugf("in use: %d goroutines, %d KiB of heap", runtime.NumGoroutine(), memory.HeapAlloc>>10)
	}
}

func (w *watch) settleAll(ctx context.Context) {
	for w.settle(ctx); len(w.pending) > 0; w.settle(ctx) {
		time.Sleep(tick)
	}
}
