// Package gamelog ties the logs of one boot to the tests that ran on it, and has
// each line scanned once. The games of a watch outlive its reports, so a log can
// be cut into parts that are scanned as the game flushes them.
package gamelog

import (
	"context"
	"slices"
	"vtlua/host/config/spec"
	"vtlua/host/formats/logs"
	"vtlua/host/game/console"
	"vtlua/host/run"
	"vtlua/host/session/computer"
)

// Log is the logs of one boot of an owned game.
type Log struct {
	BepInEx, Unity *logs.Follower
	Kept           computer.Kept
	Required       bool // the start has succeeded, so a missing log is news

	game    *spec.Game
	process computer.Info
	outputs []*logs.Follower // the process's own
	stopped bool

	sections []*section // since the last cut
	waiting  []*Part    // cut, and not scanned yet
	scanned  [4]logs.Position
}

// New takes the logs of a game that has just been started.
func New(game *spec.Game, process computer.Info, kept computer.Kept) *Log {
	return &Log{BepInEx: process.BepInEx, Unity: process.Unity, Kept: kept, game: game, process: process}
}

// section is what was logged during one test.
type section struct {
	test     *run.Test
	from, to *console.Mark // nil: the log's start, and its end
	unity    [2]int        // how many lines Unity's log had at those times
}

// Begin says that a test starts at this mark. l and test may be nil.
func (l *Log) Begin(test *run.Test, at *console.Mark) {
	if l != nil && test != nil {
		l.process.CatchUp()
		l.sections = append(l.sections, &section{test: test, from: at, unity: [2]int{l.Unity.End().Line}})
	}
}

// End says that the test ends at this mark. l may be nil.
func (l *Log) End(test *run.Test, at *console.Mark) {
	if l != nil && len(l.sections) > 0 {
		if last := l.sections[len(l.sections)-1]; last.test == test {
			l.process.CatchUp()
			last.to, last.unity[1] = at, l.Unity.End().Line
		}
	}
}

// Cut ends a part at this mark, and at the present ends of the logs that are not buffered.
func (l *Log) Cut(at *console.Mark, expected Expected) *Part {
	l.process.CatchUp()
	p := &Part{log: l, sections: l.sections, expected: slices.Clone(expected), mark: at, ends: []logs.Position{l.Unity.End()}}
	if l.outputs == nil {
		l.outputs = []*logs.Follower{logs.Follow(l.process.Stdout), logs.Follow(l.process.Stderr)}
	}
	for _, output := range l.outputs {
		output.Close() // nobody waits on it
		p.ends = append(p.ends, output.End())
	}
	l.Required, l.sections, l.waiting = true, nil, append(l.waiting, p)
	return p
}

// LastCut is where the last part that awaits its scan ends, or nil.
func (l *Log) LastCut() *console.Mark {
	if len(l.waiting) == 0 {
		return nil
	}
	return l.waiting[len(l.waiting)-1].mark
}

// Rest scans the waiting parts of a game that has stopped, and returns what
// follows them. A script that is stuck may still be adding to the tests and the
// expectations, so then those are left out.
func (l *Log) Rest(ctx context.Context, expected *Expected, stuck bool) *Part {
	l.stopped = true
	rest := &Part{log: l}
	if !stuck {
		for len(l.waiting) > 0 {
			l.waiting[0].Scan(ctx)
		}
		rest.sections, rest.expected, l.sections = l.sections, *expected, nil
	}
	return rest
}
