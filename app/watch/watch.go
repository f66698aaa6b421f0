// Package watch is the loop of `vtlua test --watch`. The games stay up between
// runs. A saved Lua file reruns the test files that loaded it; a changed input
// of the project reboots first. Each run has a report of its own, which stays
// open until the game has flushed that run's log, while later runs go on. The
// outer report gets each file's latest outcome, and the teardown.
//
// Everything but the reading of keys happens on one goroutine.
package watch

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"vtlua/app"
	"vtlua/app/suite"
	"vtlua/bindings"
	"vtlua/host/base/fault"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/host/session"
	"vtlua/lua/projectfile"
	"vtlua/lua/runner"
	"vtlua/lua/vm"
)

const tick = 25 * time.Millisecond

type watch struct {
	app       *app.App
	selection suite.Selection
	suite     suite.Suite
	job       app.Job
	failed    *suite.FailedFiles // hears of files as they are about to run, and again with their outcome
	keys      *Keys

	env     *bindings.Env
	idle    session.Idle
	tests   *tests
	inputs  *inputs
	builder *builder // nil without --build

	runs       int
	pending    []*rerun
	failedBoot error
	broken     error  // why the project cannot be read
	said       string // the last word on what the watch waits for
}

// Run returns when the user quits. tests are those of the first run. It reads the
// project itself, since a broken one must not end the watch.
func Run(a *app.App, selection suite.Selection, tests suite.Suite, j app.Job, failed *suite.FailedFiles) error {
	ctx, r, err := a.StartRun(j)
	if err != nil {
		return err
	}
	w := &watch{app: a, selection: selection, suite: tests, job: j, failed: failed, keys: ReadKeys(os.Stdin), env: bindings.NewEnv(r, nil)}
	w.idle.Games = w.env.Games
	err = r.Supervise(ctx, func() error { return w.loop(ctx) })
	w.keys.Close()
	return app.ExitCode(r.Finish(err).ExitCode)
}

func (w *watch) loop(ctx context.Context) error {
	output := run.In(ctx).Report.Dir()
	w.tests, w.inputs = newTests(w.selection.Roots(), w.job.ProjectFile, output), newInputs(w.job.ProjectFile, output)
	if w.suite.Build {
		w.builder = w.watchSources()
	}
	if w.load(ctx) {
		w.rerun(ctx, absolute(w.suite.Files...), "", false)
	}
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for quit := false; !quit && ctx.Err() == nil; {
		w.settle(ctx)
		w.dropLost(ctx, w.idle.Lost())
		w.follow(ctx)
		select {
		case key := <-w.keys.pressed:
			quit = w.press(ctx, key)
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
	w.settleAll(ctx)
	w.resume(ctx)
	w.markOutdated()
	w.conclude(run.In(ctx).Report)
	return cmp.Or(w.broken, w.builder.unbuilt(), w.problem(ctx))
}

// follow acts on the files that have come to rest.
func (w *watch) follow(ctx context.Context) {
	w.buildIfSaved(ctx)
	if saved, built := w.tests.files.Poll(), w.inputs.files.Poll(); !saved || !built {
		return
	}
	if err := w.inputs.unfinished(); err != nil {
		w.status(fmt.Sprintf("waiting: %s (w boots anyway)", err))
		return
	}
	if changed := w.inputs.take(); len(changed) > 0 {
		w.restage(ctx, changed)
	} else if w.broken == nil {
		if affected, saved := w.tests.take(); len(affected) > 0 {
			w.rerun(ctx, affected, describe(saved), false)
		}
	}
	if len(w.pending) == 0 {
		w.status(w.summary(ctx) + "; " + w.keys.help())
	}
}

// restage reruns all files, after a reboot unless the session that is up loads none of the changed ones.
func (w *watch) restage(ctx context.Context, changed []string) {
	if w.up() != "" && w.inputs.concern(changed, w.up()) {
		w.say("\n%s, so the session %s stops", describe(changed), w.up())
		w.dismiss(ctx)
	}
	w.forgetInputs()
	describesProject := func(path string) bool { return slices.Contains(w.inputs.roots[path], everySession) }
	if reload := w.broken != nil || slices.ContainsFunc(changed, describesProject); !reload || w.load(ctx) {
		w.rerun(ctx, w.tests.takeAll(), describe(changed), false)
	}
}

// dismiss stops the games without judging what they did since the last run.
func (w *watch) dismiss(ctx context.Context) {
	w.idle.Dismiss()
	w.env.Current.Release(ctx)
}

// press reports whether the key ends the watch.
func (w *watch) press(ctx context.Context, key key) bool {
	switch key {
	case quit:
		return true
	case world:
		if w.inputs.files.Refresh(); len(w.inputs.take()) > 0 {
			w.dismiss(ctx)
		}
		if w.load(ctx) {
			w.rerun(ctx, w.tests.takeAll(), "a fresh world", true)
		}
	case prompt:
		w.prompt(ctx)
	case all, failures:
		switch failing := w.tests.failing(); {
		case w.broken != nil:
			w.show(w.broken)
		case key == all:
			w.rerun(ctx, w.tests.takeAll(), "all files", false)
		case len(failing) == 0:
			w.say("no file is failing")
		default:
			w.rerun(ctx, failing, "the failures", false)
		}
	default:
		w.said = ""
	}
	w.keys.next()
	return false
}

// load reads the project, and starts to follow its inputs as they are now.
func (w *watch) load(ctx context.Context) bool {
	// The project's file is taken before it is read, so that no save falls between.
	w.inputs.files.Refresh()
	w.inputs.files.Take()
	a := w.app
	if w.broken = a.LoadProject(w.job.ProjectFile); w.broken == nil {
		w.broken = w.selection.CheckSession(a.Project)
	}
	if w.broken != nil {
		w.show(w.broken)
		return false
	}
	w.env.Run.Machine = sync.OnceValues(a.Machine) // it depends on the project
	w.env.SetProject(a.Project)
	w.buildIfRedefined(ctx)
	if p := a.Project; p != nil {
		further := append(projectfile.Required(a.Work, w.job.ProjectFile), filepath.Join(p.Dir, "environments.json"))
		if sim := p.Sim.In(p.Dir); a.Sim && p.Sim != "" {
			further = append(append(further, sim), projectfile.Required(a.Work, sim)...)
		}
		w.inputs.follow(w.env, further)
	}
	return true
}

func (w *watch) forgetInputs() {
	if err := w.idle.ForgetInputs(); err != nil {
		w.show(err)
	}
}

// up names the session that is booted, or is "".
func (w *watch) up() string {
	_, name := w.env.Current.Up()
	return name
}

// resume checks the games after an idle time, in which one may have frozen or been played by hand.
func (w *watch) resume(ctx context.Context) {
	if ctx.Err() == nil {
		if err := w.idle.Resume(ctx); ctx.Err() == nil {
			w.dropLost(ctx, err)
		}
	}
}

// dropLost tears down the games if err says that one was lost while idle.
func (w *watch) dropLost(ctx context.Context, err error) {
	if err == nil {
		return
	}
	w.show(err)
	w.dismiss(ctx)
	w.say("no test was running; the next run boots anew")
}

// markOutdated takes back the outcomes that are older than a save or a build,
// which the watch was holding back or had not yet seen.
func (w *watch) markOutdated() {
	w.tests.files.Refresh()
	w.inputs.files.Refresh()
	affected, changed := w.tests.take()
	w.tests.discover()
	if built := w.inputs.take(); len(built) > 0 {
		affected, changed = w.tests.takeAll(), built
	}
	for _, path := range affected {
		w.tests.outcomes[path] = outcome{File: runner.File{Path: path}, outdatedBy: describe(changed)}
	}
	w.failed.Record(runner.Unfinished(affected))
}

// conclude records each file's latest outcome as a step of the outer report.
func (w *watch) conclude(report *evidence.Report) {
	w.say("\nthe latest outcome of each file:")
	for _, path := range slices.Sorted(maps.Keys(w.tests.outcomes)) {
		o, name := w.tests.outcomes[path], vm.ChunkName(path)
		step := report.Begin(evidence.Scenario, name, evidence.StepOptions{})
		switch {
		case o.outdatedBy != "":
			_ = step.End(fault.New(fault.Failed, "%s has not run since %s", name, o.outdatedBy).WithFix("let the watch rerun it before you quit"))
		case !o.passed():
			_ = step.End(fault.New(fault.Failed, "%s did not pass in %s", name, o.run).WithFix("read %s/%s in the evidence", folder(o.run), evidence.PageFile))
		case !o.executed:
			step.Skip("it ran no test")
		default:
			_ = step.End(nil)
		}
	}
}

// problem is what keeps the watch from passing although its files do.
func (w *watch) problem(ctx context.Context) error {
	if err := cmp.Or(w.failedBoot, w.tests.leftOut); err != nil {
		return err
	}
	var files []runner.File
	for _, o := range w.tests.outcomes {
		files = append(files, o.File)
	}
	return w.suite.Options.CheckSelection(ctx, files)
}

func (w *watch) summary(ctx context.Context) string {
	switch failing := len(w.tests.failing()); {
	case w.broken != nil:
		return "watching, until the project is corrected"
	case w.builder.failed():
		return "watching, until the mod builds"
	case failing > 0:
		return fmt.Sprintf("watching, %d of %d files failing", failing, len(w.tests.outcomes))
	}
	if problems := fault.Split(w.problem(ctx)); len(problems) > 0 {
		first, _, _ := strings.Cut(problems[0].Error(), "\n")
		return "watching, but " + first
	}
	return "watching"
}

// status says what the watch waits for, unless that is the last thing it said.
func (w *watch) status(text string) {
	if text != w.said {
		w.say("%s", text)
		w.said = text
	}
}

func (w *watch) say(format string, args ...any) {
	w.said = ""
	_, _ = w.app.Terminal.Write([]byte(w.env.Run.Secrets.Redact(fmt.Sprintf(format, args...))))
}

func (w *watch) show(err error) { w.say("\n%s", err) }

func describe(changed []string) string {
	name := vm.ChunkName(changed[0])
	if len(changed) > 1 {
		name += fmt.Sprintf(" and %d more", len(changed)-1)
	}
	return name + " changed"
}
