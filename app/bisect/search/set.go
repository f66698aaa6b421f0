package search

import "slices"

// Set is mods by their numbers, in rising order.
type Set []int

// With is a new set that also holds mods.
func (s Set) With(mods ...int) Set {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(s, mods))))
}

// Without is a new set of the mods that other lacks.
func (s Set) Without(other Set) Set {
	return slices.DeleteFunc(slices.Clone(s), other.Has)
}

// Has reports whether mod is in the set.
func (s Set) Has(mod int) bool {
	_, has := slices.BinarySearch(s, mod)
	return has
}

// WithNeeds is mods with all that they need, directly or not.
func WithNeeds(needs [][]int, mods Set) (all Set) {
	walk(needs, mods, make([]bool, len(needs)), func(mod int) { all = append(all, mod) })
	slices.Sort(all)
	return all
}

// walk visits each mod that is not yet seen, after those that it needs.
func walk(needs [][]int, mods []int, seen []bool, visit func(mod int)) {
	for _, mod := range mods {
		if !seen[mod] {
			seen[mod] = true
			walk(needs, needs[mod], seen, visit)
			visit(mod)
		}
	}
}
