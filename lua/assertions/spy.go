package assertions

import (
	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/lua/vm"
)

// spy is a callable table that records its calls. They are in the table's own
// calls and returnvals, which suites written for busted read and reset.
type spy struct {
	table *lua.LTable
	// original is what revert returns, and what a spy, unlike a stub, calls.
	original lua.LValue
	// originals maps the copy of each recorded table to that table.
	originals map[*lua.LTable]*lua.LTable

	// The field that it stands in, if any. What it replaced there is nil for an inherited function.
	owner         *lua.LTable
	key, replaced lua.LValue

	reverted, expired bool
}

// tag marks a table as the Go value's, for tagged.
func tag(L *lua.LState, table *lua.LTable, value any, call lua.LGFunction) {
	meta := L.CreateTable(0, 3)
	meta.RawSetString("__call", L.NewFunction(call))
	meta.RawSetString("__tag", &lua.LUserData{Value: value, Metatable: lua.LNil})
	table.Metatable = meta
}

// tagged is the spy, matcher or chain that value is.
func tagged[T any](value lua.LValue) (found T, ok bool) {
	if table, isTable := value.(*lua.LTable); isTable {
		if meta, isTable := table.Metatable.(*lua.LTable); isTable {
			if u, isTag := meta.RawGetString("__tag").(*lua.LUserData); isTag {
				found, ok = u.Value.(T)
			}
		}
	}
	return found, ok
}

// showAs sets how messages show a tagged table.
func showAs(table *lua.LTable, text string) {
	table.Metatable.(*lua.LTable).RawSetString(vm.ShownAs, lua.LString(text))
}

func callable(L *lua.LState, value lua.LValue) bool {
	return value.Type() == lua.LTFunction || L.GetMetaField(value, "__call") != lua.LNil
}

// invoke calls fn, and takes its results off the stack.
func invoke(L *lua.LState, fn lua.LValue, args ...lua.LValue) []lua.LValue {
	top := L.GetTop()
	L.Push(fn)
	L.Call(vm.ReturnAll(L, args), lua.MultRet)
	defer L.SetTop(top)
	return vm.Arguments(L, top+1)
}

// newSpy makes a spy whose calls answer gives the results of.
func newSpy(L *lua.LState, original lua.LValue, answer func(*lua.LState, []lua.LValue) []lua.LValue) *spy {
	s := &spy{table: L.CreateTable(0, 4), original: original}
	s.clear(L)
	tag(L, s.table, s, func(L *lua.LState) int {
		args := vm.Arguments(L, 2)
		s.record(L, "calls", args)
		results := answer(L, args)
		s.record(L, "returnvals", results)
		return vm.ReturnAll(L, results)
	})
	showAs(s.table, "<spy>")
	L.SetFuncs(s.table, map[string]lua.LGFunction{
		"revert": func(L *lua.LState) int { s.revert(); return vm.Return(L, s.original) },
		"clear":  func(L *lua.LState) int { s.clear(L); return vm.Return(L, s.table) },
	})
	return s
}

func (s *spy) clear(L *lua.LState) {
	s.originals = map[*lua.LTable]*lua.LTable{}
	s.table.RawSetString("calls", L.CreateTable(0, 0))
	s.table.RawSetString("returnvals", L.CreateTable(0, 0))
}

func (s *spy) history(L *lua.LState, name string) *lua.LTable {
	list, ok := s.table.RawGetString(name).(*lua.LTable)
	if !ok {
		vm.Raise(L, vm.Mistake("the spy's %s is no longer a list", name).WithFix("to forget the calls, write s:clear()"))
	}
	return list
}

// record keeps the values as they are now, in vals, and as they come to be, in refs.
func (s *spy) record(L *lua.LState, name string, values []lua.LValue) {
	entry, list := L.CreateTable(0, 2), s.history(L, name)
	entry.RawSetString("vals", vm.Pack(L, copies(L, values, s.originals)))
	entry.RawSetString("refs", vm.Pack(L, values))
	list.Append(entry)
}

// recorded lists the values of each call or return.
func (s *spy) recorded(L *lua.LState, name string) [][]lua.LValue {
	list := s.history(L, name)
	all := make([][]lua.LValue, list.Len())
	for i := range all {
		values := L.GetField(list.RawGetInt(i+1), "vals")
		for j := range int(lua.LVAsNumber(L.GetField(values, "n"))) {
			all[i] = append(all[i], L.GetTable(values, lua.LNumber(j+1)))
		}
	}
	return all
}

// copies copies the tables among values deeply, and notes each copy's original.
// It leaves spies and matchers as they are.
func copies(L *lua.LState, values []lua.LValue, originals map[*lua.LTable]*lua.LTable) []lua.LValue {
	made := map[*lua.LTable]*lua.LTable{}
	var unfilled []*lua.LTable
	copyOf := func(value lua.LValue) lua.LValue {
		table, ok := value.(*lua.LTable)
		if _, special := tagged[any](value); !ok || special || vm.IsModule(value) {
			return value
		}
		if made[table] == nil {
			made[table] = &lua.LTable{Metatable: table.Metatable}
			originals[made[table]] = table
			unfilled = append(unfilled, table)
		}
		return made[table]
	}
	copied := make([]lua.LValue, len(values))
	for i, value := range values {
		copied[i] = copyOf(value)
	}
	for i := 0; i < len(unfilled); i++ {
		vm.Poll(L)
		table := unfilled[i]
		for key, value := table.Next(lua.LNil); key != lua.LNil; key, value = table.Next(key) {
			made[table].RawSet(key, copyOf(value))
		}
	}
	return copied
}

// place puts s into a table's field, for as long as the scope lasts.
func (l *Library) place(s *spy, owner *lua.LTable, key lua.LValue) {
	s.owner, s.key, s.replaced = owner, key, owner.RawGet(key)
	owner.RawSet(key, s.table)
	l.scope.spies = append(l.scope.spies, s)
}

func (s *spy) exchange(old, next lua.LValue) {
	if !s.reverted && s.owner.RawGet(s.key) == old {
		s.owner.RawSet(s.key, next)
	}
}

func (s *spy) revert() {
	if s.owner == nil || s.reverted {
		return
	}
	// Of two stubs of one field, the older may have been reverted first.
	replaced := s.replaced
	for older, ok := tagged[*spy](replaced); ok && older.reverted && older.owner == s.owner; older, ok = tagged[*spy](replaced) {
		replaced = older.replaced
	}
	s.exchange(s.table, replaced)
	s.reverted = true
}

// field reads the table and the key that spy.on and stub begin with.
func field(L *lua.LState, name string) (owner *lua.LTable, key, value lua.LValue) {
	owner, ok := L.Get(1).(*lua.LTable)
	if key = L.Get(2); L.Get(1).Type() == lua.LTUserData {
		vm.Raise(L, vm.Mistake("%s replaces a function in a Lua table, and %s is none", name, vm.Pretty(L.Get(1))).
			WithFix("it cannot see what the game calls; for your own calls, wrap the object in a table"))
	} else if !ok || key == lua.LNil {
		vm.Raise(L, vm.Mistake("%s needs a table and the name of a function in it", name).WithFix(`write %s(helpers, "build")`, name))
	}
	if value = L.GetTable(owner, key); value != lua.LNil && !callable(L, value) {
		vm.Raise(L, vm.Mistake("%s needs a function, and %s is %s", name, vm.Pretty(key), vm.Pretty(value)).WithFix("to change a value, assign it"))
	}
	return owner, key, value
}

// spyOf makes a spy that calls fn, unless fn is one.
func spyOf(L *lua.LState, fn lua.LValue) (s *spy, isNew bool) {
	if s, ok := tagged[*spy](fn); ok {
		return s, false
	}
	return newSpy(L, fn, func(L *lua.LState, args []lua.LValue) []lua.LValue { return invoke(L, fn, args...) }), true
}

func (l *Library) spyOn(L *lua.LState, owner *lua.LTable, key, fn lua.LValue) *spy {
	s, isNew := spyOf(L, fn)
	if isNew {
		l.place(s, owner, key)
	}
	return s
}

func (l *Library) spyFunctions() map[string]lua.LGFunction {
	return map[string]lua.LGFunction{
		"new": func(L *lua.LState) int {
			if L.GetTop() == 0 {
				L.Push(L.NewFunction(func(*lua.LState) int { return 0 }))
			} else if !callable(L, L.Get(1)) {
				vm.Raise(L, vm.Mistake("spy.new needs a function, not %s", vm.Pretty(L.Get(1))).WithFix("write spy.new(fn), or spy.new() for one that does nothing"))
			}
			s, _ := spyOf(L, L.Get(1))
			return vm.Return(L, s.table)
		},
		"on": func(L *lua.LState) int {
			owner, key, fn := field(L, "spy.on")
			if fn == lua.LNil {
				vm.Raise(L, vm.Mistake("the table has no function %s to spy on", vm.Pretty(key)).WithFix("%s", fault.Suggest(key.String(), functionNames(L, owner))))
			}
			return vm.Return(L, l.spyOn(L, owner, key, fn).table)
		},
		"is_spy": isSpy,
	}
}

func isSpy(L *lua.LState) int {
	_, ok := tagged[*spy](L.Get(1))
	return vm.Return(L, lua.LBool(ok))
}

// lineage lists a table and the classes that it inherits from.
func lineage(L *lua.LState, table *lua.LTable) (tables []*lua.LTable) {
	for ; table != nil && len(tables) < lua.MaxTableGetLoop; table, _ = L.GetMetaField(table, "__index").(*lua.LTable) {
		tables = append(tables, table)
	}
	return tables
}

func functionNames(L *lua.LState, object *lua.LTable) (names []string) {
	for _, table := range lineage(L, object) {
		_, members := vm.Members(table)
		for _, name := range members {
			if callable(L, L.GetField(table, name)) {
				names = append(names, name)
			}
		}
	}
	return names
}
