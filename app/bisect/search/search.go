// Package search finds a smallest set of mods with which something fails, in few
// tries. It knows mods only by number, and nothing of what a try is.
//
// The mods are put in an order in which each follows what it needs, suspects
// first. The shortest beginning of that order that fails ends in a culprit. If
// that mod is not enough, it stays loaded and the mods before it are searched again.
package search

import (
	"errors"
	"math/bits"
	"slices"
)

// Outcome is what one try showed.
type Outcome int

// The outcomes.
const (
	Passes  Outcome = iota // the failure did not happen
	Fails                  // it did
	Unknown                // another failure came first
)

// Verdict is how a search ended.
type Verdict string

// The verdicts.
const (
	Found      Verdict = "found"
	FailsAlone Verdict = "fails-alone" // with none of the mods
	Flaky      Verdict = "flaky"       // it failed with some mods, and passed with the same or more
	Stopped    Verdict = "stopped"     // by an error of Try
)

// Pack is mods that are known to fail together.
type Pack struct {
	Needs     [][]int // for each mod, those that it cannot load without
	Suspicion []int   // for each mod; 0 is none. It may be nil
	Reruns    *Reruns // what Try has seen of the test's further runs. It may be nil
	// Try loads these mods, which include all that they need.
	Try func(mods Set, so Progress) (Outcome, error)
}

// Progress is what is known so far.
type Progress struct {
	Culprits   Set // the failure needs each of them
	Failing    Set // the smallest set that has failed: all other mods are ruled out
	Suspects   Set // the next culprit is one of these
	Confirming bool
	Unproven   Set // culprits without which another failure comes first, so the test may merely need them
}

// Result is the end of a search.
type Result struct {
	Verdict Verdict
	Progress
}

var errFlaky = errors.New("the tries contradict each other")

type attempt struct {
	mods    Set
	outcome Outcome
}

type search struct {
	Pack
	Progress
	tried     []attempt // the first is the whole pack's
	pointedAt bool      // the one chief suspect was enough to fail
	doubted   bool      // the reruns have differed, and boots have been repeated for it
}

// Run searches. Its error is Try's, beside what was known by then.
func Run(p Pack) (Result, error) {
	s := &search{Pack: p}
	for mod := range p.Needs {
		s.Failing = append(s.Failing, mod)
	}
	if s.tried = []attempt{{s.Failing, Fails}}; p.Suspicion == nil {
		s.Suspicion = make([]int, len(p.Needs))
	}
	var err error
	for confirmed := false; !confirmed && err == nil; {
		if err = s.findCulprits(); err == nil {
			confirmed, err = s.confirm()
		}
	}
	switch {
	case errors.Is(err, errFlaky):
		return Result{Verdict: Flaky}, nil
	case err != nil:
		return Result{Stopped, s.Progress}, err
	case len(s.Culprits) == 0:
		return Result{FailsAlone, s.Progress}, nil
	}
	return Result{Found, s.Progress}, nil
}

// MostTries is what a search needs at most, with the try of the whole pack, if
// no other failure gets in its way.
func MostTries(mods, culprits int) int { return max(culprits, 1)*(bits.Len(uint(mods))+5) - 2 }

// try boots even a set that has been tried.
func (s *search) try(mods Set) (fails bool, _ error) {
	outcome, err := s.Try(mods, s.Progress)
	if err != nil {
		return false, err
	}
	if outcome == Fails && s.passedWith(mods) || outcome != Fails && s.known(mods) == Fails {
		return false, errFlaky
	}
	if s.tried = append(s.tried, attempt{mods, outcome}); outcome == Fails {
		s.Failing = mods
	}
	// Differing reruns prove nothing, since what the first run left behind may be all that upsets them.
	if s.Reruns.differ() && !s.doubted && s.passedWith(nil) {
		s.doubted = true
		err = s.repeat(doubtTries)
	}
	return outcome == Fails, err
}

const untried Outcome = -1

// known is the outcome of the latest try of these mods.
func (s *search) known(mods Set) Outcome {
	for _, a := range slices.Backward(s.tried) {
		if slices.Equal(a.mods, mods) {
			return a.outcome
		}
	}
	return untried
}

func (s *search) passedWith(mods Set) bool {
	return slices.ContainsFunc(s.tried, func(a attempt) bool { return a.outcome == Passes && len(mods.Without(a.mods)) == 0 })
}

func (s *search) fails(mods Set) (bool, error) {
	if outcome := s.known(mods); outcome != untried {
		return outcome == Fails, nil
	}
	return s.try(mods)
}

// findCulprits adds culprits until they fail by themselves.
func (s *search) findCulprits() error {
	s.Culprits, s.Confirming, s.pointedAt = nil, false, false
	for {
		before := s.Failing
		culprit, err := s.nextCulprit()
		if err != nil || culprit < 0 {
			return err
		}
		s.Culprits, s.Suspects = s.Culprits.With(culprit), nil
		if enough, err := s.fails(WithNeeds(s.Needs, s.Culprits)); enough || err != nil {
			return err
		}
		// A failure that does not come again makes every mod look needed, one after another.
		if len(s.Failing) == len(before) || len(s.Culprits) > 1 {
			if _, err := s.try(s.Failing); err != nil {
				return err
			}
		}
	}
}

// nextCulprit is the last mod of the shortest beginning that fails beside the
// culprits so far, or -1 if that beginning is empty.
func (s *search) nextCulprit() (int, error) {
	order, hinted, single := s.order()
	passing, failing := -1, len(order) // lengths of beginnings
	if len(s.Culprits) > 0 {
		passing = 0
	}
	narrow := func(length int) error {
		if length <= passing || length >= failing {
			return nil
		}
		s.Suspects = Set{}.With(order[max(passing, 0):failing]...)
		fails, err := s.fails(WithNeeds(s.Needs, s.Culprits.With(order[:length]...)))
		if fails {
			failing = length
		} else {
			passing = length
		}
		return err
	}
	var err error
	if single || hinted > 0 && hinted <= len(order)/2 {
		err = narrow(hinted)
		if err == nil && single && failing == hinted {
			err = narrow(hinted - 1)
			s.pointedAt = failing == hinted
		}
	}
	for halvings := bits.Len(uint(failing - passing - 1)); err == nil && failing-passing > 1; halvings-- {
		length := (passing + failing) / 2
		if passing < 0 {
			// As short as the worst case allows, since many failures need no other mod at all.
			length = max(0, failing-1<<(halvings-1))
		}
		err = narrow(length)
	}
	if err != nil || failing == 0 {
		return -1, err
	}
	return order[failing-1], nil
}

// order lists the mods that may hold a further culprit. The first hinted ones
// are the chief suspects with what they need; single says that there is only one.
func (s *search) order() (order []int, hinted int, single bool) {
	loaded := WithNeeds(s.Needs, s.Culprits)
	mods := s.Failing.Without(loaded)
	slices.SortStableFunc(mods, func(a, b int) int { return s.Suspicion[b] - s.Suspicion[a] })
	placed, chief := make([]bool, len(s.Needs)), 0
	walk(s.Needs, loaded, placed, func(int) {})
	for _, mod := range mods {
		walk(s.Needs, Set{mod}, placed, func(mod int) { order = append(order, mod) })
		if s.Suspicion[mod] > 0 && s.Suspicion[mod] == s.Suspicion[mods[0]] {
			hinted, chief = len(order), chief+1
		}
	}
	return order, hinted, chief == 1
}
