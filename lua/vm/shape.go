package vm

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
)

// A Shape says what a script may read in a table that vtlua gives it, where Lua
// would answer any slip with nil. All tables of a shape share one metatable,
// which only a read that finds nothing consults and which getmetatable hides.
type Shape struct {
	form   form
	fields []string // that may be absent or nil
	meta   *lua.LTable
}

type form byte

const (
	recordForm form = iota
	listForm
	namesForm
)

// Record is the shape of a table that has only these fields, beside those that it holds.
func Record(L *lua.LState, fields ...string) *Shape { return Of(L).shape(recordForm, fields) }

// List is the shape of a list. Helpers ask any list for its n.
func List(L *lua.LState) *Shape { return Of(L).shape(listForm, []string{"n"}) }

// Names is the shape of a dictionary that may lack any name, but none that is a slip for one that it holds.
func Names(L *lua.LState) *Shape { return Of(L).shape(namesForm, nil) }

// On gives the shape to a table of vtlua's making, and returns that.
func (s *Shape) On(table *lua.LTable) *lua.LTable {
	table.Metatable = s.meta
	return table
}

func (v *VM) shape(f form, fields []string) *Shape {
	key := string(rune(f)) + strings.Join(fields, "\x00")
	if v.shapes[key] == nil {
		v.shapes[key] = v.newShape(f, fields)
	}
	return v.shapes[key]
}

func (v *VM) newShape(f form, fields []string) *Shape {
	s := &Shape{form: f, fields: fields}
	s.meta = v.L.SetFuncs(v.L.CreateTable(0, 3), map[string]lua.LGFunction{"__index": s.missing, "__newindex": s.set})
	s.meta.RawSetString("__shape", &lua.LUserData{Value: s, Metatable: lua.LNil})
	return s
}

func shapeOf(value lua.LValue) *Shape {
	if u, ok := metafield(value, "__shape").(*lua.LUserData); ok {
		s, _ := u.Value.(*Shape)
		return s
	}
	return nil
}

func (s *Shape) missing(L *lua.LState) int {
	table := L.CheckTable(1)
	// list[#list] is how Lua asks for the last item, so an empty list has a 0.
	if s.form == listForm && L.Get(2) == lua.LNumber(0) && table.Len() > 0 {
		Raise(L, Mistake("a list has no item 0").WithFix("lists start at 1; to get nil, write rawget(list, 0)"))
	}
	if name, ok := L.Get(2).(lua.LString); ok && !slices.Contains(s.fields, string(name)) {
		Check(L, s.refuse(table, string(name)))
	}
	return push(L, lua.LNil)
}

func (s *Shape) refuse(table *lua.LTable, name string) error {
	_, held := Members(table)
	const orRawget = "%s (to get nil, write rawget(t, %q))"
	switch s.form {
	case listForm:
		return Mistake("a list has no field %q", name).WithFix(orRawget, "#list is its length, and list[1] its first item", name)
	case recordForm:
		return Mistake("the result has no field %q", name).WithFix(orRawget, fault.Suggest(name, append(held, s.fields...)), name)
	}
	if i := slices.IndexFunc(held, func(known string) bool { return isSlip(name, known) }); i >= 0 {
		return Mistake("the result has no %q, and has %q", name, held[i]).WithFix(orRawget, "correct the name", name)
	}
	return nil
}

// isSlip is stricter than fault.Nearest, since Wool beside Wood and Bowl beside
// Bow are names too. It takes letter case, swapped letters and one more or less inside.
func isSlip(name, known string) bool {
	short, long := strings.ToLower(name), strings.ToLower(known)
	if len(short) > len(long) {
		short, long = long, short
	}
	at := 0
	for at < len(short) && short[at] == long[at] {
		at++
	}
	isLetter := func(i int) bool { return long[i] < '0' || long[i] > '9' }
	switch {
	case at == len(short):
		return len(short) == len(long)
	case at == 0 || !isLetter(at):
		return false
	case len(short) == len(long):
		return at+1 < len(long) && isLetter(at+1) && short[at] == long[at+1] && short[at+1] == long[at] && short[at+2:] == long[at+2:]
	}
	return short[at:] == long[at+1:]
}

// set keeps a field that the script has set to nil readable.
func (s *Shape) set(L *lua.LState) int {
	table := L.CheckTable(1)
	L.RawSet(table, L.Get(2), L.Get(3))
	name, isName := L.Get(2).(lua.LString)
	// A table that is given many names is in use as a dictionary.
	const mostFields = 100
	switch {
	case !isName || slices.Contains(s.fields, string(name)):
	case s.form == namesForm || len(s.fields) > mostFields:
		table.Metatable = lua.LNil
	default:
		Of(L).shape(s.form, append(slices.Clip(s.fields), string(name))).On(table)
	}
	return 0
}

// Get is table[key] without the complaints of a Shape.
func Get(L *lua.LState, table *lua.LTable, key lua.LValue) lua.LValue {
	if shapeOf(table) != nil {
		return table.RawGet(key)
	}
	return L.GetTable(table, key)
}

// IsEmpty reports whether value is a table that holds nothing, and has no metatable of a script's.
func IsEmpty(value lua.LValue) bool {
	table, ok := value.(*lua.LTable)
	if !ok {
		return false
	}
	first, _ := table.Next(lua.LNil)
	return first == lua.LNil && (table.Metatable == lua.LNil || shapeOf(table) != nil)
}

func baseGetmetatable(L *lua.LState) int {
	if shapeOf(L.CheckAny(1)) != nil {
		return push(L, lua.LNil)
	}
	return push(L, L.GetMetatable(L.Get(1)))
}
