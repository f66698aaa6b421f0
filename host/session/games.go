package session

import (
	"context"
	"errors"
	"slices"
	"sync"

	"vtlua/host/base/fault"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/host/stage"
)

// Games holds every game of one run. Its methods are for the script's
// goroutine; only the run's cleanup may come from another.
type Games struct {
	Run *run.Run

	mu        sync.Mutex
	members   []*Member
	gamePins  map[string]string // by install, as first seen
	numbered  *evidence.Report  // the report in which boots counts the servers' boots
	boots     int
	snapshots map[string]string // an input's path → its copy
	shelf     *stage.Actor      // holds the copies

	// Round names the running round, after which evidence is then named.
	Round string
	// OnStaged, if set, sees each session before it starts, and may refuse it.
	OnStaged func(Spec, *Session) error

	current  *scope // the test, hook or script that is running
	expected []expectation
}

// New makes sure that whatever is open closes when the run ends.
func New(r *run.Run) *Games {
	g := &Games{Run: r, gamePins: map[string]string{}, snapshots: map[string]string{}}
	r.Defer(func(ctx context.Context) {
		// A client that outlived its server would log the loss as an error.
		servesWorld := func(m *Member) bool { return m.Server != nil || m.Client.HostWorld != nil }
		for _, serving := range []bool{false, true} {
			for _, m := range slices.Backward(g.Members()) {
				if servesWorld(m) == serving {
					_ = m.Close(ctx) // its steps hold the errors
				}
			}
		}
	})
	return g
}

// Members lists the games that are not closed, the oldest first.
func (g *Games) Members() []*Member {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.members)
}

// phaseKey is the field of an error that says in which phase it struck.
const phaseKey = "phase"

// Refusal marks an error as one that came before the scenario. A script may
// catch it; if it does not, the run counts as refused.
func Refusal(err error) error { return inPhase(evidence.Preflight, err) }

func inPhase(phase evidence.Phase, err error) error {
	if err == nil {
		return nil
	}
	return fault.From(err).WithData(phaseKey, string(phase))
}

// Step records a part of a boot. While a script runs, a failure that is not
// fatal is the script's to catch, and is recorded only if it does not.
func (g *Games) Step(phase evidence.Phase, name string, options evidence.StepOptions, body func() error) error {
	step := g.Run.Report().Begin(phase, name, options)
	err := g.Run.RedactError(body())
	switch {
	case errors.Is(err, errSibling):
		step.Skip("the session's other game failed")
		return err
	case err != nil && g.current != nil && !fault.Fatal(err):
		step.Skip("it did not succeed")
		return inPhase(phase, err)
	}
	g.claim(err)
	return step.End(err)
}

// claim takes a fatal error that struck between tests, for the step at hand to
// fail with. Left with the run, it would fail the next test, on another game.
func (g *Games) claim(err error) bool { return g.current == nil && g.Run.Claim(err) }

// serverBoot numbers the servers' boots in the present report.
func (g *Games) serverBoot() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	if report := g.Run.Report(); report != g.numbered {
		g.numbered, g.boots = report, 0
	}
	g.boots++
	return g.boots
}

// AttachedGameLost reports whether a game that cannot be booted anew has had a
// fatal error, which ends the run.
func (g *Games) AttachedGameLost() bool {
	return slices.ContainsFunc(g.Members(), func(m *Member) bool {
		b, err := m.Boot()
		return err == nil && !m.owned() && b.lost()
	})
}

// milestone writes the result as it stands, for a run that is killed later.
func (g *Games) milestone() {
	_ = g.Run.Report().Write() // the report remembers a failed write
}
