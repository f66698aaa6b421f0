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

// Identified is err with an Origin for each error that it joins.
func Identified(err error) error {
	all := Split(err)
	for i, one := range all {
		all[i] = From(one)
	}
	return Join(all...)
}

// Join is errors.Join, but leaves a single error as it is, with its place and fix.
func Join(errs ...error) error {
	if all := Split(errors.Join(errs...)); len(all) == 1 {
		return all[0]
	}
	return errors.Join(errs...)
}
