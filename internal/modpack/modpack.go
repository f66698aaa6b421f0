// Package modpack makes up the dependencies of a modpack, for bisect's tests and benchmark.
package modpack

import "math/rand/v2"

// Needs lists for each of n mods those that it needs. As in published packs, a
// few libraries serve many mods, some mods extend another, and the order is chance.
func Needs(r *rand.Rand, n int) [][]int {
	needs, number := make([][]int, n), r.Perm(n)
	for i := 1; i < n; i++ {
		mod := number[i]
		if r.IntN(100) < 40 {
			needs[mod] = append(needs[mod], number[r.IntN(min(i, 1+n/20))])
		}
		if r.IntN(100) < 15 {
			needs[mod] = append(needs[mod], number[r.IntN(i)])
		}
	}
	return needs
}
