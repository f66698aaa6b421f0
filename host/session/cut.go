package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/formats/logs"
	"vtlua/host/run/evidence"
)

// ScanStep names the step that holds a scan's verdict.
const ScanStep = "scan run logs"

// Cut is what the open games logged up to one moment, since the Cut before it.
// It lets games outlive a report: each line is judged once, for one report.
type Cut struct {
	slices   []*slice
	report   *evidence.Report
	deadline time.Time
}

// Cut ends the present report's part of the logs. Expectations made in a hook or
// a file's body stay in force, for the idle time and the stop.
func (g *Games) Cut(ctx context.Context) (*Cut, error) {
	c := &Cut{report: g.Run.Report(), deadline: time.Now().Add(5 * flushTime)}
	err := g.eachLive(func(m *Member, b *Boot) (err error) {
		if b.game == nil { // an attached game's log is not judged
			b.chapters = nil
			return nil
		}
		s := &slice{member: m, boot: b, chapters: b.chapters, expected: slices.Clone(g.expected), mark: b.Actor.Marked()}
		if s.mark == nil {
			if s.mark, err = b.Actor.Mark(ctx); err != nil {
				return err
			}
		}
		s.ends = b.unbufferedEnds()
		b.chapters, b.waiting, c.slices = nil, append(b.waiting, s), append(c.slices, s)
		return nil
	})
	g.expected = slices.DeleteFunc(g.expected, func(e expectation) bool { return e.in.Test || e.in.File == "" })
	return c, err
}

// unbufferedEnds are the present ends of Unity's log and the process's outputs.
func (b *Boot) unbufferedEnds() []logs.Position {
	if b.outputs == nil {
		b.outputs = []*logs.Follower{logs.Follow(b.game.Stdout), logs.Follow(b.game.Stderr)}
		for _, output := range b.outputs {
			output.Close() // nobody waits on it
		}
	}
	return []logs.Position{b.unity.End(), b.outputs[0].End(), b.outputs[1].End()}
}

// Empty reports whether there is nothing to scan.
func (c *Cut) Empty() bool { return len(c.slices) == 0 }

// Settle records the scan in the Cut's report and returns true, unless a game
// has yet to flush its log. It never waits. Cuts are settled in their order.
func (c *Cut) Settle(ctx context.Context) bool {
	for _, s := range c.slices {
		if s.results != nil {
			continue
		}
		b := s.boot
		_, unflushed := s.mark.Find(withoutWaiting(), b.log)
		if unflushed != nil && ctx.Err() == nil && b.Actor.Err() == nil && time.Now().Before(c.deadline) {
			return false
		}
		b.scanNext(s.member.session.games.Run.CleanupContext())
	}
	for _, s := range c.slices {
		step := c.report.Begin(evidence.Cleanup, ScanStep, s.member.session.options(s.member.role()))
		_ = step.End(s.record(c.report))
	}
	return true
}

func (b *Boot) scanWaiting(ctx context.Context) {
	for len(b.waiting) > 0 {
		b.scanNext(ctx)
	}
}

func (b *Boot) scanNext(ctx context.Context) {
	s := b.waiting[0]
	b.waiting = slices.Delete(b.waiting, 0, 1)
	end, unflushed := s.mark.Find(withoutWaiting(), b.log)
	if unflushed != nil {
		end = b.log.End()
	}
	if s.scan(ctx, end); unflushed != nil {
		s.results[0].Failed, s.results[0].Problem = true, new("its last lines were not flushed, so they cannot be scanned")
	}
}

// ForgetExpectations drops what these test files expected when they last ran.
func (g *Games) ForgetExpectations(files []string) {
	g.expected = slices.DeleteFunc(g.expected, func(e expectation) bool { return slices.Contains(files, e.in.File) })
}

// Resume ends an idle time: it proves the pins, and marks the logs so that no
// later wait sees a line from before. Its error is as Lost's.
func (g *Games) Resume(ctx context.Context) error {
	err := g.eachLive(func(_ *Member, b *Boot) error {
		b.failed.Store(false)
		b.screenshots = 0
		_, err := b.Actor.Mark(ctx)
		return err
	})
	return errors.Join(err, g.Lost())
}

// Lost says why a game has become unusable while no test ran, and takes that
// error from the run, since it is no test's.
func (g *Games) Lost() error {
	var problems []error
	for _, m := range g.Members() {
		if b, closed := m.Boot(); closed == nil {
			problems = append(problems, b.Actor.Err())
		}
	}
	return Distinct(fault.Split(errors.Join(append(problems, g.Run.Verdict(nil))...))...)
}

// Dismiss keeps the games' coming stop from judging them: they were lost while
// idle, or run a build that has been replaced. Their logs are still kept.
func (g *Games) Dismiss() {
	for _, m := range g.Members() {
		if b, closed := m.Boot(); closed == nil {
			b.dismissed = true
			b.failed.Store(b.broken.Load() || b.Actor.Err() != nil)
		}
	}
}
