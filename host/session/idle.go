package session

import (
	"context"
	"errors"
	"time"
	"vtlua/host/base/fault"
	"vtlua/host/run"
	"vtlua/host/session/gamelog"
)

// Idle looks after games that stay up between the runs of a watch.
type Idle struct{ Games *Games }

// Cut is what the open games logged up to one moment, since the Cut before it.
// It lets games outlive a report: each line is judged once, for one report.
type Cut struct {
	parts    []cutPart
	scope    *run.Scope
	deadline time.Time
}

type cutPart struct {
	*gamelog.Part
	game *Game
	boot *boot
}

// Cut ends the part of the logs that belongs to ctx's report.
func (idle Idle) Cut(ctx context.Context) (*Cut, error) {
	c := &Cut{scope: run.In(ctx), deadline: time.Now().Add(5 * flushTime)}
	err := idle.Games.eachLive(func(g *Game, b *boot) error {
		if b.logs == nil { // an attached game's log is not judged
			return nil
		}
		mark, err := b.console.RecentMark(ctx)
		if err == nil {
			c.parts = append(c.parts, cutPart{b.logs.Cut(mark, idle.Games.Expected), g, b})
		}
		return err
	})
	idle.Games.Expected.KeepFiles()
	return c, err
}

// Empty reports whether there is nothing to scan.
func (c *Cut) Empty() bool { return len(c.parts) == 0 }

// Settle records the scan in the Cut's report and returns true, unless a game
// has yet to flush its log. It never waits. Cuts are settled in their order.
func (c *Cut) Settle(ctx context.Context) bool {
	for _, p := range c.parts {
		if !p.Ready() && ctx.Err() == nil && p.boot.console.Err() == nil && time.Now().Before(c.deadline) {
			return false
		}
		p.Scan(c.scope.Cleanup())
	}
	for _, p := range c.parts {
		_ = p.game.beginScan(c.scope.Report).End(p.Record(c.scope.Report))
	}
	return true
}

// Resume ends an idle time: it proves the pins, and marks the logs so that no
// later wait sees a line from before. Its error is as Lost's.
func (idle Idle) Resume(ctx context.Context) error {
	err := idle.Games.eachLive(func(_ *Game, b *boot) error {
		b.failed.Store(false)
		b.screenshots = 0
		_, err := b.console.Mark(ctx)
		return err
	})
	return errors.Join(err, idle.Lost())
}

// Lost says why a game has become unusable while no test ran.
func (idle Idle) Lost() error {
	var problems []error
	for _, g := range idle.Games.List() {
		if c, closed := g.Console(); closed == nil {
			problems = append(problems, c.Err())
		}
	}
	return fault.Distinct(problems...)
}

// Dismiss keeps the games' coming stop from judging them: they were lost while
// idle, or run a build that has been replaced. Their logs are still kept.
func (idle Idle) Dismiss() {
	for _, g := range idle.Games.List() {
		if b, closed := g.running(); closed == nil {
			b.dismissed = true
			b.failed.Store(b.lost())
		}
	}
}

// ForgetInputs lets the next boot take the mods and the game as they are by then.
func (idle Idle) ForgetInputs() error {
	for _, local := range idle.Games.computers.local {
		local.ForgetBuilds()
	}
	idle.Games.computers.hosts.ForgetBuilds()
	idle.Games.given = nil
	return idle.Games.Inputs.forget()
}
