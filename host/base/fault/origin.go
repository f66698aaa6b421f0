package fault

import (
	"errors"
	"slices"
	"sync/atomic"
)

// Origin tells one failure from another. It stays with an error while that is
// copied, placed and reworded, so nobody has to compare messages.
type Origin uint64

var lastOrigin atomic.Uint64

func originsFor(cause error) []Origin {
	if origins := Origins(cause); origins != nil {
		return origins
	}
	return []Origin{Origin(lastOrigin.Add(1))}
}

// Origins lists the failures that err stands for. An error of a library has none.
func Origins(err error) (origins []Origin) {
	for _, one := range Split(err) {
		if e := (*Error)(nil); errors.As(one, &e) {
			origins = append(origins, e.origins...)
		}
	}
	return origins
}

// Includes reports whether err stands for every failure that part does.
func Includes(err, part error) bool {
	all, wanted := Origins(err), Origins(part)
	return wanted != nil && !slices.ContainsFunc(wanted, func(o Origin) bool { return !slices.Contains(all, o) })
}
