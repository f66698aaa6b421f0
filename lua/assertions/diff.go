package assertions

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/lua/vm"
)

const (
	maxDifferences = 20
	maxDepth       = 10_000
)

type difference struct {
	path             string
	expected, actual lua.LValue
}

type differ struct {
	L           *lua.LState
	path        []lua.LValue
	compared    map[[2]*lua.LTable]bool // ends cycles, and compares shared parts once
	differences []difference

	// With matching, expected values may be matchers. They also get the original of an actual table that is a copy.
	matching  bool
	originals map[*lua.LTable]*lua.LTable
}

// diff lists the first places in which two values differ.
func diff(L *lua.LState, expected, actual lua.LValue) []difference {
	d := differ{L: L, compared: map[[2]*lua.LTable]bool{}}
	d.compare(expected, actual)
	return d.differences
}

func (d *differ) compare(expected, actual lua.LValue) {
	a, _ := expected.(*lua.LTable)
	b, _ := actual.(*lua.LTable)
	matches, isMatcher := tagged[matcher](expected)
	_, isSpy := tagged[*spy](expected)
	switch {
	case len(d.differences) > maxDifferences:
	case isMatcher && d.matching:
		itself := actual
		if d.originals[b] != nil {
			itself = d.originals[b]
		}
		if !matches(d.L, actual, itself) {
			d.differences = append(d.differences, difference{vm.Path(d.path), expected, actual})
		}
	// As in luassert, __eq counts for nested tables and not for the outer ones.
	case a == nil || b == nil || isSpy || vm.IsModule(a) || vm.IsModule(b) || len(d.path) > 0 && a.Metatable == b.Metatable && d.L.GetMetaField(a, "__eq") != lua.LNil:
		if !d.L.Equal(expected, actual) {
			d.differences = append(d.differences, difference{vm.Path(d.path), expected, actual})
		}
	case a != b && !d.compared[[2]*lua.LTable{a, b}]:
		d.compared[[2]*lua.LTable{a, b}] = true
		d.tables(a, b)
	}
}

func (d *differ) tables(expected, actual *lua.LTable) {
	if vm.Poll(d.L); len(d.path) == maxDepth {
		vm.Raise(d.L, fault.New(fault.Invalid, "tables nest deeper than %d levels", maxDepth).WithFix("compare their parts"))
	}
	at := func(key, a, b lua.LValue) {
		d.path = append(d.path, key)
		d.compare(a, b)
		d.path = d.path[:len(d.path)-1]
	}
	for _, key := range vm.Keys(expected) {
		at(key, expected.RawGet(key), vm.Get(d.L, actual, key))
	}
	for _, key := range vm.Keys(actual) {
		if vm.Get(d.L, expected, key) == lua.LNil {
			at(key, lua.LNil, actual.RawGet(key))
		}
	}
}

func render(differences []difference) string {
	var lines []string
	for _, d := range differences[:min(len(differences), maxDifferences)] {
		line := fmt.Sprintf("  %s: expected %s, got %s", d.path, vm.Pretty(d.expected), vm.Pretty(d.actual))
		lines = append(lines, strings.ReplaceAll(line, "\n", "\n  "))
	}
	if len(differences) > maxDifferences {
		lines = append(lines, "  and more")
	}
	return strings.Join(lines, "\n")
}
