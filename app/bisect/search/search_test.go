package search

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"vtlua/internal/modpack"
)

func eachPack(size int, test func(r *rand.Rand, p Pack)) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 1))
		test(r, Pack{Needs: modpack.Needs(r, size), Suspicion: make([]int, size)})
	}
}

func needsAll(guilty ...int) func(Set) Outcome {
	return func(mods Set) Outcome {
		if len(Set{}.With(guilty...).Without(mods)) == 0 {
			return Fails
		}
		return Passes
	}
}

// run counts the boots, with the first, and requires that no mod lacks what it needs.
func run(t *testing.T, p Pack, game func(Set) Outcome) (result Result, boots int) {
	t.Helper()
	boots = 1
	p.Try = func(mods Set, _ Progress) (Outcome, error) {
		if boots++; !slices.Equal(mods, WithNeeds(p.Needs, mods)) || boots > 200 {
			t.Fatalf("boot %d loads %v", boots, mods)
		}
		return game(mods), nil
	}
	result, _ = Run(p)
	return result, boots
}

// finds requires the guilty mods, but for one that another of them needs.
func finds(t *testing.T, p Pack, most int, guilty ...int) {
	t.Helper()
	result, boots := run(t, p, needsAll(guilty...))
	want := Set{}.With(guilty...)
	if result.Verdict != Found || boots > most || len(result.Culprits.Without(want)) > 0 ||
		!slices.Equal(WithNeeds(p.Needs, result.Culprits), WithNeeds(p.Needs, want)) {
		t.Fatalf("%s %v in %d boots; want %v in %d", result.Verdict, result.Culprits, boots, want, most)
	}
}

func TestOneCulpritTakesTenBootsAndAPairTwentyTwoWhateverIsSuspected(t *testing.T) {
	eachPack(100, func(r *rand.Rand, p Pack) {
		for _, suspects := range []int{0, 1, 5, 60} {
			for range suspects {
				p.Suspicion[r.IntN(100)] = 1 + r.IntN(2)
			}
			mods := r.Perm(100)
			finds(t, p, 10, mods[0])
			finds(t, p, 22, mods[:2]...)
			finds(t, p, MostTries(100, 4), mods[:4]...)
		}
	})
}

func TestEveryPlaceOfAPairStaysWithinTheLimit(t *testing.T) {
	for _, size := range []int{1, 2, 3, 8, 100} {
		p := Pack{Needs: make([][]int, size)}
		for a := range size {
			finds(t, p, MostTries(size, 1), a)
			for b := a - 1; b >= 0; b -= 1 + size/20 {
				finds(t, p, MostTries(size, 2), a, b)
			}
		}
	}
}

func TestTheChiefSuspectTakesThreeBoots(t *testing.T) {
	eachPack(100, func(r *rand.Rand, p Pack) {
		guilty := r.IntN(100)
		p.Suspicion[r.IntN(100)] = 1
		p.Suspicion[guilty] = 2
		finds(t, p, 3, guilty)
	})
}

func TestAFailureThatNeedsNoOtherModBlamesNone(t *testing.T) {
	eachPack(100, func(_ *rand.Rand, p Pack) {
		if result, boots := run(t, p, needsAll()); result.Verdict != FailsAlone || boots > 5 {
			t.Fatalf("%s in %d boots", result.Verdict, boots)
		}
	})
}

func TestOfTwoSeparateCulpritsOneIsNamed(t *testing.T) {
	eachPack(100, func(r *rand.Rand, p Pack) {
		a, b := r.IntN(100), r.IntN(100)
		result, _ := run(t, p, func(mods Set) Outcome { return max(needsAll(a)(mods), needsAll(b)(mods)) })
		if !slices.Equal(result.Culprits, Set{a}) && !slices.Equal(result.Culprits, Set{b}) {
			t.Fatalf("%s %v; want %d or %d", result.Verdict, result.Culprits, a, b)
		}
	})
}

func TestModsThatNeedEachOtherStayTogether(t *testing.T) {
	result, _ := run(t, Pack{Needs: [][]int{nil, {3}, nil, {1}, nil}}, needsAll(3))
	if !slices.Equal(result.Failing, Set{1, 3}) || len(result.Culprits) != 1 {
		t.Fatalf("%+v", result)
	}
}

func TestAnUndeclaredDependencyBlamesNoInnocentMod(t *testing.T) {
	eachPack(100, func(r *rand.Rand, p Pack) {
		mods := r.Perm(100)
		guilty, user, library := mods[0], mods[1], mods[2]
		if WithNeeds(p.Needs, Set{guilty}).Has(user) {
			return
		}
		result, _ := run(t, p, func(mods Set) Outcome {
			if mods.Has(user) && !mods.Has(library) {
				return Unknown
			}
			return needsAll(guilty)(mods)
		})
		if !slices.Equal(result.Culprits, Set{guilty}) {
			t.Fatalf("%s %v; want %d", result.Verdict, result.Culprits, guilty)
		}
	})
}

func TestOneBootThatGoesWrongBlamesNoInnocentMod(t *testing.T) {
	eachPack(100, func(r *rand.Rand, p Pack) {
		for _, guilty := range []Set{nil, {r.IntN(100)}} {
			for left := range 10 {
				result, _ := run(t, p, func(mods Set) Outcome {
					if left--; left == -1 {
						return Unknown
					}
					return needsAll(guilty...)(mods)
				})
				if result.Verdict == Found && !slices.Equal(result.Culprits, guilty) {
					t.Fatalf("%v; want %v", result.Culprits, guilty)
				}
			}
		}
	})
}

func TestAFailureThatNeverComesAgainIsFlaky(t *testing.T) {
	eachPack(100, func(_ *rand.Rand, p Pack) {
		if result, boots := run(t, p, func(Set) Outcome { return Passes }); result.Verdict != Flaky || boots > 10 {
			t.Fatalf("%s %v in %d boots", result.Verdict, result.Culprits, boots)
		}
	})
}

// runWithReruns is run for a test whose outcome may depend on how often it has run in the boot.
func runWithReruns(t *testing.T, p Pack, test func(mods Set, before int) Outcome) (Result, int) {
	t.Helper()
	p.Reruns = new(Reruns)
	boot := func(mods Set, runs ...Outcome) Outcome {
		for len(runs) == 0 || p.Reruns.Wanted(len(runs)) {
			runs = append(runs, test(mods, len(runs)))
		}
		p.Reruns.Note(runs)
		return runs[0]
	}
	var all Set
	for mod := range p.Needs {
		all = append(all, mod)
	}
	boot(all, Fails)
	return run(t, p, func(mods Set) Outcome { return boot(mods) })
}

func byChance(r *rand.Rand, percent int) Outcome {
	if r.IntN(100) < percent {
		return Fails
	}
	return Passes
}

func TestAFailureByChanceSeldomBlamesAMod(t *testing.T) {
	for _, c := range []struct {
		name                    string
		percent, suspects, most int
		byBoot                  bool
	}{
		{"half of the runs", 50, 0, 3, false},
		{"a fifth of the runs", 20, 0, 3, false},
		{"four fifths of the runs", 80, 0, 3, false},
		{"half of the runs, with a suspect", 50, 1, 9, false},
		// Of the 512 ways in which nine boots can go, 100 must name a mod: 59 in 300.
		{"half of the boots", 50, 0, 68, true},
		{"half of the boots, with five suspects", 50, 5, 68, true},
	} {
		blamed, allBoots := 0, 0
		eachPack(100, func(r *rand.Rand, p Pack) {
			for _, mod := range r.Perm(100)[:c.suspects] {
				p.Suspicion[mod] = 1
			}
			outcome := Fails
			result, boots := runWithReruns(t, p, func(_ Set, before int) Outcome {
				if before == 0 || !c.byBoot {
					outcome = byChance(r, c.percent)
				}
				return outcome
			})
			if allBoots += boots; result.Verdict == Found {
				blamed++
			}
		})
		if t.Logf("%s: %d of 300, in %.1f boots", c.name, blamed, float64(allBoots)/300); blamed > c.most {
			t.Fail()
		}
	}
}

func TestACulpritThatStrikesHalfTheTimeSeldomGetsAnotherModBlamed(t *testing.T) {
	blamed := 0
	eachPack(100, func(r *rand.Rand, p Pack) {
		guilty := r.IntN(100)
		result, _ := runWithReruns(t, p, func(mods Set, _ int) Outcome { return min(needsAll(guilty)(mods), byChance(r, 50)) })
		if len(result.Culprits.Without(Set{guilty})) > 0 {
			blamed++
		}
	})
	if t.Logf("%d of 300", blamed); blamed > 6 {
		t.Fail()
	}
}

func TestACulpritIsFoundWhateverTheRerunsDo(t *testing.T) {
	eachPack(100, func(r *rand.Rand, p Pack) {
		for name, c := range map[string]struct {
			rerun func(first Outcome, before int) Outcome
			most  int
		}{
			"the same":  {func(first Outcome, _ int) Outcome { return first }, 10},
			"pass":      {func(Outcome, int) Outcome { return Passes }, 10},
			"fail":      {func(Outcome, int) Outcome { return Fails }, 10},
			"alternate": {func(first Outcome, before int) Outcome { return (first + Outcome(before)) % 2 }, 10},
			"by chance": {func(Outcome, int) Outcome { return byChance(r, 50) }, 10 + doubtTries},
		} {
			guilty := r.IntN(100)
			result, boots := runWithReruns(t, p, func(mods Set, before int) Outcome {
				if before == 0 {
					return needsAll(guilty)(mods)
				}
				return c.rerun(needsAll(guilty)(mods), before)
			})
			if !slices.Equal(result.Culprits, Set{guilty}) || boots > c.most {
				t.Fatalf("%s: %s %v in %d boots; want %d", name, result.Verdict, result.Culprits, boots, guilty)
			}
		}
	})
}

func TestAStoppedSearchHasRuledOutOnlyInnocentMods(t *testing.T) {
	stop, narrowed := errors.New("stop"), 0
	eachPack(100, func(r *rand.Rand, p Pack) {
		guilty, left := r.IntN(100), 1+r.IntN(4)
		p.Try = func(mods Set, _ Progress) (Outcome, error) {
			if left--; left < 0 {
				return Passes, stop
			}
			return needsAll(guilty)(mods), nil
		}
		result, err := Run(p)
		if err == nil {
			return
		}
		if result.Verdict != Stopped || !result.Failing.Has(guilty) || !result.Suspects.Has(guilty) && !result.Culprits.Has(guilty) {
			t.Fatalf("%+v; %d is guilty", result, guilty)
		}
		narrowed += 100 - len(result.Failing)
	})
	if narrowed == 0 {
		t.Fatal("nothing was ever ruled out")
	}
}
