package session

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/formats/logs"
	"vtlua/host/machine/process"
	"vtlua/host/run/evidence"
)

// flushTime is how long the log's last lines may take. BepInEx flushes every
// 2 s, and not when the game quits.
const flushTime = 6 * time.Second

// stop ends the present boot and scans its logs. The caller holds m.life. A
// failed scan fails the run, but not a restart.
func (m *Member) stop(ctx context.Context) error {
	b := m.boot
	if b == nil || b.stopped != "" {
		return nil
	}
	g := m.session.games
	b.stopped = "not started"
	defer g.Run.Hold()()
	defer b.release(g.Run.Abandoned())
	if b.game == nil {
		if b.Actor == nil {
			return nil
		}
		b.stopped = "detached"
		return m.cleanup("detach from the operator's "+m.Name(), func() error { b.Actor.Close(); return nil })
	}
	err := m.cleanup("stop only the owned "+m.Name(), func() error { return m.stopOwned(ctx, b) })
	scan := m.report().Begin(evidence.Cleanup, ScanStep, m.session.options(m.role()))
	if found := m.scan(ctx, b); found != nil && b.doomed.Load() {
		scan.Skip("the start has failed on this log already")
	} else {
		_ = scan.End(found)
	}
	return err
}

func (b *Boot) release(abandoned bool) {
	if b.Actor != nil {
		b.Actor.Close()
	}
	if b.log != nil {
		b.log.Close()
	}
	if b.unity != nil {
		b.unity.Close()
	}
	if !abandoned && b.trace != nil {
		b.trace.Close()
	}
}

func (m *Member) stopOwned(ctx context.Context, b *Boot) error {
	var unflushed error
	if !b.ready.Load() || m.session.games.Run.Abandoned() { // it has no pins yet, or the script may still be using it
		b.failed.Store(true)
	} else {
		unflushed = b.awaitLastEcho(ctx)
	}
	if b.failed.Load() || unflushed != nil {
		m.diagnose(ctx, b)
	}
	m.publish("")
	crash := m.preloaderLog(b)
	b.endLife(fault.New(fault.Refused, "the %s is closed", m.Name()))
	asked := b.unity.End()
	outcome, err := b.game.Undo(ctx)
	b.stopped = outcome.Stopped.String()
	m.noteStop(b.stopped)
	if crash != "" {
		_, _ = m.report().Keep(b.kept.prefix+"game-2.preloader-1.log", crash) // the report remembers a failed write
	}
	if written := b.log.Path(); written != b.kept.source { // the first was locked
		b.kept.bepinex, _ = m.report().Keep(b.kept.prefix+"game-0.log", written)
	}
	switch {
	case err != nil:
		return err
	case outcome.Stopped.Outcome == process.Killed && m.Server != nil && m.Server.Crossplay:
		return fault.New(fault.Failed, "the crossplay server was %s, and its lobby may fail later joins for hours", b.stopped).WithFix("raise quit_seconds")
	case b.dismissed:
		return nil
	case fault.Fatal(unflushed) && m.session.games.claim(unflushed):
		return unflushed
	case b.failed.Load() || fault.Fatal(unflushed):
		return nil // the run has that error already
	case outcome.Stopped.Outcome == process.AlreadyExited:
		return m.session.games.Run.RedactError(m.exited(b))
	case ctx.Err() != nil || m.Server != nil && m.Server.QuitSeconds == 0: // the user chose the kill
		m.report().Print(fmt.Sprintf("the %s was not given the time to save: %s\n", m.Name(), b.stopped))
		return unflushed
	}
	note, err := b.game.Process.CheckQuit(outcome.Stopped, logs.ReadShutdown(b.kept.unity, asked))
	if note != "" {
		m.report().Print(note + "\n")
	}
	return errors.Join(err, unflushed)
}

// awaitLastEcho waits until the log holds all that the game did for the run.
// Without that, a scan could pass on a log that lacks its end.
func (b *Boot) awaitLastEcho(ctx context.Context) (err error) {
	if b.broken.Load() {
		return nil
	}
	mark := b.Actor.Marked()
	if n := len(b.waiting); b.dismissed && n == 0 {
		return nil
	} else if b.dismissed {
		mark = b.waiting[n-1].mark
	}
	if err := b.Actor.Err(); err != nil {
		return err
	}
	if b.failed.Load() { // it may be frozen, and the verdict no longer rests on its log
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, flushTime)
		defer cancel()
	}
	if mark == nil {
		if mark, err = b.Actor.Mark(ctx); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, 5*flushTime, fault.New(fault.Failed, "the game did not flush its log, so the log's end cannot be scanned"))
	defer cancel()
	ctx, release := b.Actor.Bind(ctx)
	defer release()
	if _, err = mark.Find(ctx, b.log); err != nil {
		return errors.Join(err, b.Actor.Err())
	}
	if b.dismissed || b.failed.Load() {
		return nil
	}
	// A kick that the last test caused may have been on its way at that test's end.
	return b.Actor.CheckIfMoved(ctx)
}

func (m *Member) noteStop(how string) {
	key := "clientStop"
	if m.Server != nil {
		key = "serverStops"
		how = strings.TrimPrefix(m.report().Result().Provenance[key]+"; "+how, "; ")
	}
	m.report().Provenance(key, how)
}
