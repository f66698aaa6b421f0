package simmod

import (
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/sim/bridge"
	"vtlua/host/sim/game"
	"vtlua/host/sim/terrain"
	"vtlua/lua/vm"
)

// tables shows a script's tables to the bridge as objects. Nothing is copied, so
// the script's own code and a test see each other's changes.
type tables struct {
	L          *lua.LState
	classes    *bridge.Classes
	declared   map[*lua.LTable]*bridge.Class
	parameters map[*lua.LFunction][]string // of the functions that report their calls
	plain      *bridge.Class
}

func newTables(L *lua.LState, classes *bridge.Classes) *tables {
	t := &tables{L: L, classes: classes, declared: map[*lua.LTable]*bridge.Class{}, parameters: map[*lua.LFunction][]string{}}
	t.plain = classes.Unlisted("object")
	t.plain.Complete, t.plain.Contents = true, t.contents
	t.plain.Dynamic = func(self any) map[string]*bridge.Member { return t.members(self.(*lua.LTable), false) }
	return t
}

// declareClass is mod.class.
func (t *tables) declareClass(m *game.Mod, name string, table *lua.LTable) {
	class := t.classes.Declare(name)
	t.declared[table] = class
	// A script may add to one of the game's classes, whose other members are still not simulated.
	class.Complete = class.Base == nil
	class.Dynamic = func(self any) map[string]*bridge.Member {
		members := t.members(table, true)
		if instance, ok := self.(*lua.LTable); ok {
			maps.Copy(members, t.members(instance, false))
		}
		return members
	}
	for _, key := range vm.Keys(table) {
		if function, ok := table.RawGet(key).(*lua.LFunction); ok {
			table.RawSet(key, t.reporting(class, key.String(), function))
		}
		m.Static(name+"."+key.String(), func(args []any) (any, error) { return callStatic(t.L, table.RawGet(key), args) })
	}
}

// declareStatic shows a member of mod.static to the bridge too.
func (t *tables) declareStatic(path string, value lua.LValue) {
	dot := strings.LastIndex(path, ".")
	class, name := t.classes.Declare(path[:max(dot, 0)]), path[dot+1:]
	if function, ok := value.(*lua.LFunction); ok {
		class.StaticMethod(name, func(args ...any) (bridge.Results, error) { return t.call(function, args) })
	} else {
		class.StaticField(name, func() any { return t.toGame(value) }, nil)
	}
}

func (t *tables) parametersOf(function *lua.LFunction) []string {
	names, known := t.parameters[function]
	if !known && !function.IsG {
		for _, local := range function.Proto.DbgLocals[:function.Proto.NumParameters] {
			names = append(names, local.Name)
		}
	}
	return names
}

func takesSelf(parameters []string) bool { return len(parameters) > 0 && parameters[0] == "self" }

// reporting wraps a class's function, so that spies also hear of the script's own calls.
func (t *tables) reporting(class *bridge.Class, name string, function *lua.LFunction) *lua.LFunction {
	parameters := t.parametersOf(function)
	wrapper := t.L.NewFunction(func(L *lua.LState) int {
		var self any
		var given []lua.LValue
		var args []any
		for i := range max(len(parameters), L.GetTop()) {
			given, args = append(given, L.Get(i+1)), append(args, t.toGame(L.Get(i+1)))
		}
		names := parameters
		if takesSelf(parameters) {
			self, names, args = args[0], names[1:], args[1:]
		}
		finish := class.Report(name, self, names, args[:len(names)]...)
		results, err := vm.Of(L).Call(vm.Context(L), function, given...)
		finish(t.toGame(append(slices.Clone(results), lua.LNil)[0]), oneLine(err))
		vm.Check(L, err)
		for _, result := range results {
			L.Push(result)
		}
		return len(results)
	})
	t.parameters[wrapper] = parameters
	return wrapper
}

func (t *tables) members(table *lua.LTable, ofClass bool) map[string]*bridge.Member {
	members := map[string]*bridge.Member{}
	table.ForEach(func(key, value lua.LValue) {
		if key.Type() != lua.LTString || strings.HasPrefix(key.String(), "__") {
			return
		}
		// As static members these take no self, and an object reaches them all the same.
		m := &bridge.Member{Static: true}
		if function, ok := value.(*lua.LFunction); ok {
			parameters := t.parametersOf(function)
			_, m.Reported = t.parameters[function]
			m.Static = !takesSelf(parameters)
			m.Overloads = []bridge.Overload{{Func: func(args ...any) (bridge.Results, error) { return t.call(function, args) }}}
		} else if ofClass {
			m.Get, m.Set = func() any { return t.toGame(value) }, func(to any) { table.RawSet(key, t.toLua(to)) }
		} else {
			m = &bridge.Member{Get: func(any) any { return t.toGame(value) }, Set: func(_, to any) { table.RawSet(key, t.toLua(to)) }}
		}
		members[key.String()] = m
	})
	return members
}

// contents lets a table stand for a list, a dictionary, or when it is empty for either.
func (t *tables) contents(self any) (keys, items []any) {
	table := self.(*lua.LTable)
	keys = []any{}
	for _, key := range vm.Keys(table) {
		keys, items = append(keys, t.toGame(key)), append(items, t.toGame(table.RawGet(key)))
	}
	if len(keys) > 0 && table.Len() == len(keys) {
		return nil, items
	}
	return keys, items
}

func (t *tables) call(function *lua.LFunction, args []any) (results bridge.Results, err error) {
	for i, arg := range args {
		args[i] = t.toLua(arg)
	}
	values, err := call(t.L, function, args...)
	for _, value := range values {
		results = append(results, t.toGame(value))
	}
	return results, err
}

// toGame makes an object of a table: of a declared class if that is its metatable, or its metatable's __index.
func (t *tables) toGame(value lua.LValue) any {
	switch v := value.(type) {
	case lua.LBool:
		return bool(v)
	case lua.LNumber:
		return float64(v)
	case lua.LString:
		return string(v)
	case *lua.LUserData:
		return v.Value
	case *lua.LTable:
		meta, _ := v.Metatable.(*lua.LTable)
		index, _ := t.L.GetMetaField(v, "__index").(*lua.LTable)
		for _, class := range []*bridge.Class{t.declared[meta], t.declared[index]} {
			if class != nil {
				return bridge.Object{Class: class, Self: v}
			}
		}
		return bridge.Object{Class: t.plain, Self: v}
	}
	return nil
}

// toLua leaves one of the game's objects opaque, so that the script can keep it and give it back.
func (t *tables) toLua(value any) lua.LValue {
	switch v := value.(type) {
	case []any:
		for i := range v {
			v[i] = t.toLua(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = t.toLua(v[key])
		}
	case nil, bool, float64, string, []byte, lua.LValue, terrain.Vec:
	default:
		return &lua.LUserData{Value: value, Metatable: lua.LNil}
	}
	return vm.Value(t.L, value)
}

// callStatic serves cli_call: it calls a function, and reads anything else.
func callStatic(L *lua.LState, value lua.LValue, args []any) (any, error) {
	method, callable := value.(*lua.LFunction)
	if !callable {
		return native(value)
	}
	results, err := call(L, method, args...)
	if len(results) == 0 {
		return game.Void{}, err
	}
	return native(results[0])
}
