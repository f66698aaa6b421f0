package session

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/formats/logs"
	"vtlua/host/machine/process"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
)

// flushTime is how long the log's last lines may take. BepInEx flushes every
// 2 s, and not when the game quits.
const flushTime = 6 * time.Second

// stop ends the present boot and scans its logs. The caller holds g.life. A
// failed scan fails the run, but not a restart.
func (g *Game) stop(ctx context.Context) error {
	b, scope := g.boot, run.In(ctx)
	if b == nil || b.stopped != "" {
		return nil
	}
	b.stopped = "not started"
	defer scope.Run.Hold()()
	defer b.release(scope.Run.Abandoned())
	if b.process == nil {
		if b.console == nil {
			return nil
		}
		b.stopped = "detached"
		return scope.Step(evidence.Cleanup, "detach from the operator's "+g.Title(), g.stepOptions("Disconnecting from "+g.program()), func() error {
			defer b.console.Close()
			return b.untold(ctx)
		})
	}
	err := scope.Step(evidence.Cleanup, "stop only the owned "+g.Title(), g.stepOptions("Stopping "+g.program()), func() error { return g.stopOwned(ctx, b) })
	scan := g.beginScan(scope.Report)
	b.logs.Required = b.ready.Load()
	var found error
	if rest := b.logs.Rest(ctx, &g.session.all.Expected, scope.Run.Abandoned()); !b.dismissed {
		rest.Scan(ctx)
		found = rest.Record(scope.Report)
	}
	if found != nil && b.failedByLog.Load() {
		scan.Skip("the start has failed on this log already")
	} else {
		_ = scan.End(found)
	}
	return err
}

// untold is a fatal error of the game for its stop to fail with: one that struck
// between tests, and that no step has.
func (b *boot) untold(ctx context.Context) error {
	if b.console == nil || b.dismissed {
		return nil
	}
	return charge(ctx, b.console.Err())
}

func (g *Game) beginScan(report *evidence.Report) *evidence.Step {
	options := g.stepOptions("Reading the " + g.Title() + "'s logs")
	options.Purpose = evidence.LogScan
	return report.Begin(evidence.Cleanup, evidence.ScanStep, options)
}

func (b *boot) release(abandoned bool) {
	if b.console != nil {
		b.console.Close()
	}
	if !abandoned && b.bridge != nil { // an abandoned script may still be using it
		b.bridge.Close()
	}
	if b.log != nil {
		b.log.Close()
	}
	if b.logs != nil {
		b.logs.Unity.Close()
	}
	if !abandoned && b.trace != nil {
		b.trace.Close()
	}
}

func (g *Game) stopOwned(ctx context.Context, b *boot) error {
	scope := run.In(ctx)
	report := scope.Report
	var unflushed error
	if !b.ready.Load() || scope.Run.Abandoned() { // it has no pins yet, or the script may still be using it
		b.failed.Store(true)
	} else {
		unflushed = b.awaitLastEcho(ctx)
	}
	if b.failed.Load() || unflushed != nil {
		g.diagnose(ctx, b)
	}
	g.publish(b, "")
	crash := b.process.PreloaderLog()
	b.endLife(fault.New(fault.Refused, "the %s is closed", g.Title()))
	var lost, untold error
	if b.ready.Load() { // else its start has failed with whatever struck it
		lost, untold = b.console.Err(), b.untold(ctx)
	}
	b.process.Info().CatchUp()
	asked, kept := b.logs.Unity.End(), &b.logs.Kept
	stopped, err := b.process.Stop(ctx, b.frozen)
	if b.stopped = stopped.String(); g.Spec.IsServer() {
		report.AddProvenance("serverStops", b.stopped)
	} else {
		report.Provenance(g.Name()+"Stop", b.stopped)
	}
	if crash != "" {
		_, _ = report.Keep(b.prefix+"game-2.preloader-1.log", crash) // the report remembers a failed write
	}
	if written := b.log.Path(); filepath.Ext(written) != ".log" { // LogOutput.log was locked, so BepInEx took LogOutput.log.1
		kept.BepInEx, _ = report.Keep(b.prefix+"game-0.log", written)
	}
	switch {
	case err != nil || untold != nil:
		return fault.Join(untold, err)
	case stopped.Outcome == process.Killed && g.Spec.IsServer() && g.Spec.Crossplay:
		return fault.New(fault.Failed, "the crossplay server was %s, and its lobby may fail later joins for hours", b.stopped).WithFix("raise quit_seconds")
	case b.dismissed || b.failed.Load() || fault.Fatal(lost):
		return nil // the run has that error already, or wants none
	case stopped.Outcome == process.AlreadyExited:
		return scope.Run.RedactError(g.exited(b))
	case ctx.Err() != nil || g.Spec.IsServer() && g.Spec.QuitSeconds == 0: // the user chose the kill
		report.Print(fmt.Sprintf("the %s was not given the time to save: %s\n", g.Title(), b.stopped))
		return unflushed
	}
	note, err := process.CheckQuit(g.Title(), b.process.Exit().Code, stopped, logs.ReadShutdown(kept.Unity, asked))
	if note != "" {
		report.Print(note + "\n")
	}
	return errors.Join(err, unflushed)
}

// awaitLastEcho waits until the log holds all that the game did for the run.
// Without that, a scan could pass on a log that lacks its end.
func (b *boot) awaitLastEcho(ctx context.Context) (err error) {
	mark := b.logs.LastCut()
	if b.broken.Load() || b.dismissed && mark == nil {
		return nil
	}
	if err := b.console.Err(); err != nil {
		return err
	}
	if b.failed.Load() { // it may be frozen, and the verdict no longer rests on its log
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, flushTime)
		defer cancel()
	}
	if !b.dismissed {
		if mark, err = b.console.RecentMark(ctx); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, 5*flushTime, fault.New(fault.Failed, "the game did not flush its log, so the log's end cannot be scanned"))
	defer cancel()
	ctx, release := b.console.Bind(ctx)
	defer release()
	if _, err = mark.Find(ctx, b.log); err != nil {
		return errors.Join(err, b.console.Err())
	}
	if b.dismissed || b.failed.Load() {
		return nil
	}
	// A kick that the last test caused may have been on its way at that test's end.
	return b.console.CheckIfMoved(ctx)
}
