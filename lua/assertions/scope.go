package assertions

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// A Scope owns the spies and stubs that were put into tables during one test,
// or by one block.
type Scope struct{ spies []*spy }

// Suspend gives the tables their own functions back, until Resume.
func (s *Scope) Suspend() {
	for _, spy := range slices.Backward(s.spies) {
		spy.exchange(spy.table, spy.replaced)
	}
}

// Resume undoes Suspend.
func (s *Scope) Resume() {
	for _, spy := range s.spies {
		spy.exchange(spy.replaced, spy.table)
	}
}

// End reverts them for good. An assertion on one of them is then an error,
// since it no longer sees the calls.
func (s *Scope) End() {
	for _, spy := range s.spies {
		spy.expired = true
	}
	s.revertFrom(0)
}

func (s *Scope) revertFrom(first int) {
	first = min(first, len(s.spies))
	for _, spy := range slices.Backward(s.spies[first:]) {
		spy.revert()
	}
	s.spies = s.spies[:first]
}

// Into makes scope the owner of new spies and stubs, until done is called.
func (l *Library) Into(scope *Scope) (done func()) {
	outer := l.scope
	l.scope = scope
	return func() { l.scope = outer }
}

// snapshot is assert:snapshot(), whose revert takes back the spies and stubs made since.
func (l *Library) snapshot(L *lua.LState) int {
	scope, first := l.scope, len(l.scope.spies)
	L.Push(L.SetFuncs(L.CreateTable(0, 1), map[string]lua.LGFunction{"revert": func(*lua.LState) int {
		if l.scope != scope {
			l.scope.revertFrom(0)
		}
		scope.revertFrom(first)
		return 0
	}}))
	return 1
}
