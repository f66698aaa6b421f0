package main

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"vtlua/app/bisect/search"
	"vtlua/internal/modpack"
)

const bootsHeader = "| Culprits | `bisect`: mean, most | Removing one mod at a time: mean, most | Ratio |\n|---|--:|--:|--:|\n"

// bisectRows counts boots, which need no game. Both methods begin with a boot of the whole pack.
func bisectRows(*bench) (rows []row, _ error) {
	const packs = 1000
	for _, c := range []struct {
		work                   string
		mods, culprits, target int
		suspect                string
	}{
		{"One among 100 mods", 100, 1, 10, ""},
		{"One among 100, which compat or the log points at", 100, 1, 3, "guilty"},
		{"One among 100, while the log points at another", 100, 1, 10, "innocent"},
		{"A pair among 100", 100, 2, 22, ""},
		{"One among 20", 20, 1, search.MostTries(20, 1), ""},
		{"One among 400", 400, 1, search.MostTries(400, 1), ""},
	} {
		var ours, theirs []int
		for seed := range uint64(packs) {
			r := rand.New(rand.NewPCG(seed, 2))
			pack, order := search.Pack{Needs: modpack.Needs(r, c.mods), Suspicion: make([]int, c.mods)}, r.Perm(c.mods)
			if at, suspected := map[string]int{"guilty": 0, "innocent": c.culprits}[c.suspect]; suspected {
				pack.Suspicion[order[at]] = 1
			}
			guilty, boots := search.Set{}.With(order[:c.culprits]...), 1
			pack.Try = func(mods search.Set, _ search.Progress) (search.Outcome, error) {
				if boots++; len(guilty.Without(mods)) == 0 {
					return search.Fails, nil
				}
				return search.Passes, nil
			}
			result, _ := search.Run(pack)
			if len(guilty.Without(result.Failing)) > 0 || len(result.Culprits.Without(guilty)) > 0 {
				return nil, fmt.Errorf("seed %d: %v is blamed for %v", seed, result.Culprits, guilty)
			}
			ours, theirs = append(ours, boots), append(theirs, oneAtATime(pack, guilty))
		}
		shown := func(boots []int) string { return fmt.Sprintf("%.1f, %d", mean(boots), slices.Max(boots)) }
		rows = append(rows, row{bootsHeader, []string{c.work, shown(ours), shown(theirs), fmt.Sprintf("%.1fx", mean(theirs)/mean(ours))},
			unless(slices.Max(ours) <= c.target, fmt.Sprint("at most ", c.target))})
	}
	return rows, nil
}

// oneAtATime is generous: it begins with the suspect, stops at the last culprit as if it
// knew their number, and confirms nothing.
func oneAtATime(pack search.Pack, guilty search.Set) int {
	if i := slices.Index(pack.Suspicion, 1); guilty.Has(i) {
		return 2
	} else if i > slices.Max(guilty) {
		return 3 + slices.Max(guilty)
	}
	return 2 + slices.Max(guilty)
}

func mean(counts []int) (sum float64) {
	for _, n := range counts {
		sum += float64(n)
	}
	return sum / float64(len(counts))
}
