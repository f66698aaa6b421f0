package dotnet

import (
	"hash/maphash"
	"math/bits"
)

// nameIndex finds the items of a list by name. A DLL has thousands of names and
// is asked for few, so it holds two numbers for each, a tenth of what a map would.
type nameIndex struct {
	first []int32 // by hash: an item's place, from 1
	next  []int32 // by place: the next item with that hash
}

var nameSeed = maphash.MakeSeed()

func newNameIndex(count int, name func(i int) string) *nameIndex {
	buckets := 1 << bits.Len(uint(count))
	both := make([]int32, buckets+count)
	x := &nameIndex{both[:buckets], both[buckets:]}
	for i := count - 1; i >= 0; i-- {
		head := x.bucket(name(i))
		x.next[i], *head = *head, int32(i+1)
	}
	return x
}

func (x *nameIndex) bucket(name string) *int32 {
	return &x.first[maphash.String(nameSeed, name)&uint64(len(x.first)-1)]
}

// candidates yields, in order, the items with that name and a few others.
func (x *nameIndex) candidates(name string) func(yield func(i int) bool) {
	return func(yield func(i int) bool) {
		for at := *x.bucket(name); at != 0 && yield(int(at-1)); {
			at = x.next[at-1]
		}
	}
}
