package session

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"vtlua/host/evidence"
	"vtlua/host/fault"
	"vtlua/host/process"
	"vtlua/host/stage"
	"vtlua/host/wire"
)

// flushTime is how long the log's last lines may take. BepInEx flushes every
// 2 s, and not when the game quits.
const flushTime = 6 * time.Second

// Close stops an owned game or detaches from an attached one, and undoes all
// that was staged for it. Each part is a Cleanup step, and runs whatever became
// of the one before.
func (m *Member) Close(ctx context.Context) error {
	m.life.Lock()
	defer m.life.Unlock()
	if m.closed {
		return nil
	}
	m.closed = true
	g := m.session.games
	g.mu.Lock()
	g.members = slices.DeleteFunc(g.members, func(other *Member) bool { return other == m })
	g.mu.Unlock()

	mayStillHost := !m.owned() && m.boot != nil && m.boot.Actor != nil && !m.boot.atMenu()
	problems := []error{m.stop(ctx)}
	if m.effects == nil {
		return errors.Join(problems...)
	}
	if m.hosted != nil && mayStillHost {
		m.hosted.Leave()
		m.report().Provenance("hostWorldLeftInPlace", m.hosted.Name)
	} else if m.hosted != nil {
		problems = append(problems, m.undo(ctx, "move the hosted world from the client's local worlds into the evidence", m.hosted.Effect,
			func(o stage.Outcome, _ error) { m.report().Provenance("hostWorldEvidence", o.Kept) }))
	}
	if m.Staged != nil {
		problems = append(problems, m.undo(ctx, "remove the disposable install", m.Staged.Effect, func(o stage.Outcome, err error) {
			state := "removed"
			if exists(m.Staged.Dir) && err != nil {
				state = "kept, removal refused: " + fault.From(err).Message
			}
			m.report().Provenance("disposableInstall", state)
			m.report().Provenance(m.Name()+"SourceInstall", string(o.Source))
		}))
	} else if m.owned() && m.Client != nil && m.Client.InPlace {
		m.report().Provenance("clientSourceInstall", string(stage.NotApplicable))
	}
	return errors.Join(append(problems, m.cleanup("put back the user's files that the "+m.Name()+" touched", func() error { return m.effects.Undo(ctx) }))...)
}

func (m *Member) cleanup(name string, body func() error) error {
	return m.session.games.Run.Step(evidence.Cleanup, name, m.session.options(m.role()), body)
}

func (m *Member) undo(ctx context.Context, name string, effect *stage.Effect, record func(stage.Outcome, error)) error {
	return m.cleanup(name, func() error {
		outcome, err := effect.Undo(ctx)
		record(outcome, err)
		for _, note := range outcome.Notes {
			m.report().Print(note + "\n")
		}
		return err
	})
}

func (b *Boot) atMenu() bool {
	state, _ := b.Actor.Pushed()
	return state == wire.MainMenu && b.Actor.World() == ""
}

// stop ends the present boot and scans its logs. The caller holds m.life. A
// failed scan fails the run, but not a restart.
func (m *Member) stop(ctx context.Context) error {
	b := m.boot
	if b == nil || b.stopped != "" {
		return nil
	}
	b.stopped = "not started"
	defer b.release()
	if b.game == nil {
		if b.Actor == nil {
			return nil
		}
		b.stopped = "detached"
		return m.cleanup("detach from the operator's "+m.Name(), func() error { b.Actor.Close(); return nil })
	}
	err := m.cleanup("stop only the owned "+m.Name(), func() error { return m.stopOwned(ctx, b) })
	_ = m.cleanup("scan run logs", func() error { return m.scan(ctx, b) })
	return err
}

func (b *Boot) release() {
	if b.Actor != nil {
		b.Actor.Close()
	}
	if b.log != nil {
		b.log.Close()
	}
	if b.unity != nil {
		b.unity.Close()
	}
	if b.trace != nil {
		b.trace.Close()
	}
}

func (m *Member) stopOwned(ctx context.Context, b *Boot) error {
	unflushed := b.awaitLastEcho(ctx)
	if b.failed || unflushed != nil {
		m.diagnose(ctx, b)
	}
	m.publish("")
	crash := m.preloaderLog(b)
	b.endLife(fault.New(fault.Refused, "the %s is closed", m.Name()))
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
	case outcome.Stopped.Outcome == process.AlreadyExited && !b.failed:
		return m.exited(b)
	case b.failed || fault.Fatal(unflushed):
		return nil // the run has that error already
	}
	return unflushed
}

// awaitLastEcho waits until the log holds all that the game did for the run.
// Without that, a scan could pass on a log that lacks its end.
func (b *Boot) awaitLastEcho(ctx context.Context) (err error) {
	if b.Actor == nil || b.broken {
		return nil
	}
	mark := b.Actor.Marked()
	if err := b.Actor.Err(); err != nil {
		return err
	}
	if b.failed { // it may be frozen, and the verdict no longer rests on its log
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
	return nil
}

func (m *Member) noteStop(how string) {
	key := "clientStop"
	if m.Server != nil {
		key = "serverStops"
		how = strings.TrimPrefix(m.report().Result().Provenance[key]+"; "+how, "; ")
	}
	m.report().Provenance(key, how)
}

// diagnose records what a failed game was doing, before the stop changes that.
func (m *Member) diagnose(ctx context.Context, b *Boot) {
	const tailLines = 80
	state := struct {
		UTC      time.Time   `json:"utc"`
		PID      int         `json:"pid"`
		Running  bool        `json:"running"`
		ExitCode *int        `json:"exitCode"`
		Status   wire.Fields `json:"status"`
	}{UTC: time.Now().UTC(), PID: b.game.Process.Identity.PID, Running: true}
	if code, known := b.game.Process.ExitCode(); known {
		state.Running, state.ExitCode = false, &code
	} else if b.Actor != nil {
		state.Status, _ = b.Actor.Status(ctx) // null says that it did not answer
	}
	report, prefix := m.report(), m.Name()+"-failure-"
	// The report remembers a failed write.
	_, _ = report.WriteJSON(prefix+"diagnostic.json", state)
	for name, tail := range map[string][]string{"bepinex-tail.log": b.log.Tail(tailLines), "player-tail.log": b.unity.Tail(tailLines)} {
		if file, err := report.Create(prefix + name); err == nil {
			_, _ = file.Write([]byte(strings.Join(append(tail, ""), "\n")))
			_ = file.Close()
		}
	}
}

func fileIsEmpty(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.Size() == 0
}

// CloseNow is Close for a script, whose deadline must not cut a teardown short.
func (m *Member) CloseNow(context.Context) error {
	if m.session.games.Run.Polling() {
		return fault.New(fault.Refused, "vt.eventually must not close a game")
	}
	return m.Close(m.session.games.Run.CleanupContext())
}
