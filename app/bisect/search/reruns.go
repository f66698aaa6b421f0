package search

// Reruns compares what a test does when it runs again in the same boot, which
// costs no boot. A rerun alone says nothing: a failure may show only in a fresh
// game, and a test may fail because it has run before. But without chance, two
// boots that began alike go on alike.
type Reruns struct {
	after     map[Outcome][]Outcome // the most reruns that have followed each first outcome
	agreed    int
	disagreed bool
}

const (
	mostReruns      = 5  // in one boot
	enoughAgreement = 12 // which a test that fails half the time gets once in 4,096 searches
)

// Wanted reports whether a boot in which the test has run so often should run it again.
func (r *Reruns) Wanted(runs int) bool {
	return runs <= mostReruns && r.agreed < enoughAgreement && !r.disagreed
}

// Note takes the outcomes of one boot's runs, of which there may be none.
func (r *Reruns) Note(runs []Outcome) {
	if len(runs) == 0 || runs[0] == Unknown {
		return
	}
	if r.after == nil {
		r.after = map[Outcome][]Outcome{}
	}
	earlier, reruns := r.after[runs[0]], runs[1:]
	for i := range min(len(earlier), len(reruns)) {
		if earlier[i] == reruns[i] {
			r.agreed++
		} else if earlier[i] != Unknown && reruns[i] != Unknown { // another mod may cause another failure
			r.disagreed = true
		}
	}
	if len(reruns) > len(earlier) {
		r.after[runs[0]] = reruns
	}
}

func (r *Reruns) differ() bool { return r != nil && r.disagreed }
