package search

import "slices"

// confirm leaves out each culprit in turn, and spends the tries that are left on repeats. What
// earlier tries imply is tried only while MostTries allows. It is false when a
// culprit was not needed, which another failure had hidden.
func (s *search) confirm() (bool, error) {
	s.Confirming, s.Unproven = true, nil
	answer := WithNeeds(s.Needs, s.Culprits)
	for _, culprit := range s.Culprits {
		rest := slices.DeleteFunc(slices.Clone(answer), func(mod int) bool { return slices.Contains(WithNeeds(s.Needs, Set{mod}), culprit) })
		if s.spare() <= 0 && s.passedWith(rest) {
			continue
		}
		fails, err := s.fails(rest)
		// A boot can go wrong once for a reason of its own.
		if err == nil && !fails && !s.passedWith(rest) {
			fails, err = s.try(rest)
		}
		if fails || err != nil {
			if fails {
				s.Failing = rest
			}
			return false, err
		}
		if !s.passedWith(rest) {
			s.Unproven = s.Unproven.With(culprit)
		}
	}
	repeats := s.spare()
	switch {
	case len(s.Culprits) == 0: // it blames no mod
		repeats = min(repeats, 1)
	case len(s.Culprits) > 1: // chance seldom lasts through so long a search
		repeats = min(repeats, 3)
	case s.pointedAt: // the log or compat is evidence of its own
		repeats = 0
	}
	s.Failing = answer
	return true, s.repeat(repeats)
}

// doubtTries are beyond MostTries, and few tests that fail by chance get through them.
const doubtTries = 6

// spare is how many tries are left.
func (s *search) spare() int {
	left := MostTries(len(s.Needs), len(s.Culprits)) - len(s.tried)
	if s.doubted {
		left += doubtTries
	}
	return left
}

// repeat tries a failing and a passing set again in turn. It begins with the
// outcome that has been rarer, which chance is less likely to give again.
func (s *search) repeat(times int) error {
	sets, failures := []Set{s.Failing}, 0
	for _, a := range s.tried {
		switch a.outcome {
		case Passes:
			sets = append(sets[:1], a.mods)
		case Fails:
			failures++
		}
	}
	if 2*failures > len(s.tried) {
		slices.Reverse(sets)
	}
	defer func(was bool) { s.Confirming = was }(s.Confirming)
	s.Confirming = true
	for i := range times {
		if _, err := s.try(sets[i%len(sets)]); err != nil {
			return err
		}
	}
	return nil
}
