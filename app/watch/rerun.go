package watch

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/sirupsen/logrus"

	"vtlua/bindings"
	"vtlua/host/base/fault"
	"vtlua/host/run/evidence"
	"vtlua/host/session"
	"vtlua/lua/runner"
	"vtlua/lua/vm"
)

// rerun is a run of tests, or a visit to the prompt, with a report of its own.
type rerun struct {
	number int
	label  string
	report *evidence.Report
	cut    *session.Cut
	files  []runner.File
}

// rerun runs the files and shows what their tests gave. With fresh, it stops the games first.
func (w *watch) rerun(ctx context.Context, paths []string, why string, fresh bool) {
	began := time.Now()
	if len(paths) == 0 && !fresh {
		w.say("no test file to run")
		return
	}
	w.runs++
	r := &rerun{number: w.runs, label: fmt.Sprint("run ", w.runs), files: runner.Unfinished(paths)}
	w.say("\n%s", strings.TrimSuffix("== "+r.label+", "+why, ", "))
	w.Record(w.tests.note(r, nil))
	if !w.record(ctx, r, fresh, func() error { return w.runTests(ctx, r) }) {
		return
	}
	result, outstanding := r.report.Result(), ""
	if !r.cut.Empty() {
		outstanding = "; the log scan follows"
	}
	w.Terminal.Interim(r.label, result, outstanding)
	w.tests.note(r, result)
	w.tests.adopt(r.files, began)
}

// prompt has a report of its own, so that what is tried there fails no test.
func (w *watch) prompt(ctx context.Context) {
	w.settleAll(ctx)
	defer w.Keys.lend()()
	w.record(ctx, &rerun{number: w.runs, label: "prompt"}, false, func() error {
		_ = w.env.Games.Within(ctx, session.Scope{Name: "prompt"}, func(context.Context) error { return w.Prompt() }) // the step holds the error
		return nil
	})
}

// record gives body a new report, which then awaits the scan of its part of the logs.
func (w *watch) record(ctx context.Context, r *rerun, fresh bool, body func() error) bool {
	e := w.env
	leave, err := e.Run.Enter(folder(r.label), w.Name+", "+r.label)
	if err != nil {
		w.show(err)
		return false
	}
	defer leave()
	r.report = e.Run.Report()
	if w.resume(ctx); fresh {
		e.Booter.Release()
		w.forgetInputs()
	}
	err = body()
	w.closeStrays()
	if s := e.Booter.Up(w.up()); s != nil && !s.Usable() {
		e.Booter.Release()
	}
	var uncut error
	if r.cut, uncut = e.Games.Cut(ctx); uncut != nil {
		e.Booter.Release()
	}
	if err = e.Run.Verdict(session.Distinct(err, uncut, fault.Ended(ctx))); err != nil {
		_ = r.report.Begin(evidence.Cleanup, "end the run", evidence.StepOptions{}).End(err)
	}
	w.pending = append(w.pending, r)
	return true
}

func folder(label string) string { return strings.ReplaceAll(label, " ", "-") }

// runTests leaves out a file that does not parse, so that the others still run.
func (w *watch) runTests(ctx context.Context, r *rerun) error {
	e, suite := w.env, w.Suite
	suite.Files, suite.KeepUp, suite.Options.First, suite.Options.SomeFiles = nil, true, w.up(), true
	stale := w.tests.takeDeleted()
	parser := e.NewVM()
	for _, file := range r.files {
		name := vm.ChunkName(file.Path)
		stale = append(stale, name)
		if _, err := parser.Load(file.Path); err != nil {
			_ = r.report.Begin(evidence.Scenario, "read "+name, evidence.StepOptions{File: name, Line: 1}).End(err)
		} else {
			suite.Files = append(suite.Files, file.Path)
		}
	}
	_ = parser.Close() // it ran nothing, so it has no file open
	e.Games.ForgetExpectations(stale)

	ran, err := e.RunTests(ctx, suite)
	for i, file := range r.files {
		if len(ran) > 0 && ran[0].Path == file.Path {
			r.files[i], ran = ran[0], ran[1:]
		}
	}
	reused := func(s evidence.StepResult) bool {
		return s.Test && !s.Skipped && (s.Session == suite.Options.First || s.Session == "" && s.CommandCount > 0)
	}
	if suite.Options.First != "" && slices.ContainsFunc(r.report.Result().Steps, reused) {
		r.report.WorldReused()
	}
	return err
}

// closeStrays closes the games that a script opened itself, as the end of a run does.
func (w *watch) closeStrays() {
	e := w.env
	up := e.Booter.Up(w.up())
	for _, m := range slices.Backward(e.Games.Members()) {
		if up == nil || m != up.Client && m != up.Server {
			_ = m.Close(e.Run.CleanupContext()) // its steps hold the errors
		}
	}
}

// settle finishes the reports whose logs have arrived.
func (w *watch) settle(ctx context.Context) {
	for len(w.pending) > 0 && w.pending[0].cut.Settle(ctx) {
		r := w.pending[0]
		w.pending = slices.Delete(w.pending, 0, 1)
		if r.number != w.runs {
			w.say("\nthe earlier run %d, now that its log is scanned:", r.number)
		}
		result := r.report.Finish(nil)
		bindings.Blame(r.files, result)
		w.noteBoot(r.label, result)
		w.Record(w.tests.note(r, result))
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
