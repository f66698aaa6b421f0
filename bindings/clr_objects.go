package bindings

import (
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/game/clr"
	"vtlua/lua/vm"
)

// gameTypes is what clr.of was given.
type gameTypes struct {
	*Handle
	declaring func() bool // a test file is being read, so no game runs yet
}

// gameType is a type or a namespace of one game. Like the actor it finds its game
// at each use, so a file can keep it through tests and restarts.
type gameType struct {
	types *gameTypes
	name  clr.Type
}

// receiver is an object or a type, with the bridge that it is reached through.
type receiver struct {
	client *clr.Client
	target clr.Target
	types  *gameTypes // of a type
}

func objectReceiver(o *clr.Object) receiver { return receiver{client: o.Client(), target: o} }

// asReceiver raises if the value is a type of a game that is closed.
func asReceiver(L *lua.LState, value lua.LValue) (receiver, bool) {
	if u, ok := value.(*lua.LUserData); ok {
		switch v := u.Value.(type) {
		case *clr.Object:
			return objectReceiver(v), true
		case *gameType:
			return receiver{v.types.Bridge(L), v.name, v.types}, true
		}
	}
	return receiver{}, false
}

func receiverOf(L *lua.LState, value lua.LValue, place string) receiver {
	r, ok := asReceiver(L, value)
	if !ok {
		vm.Raise(L, fault.At(place, vm.Mistake("must be an object or a type of the game's")))
	}
	return r
}

// checkCLR keeps a test from taking a misspelt name for the failure that it expects.
func checkCLR(L *lua.LState, err error) {
	if e := fault.From(err); e != nil && e.Kind == fault.Invalid {
		err = e.AsMistake()
	}
	vm.Check(L, err)
}

// wrapped is an object's one value in an interpreter, so that it can be a table's key.
type wrapped struct {
	in    *vm.VM
	value lua.LValue
}

// value converts what the receiver has given.
func (r receiver) value(L *lua.LState, value clr.Value) lua.LValue {
	switch v := value.(type) {
	case *clr.Object:
		if known, _ := v.Wrapper.(wrapped); known.in != vm.Of(L) {
			v.Wrapper = wrapped{vm.Of(L), objectProxy.New(L, v)}
		}
		return v.Wrapper.(wrapped).value
	case clr.Type:
		return typeProxy.New(L, &gameType{r.types, v})
	case *clr.Method:
		return L.NewFunction(r.method(v))
	}
	return vm.Value(L, value)
}

// collection is a list, or a table by the keys. A nil would cut it short, so that is false.
func (r receiver) collection(L *lua.LState, contents *clr.Contents, byKey bool) *lua.LTable {
	table := L.NewTable()
	for i, item := range contents.Items {
		var key lua.LValue = lua.LNumber(i + 1)
		if byKey {
			key = r.value(L, contents.Keys[i])
		}
		if item == nil {
			item = false
		}
		L.RawSet(table, key, r.value(L, item))
	}
	if byKey {
		return table
	}
	return vm.List(L).On(table)
}

// table may be asked for the fields that are null too, and for the further names.
func (r receiver) table(L *lua.LState, fields map[string]clr.Value, further ...string) *lua.LTable {
	table, names := L.CreateTable(0, len(fields)), slices.Sorted(maps.Keys(fields))
	for _, name := range names {
		table.RawSetString(name, r.value(L, fields[name]))
	}
	return vm.Record(L, append(names, further...)...).On(table)
}

func (r receiver) result(L *lua.LState) func(clr.Value, error) int {
	return func(value clr.Value, err error) int {
		checkCLR(L, err)
		return vm.Return(L, r.value(L, value))
	}
}

func (r receiver) method(m *clr.Method) lua.LGFunction {
	return func(L *lua.LState) int {
		first := 1
		if r.types != nil {
			r.client = r.types.Bridge(L)
		} else if self, ok := L.Get(1).(*lua.LUserData); ok && self.Value == r.target {
			first = 2
		} else {
			vm.Raise(L, vm.Mistake("%s is a method, and was called without its object", m.Name).WithFix("write a colon, as in object:%s(...)", m.Name))
		}
		results, err := r.client.Call(vm.Context(L), r.target, m, argumentsFrom(L, first))
		checkCLR(L, err)
		for _, result := range results {
			L.Push(r.value(L, result))
		}
		return len(results)
	}
}

func argumentsFrom(L *lua.LState, first int) (args []clr.Value) {
	for i := first; i <= L.GetTop(); i++ {
		args = append(args, argument(L, L.Get(i)))
	}
	return args
}

func argument(L *lua.LState, value lua.LValue) clr.Value {
	plain, err := vm.Plain(value)
	vm.Check(L, err)
	return unwrapTypes(plain)
}

func unwrapTypes(plain any) clr.Value {
	switch v := plain.(type) {
	case *gameType:
		return v.name
	case *clr.Cast:
		return *v
	case []any:
		for i := range v {
			v[i] = unwrapTypes(v[i])
		}
	case decode.Object:
		for i := range v {
			v[i].Value = unwrapTypes(v[i].Value)
		}
	}
	return plain
}

func getMember(L *lua.LState) int {
	if t, ok := L.CheckUserData(1).Value.(*gameType); ok && t.types.declaring() {
		// Only the game knows whether a type's member is a further type or a field.
		if t.name != "" {
			vm.Raise(L, fault.New(fault.Invalid, "%s.%s cannot be looked up while a test file is being read", t.name, L.CheckString(2)).
				WithFix(`move this into it(...), or if it is a type write G["%s.%s"]`, t.name, L.CheckString(2)))
		}
		return vm.Return(L, typeProxy.New(L, &gameType{t.types, clr.Type(L.CheckString(2))}))
	}
	r := receiverOf(L, L.Get(1), "")
	if o, ok := r.target.(*clr.Object); ok && L.Get(2).Type() != lua.LTString {
		return r.result(L)(r.client.Index(vm.Context(L), o, argument(L, L.Get(2))))
	}
	return r.result(L)(r.client.Get(vm.Context(L), r.target, L.CheckString(2)))
}

func setMember(L *lua.LState) int {
	r, value := receiverOf(L, L.Get(1), ""), argument(L, L.Get(3))
	if o, ok := r.target.(*clr.Object); ok && L.Get(2).Type() != lua.LTString {
		checkCLR(L, r.client.SetIndex(vm.Context(L), o, argument(L, L.Get(2)), value))
	} else {
		checkCLR(L, r.client.Set(vm.Context(L), r.target, L.CheckString(2), value))
	}
	return 0
}

// held is the Go value of an argument that is known to be an object.
func held[T any](L *lua.LState, position int) T { return L.CheckUserData(position).Value.(T) }

func operator(name string, operands int) lua.LGFunction {
	return func(L *lua.LState) int {
		args := argumentsFrom(L, 1)[:operands]
		o, ok := args[0].(*clr.Object)
		if !ok {
			o = args[1].(*clr.Object)
		}
		return objectReceiver(o).result(L)(o.Client().Operate(vm.Context(L), o, name, args))
	}
}

var (
	objectProxy = &vm.Proxy[*clr.Object]{Name: "game object", Show: showObject}
	typeProxy   = &vm.Proxy[*gameType]{Name: "game type", Show: func(t *gameType) string {
		if t.name == "" {
			return "the types of the " + t.types.name
		}
		return "type " + string(t.name)
	}}
)

// The events are set here because they make further proxies.
func init() {
	objectProxy.Events = map[string]lua.LGFunction{
		"__index": getMember, "__newindex": setMember,
		"__add": operator("op_Addition", 2), "__sub": operator("op_Subtraction", 2), "__unm": operator("op_UnaryNegation", 1),
		"__mul": operator("op_Multiply", 2), "__div": operator("op_Division", 2),
		"__len": func(L *lua.LState) int {
			o := held[*clr.Object](L, 1)
			return objectReceiver(o).result(L)(o.Client().Length(vm.Context(L), o))
		},
		"__tostring": func(L *lua.LState) int {
			o := held[*clr.Object](L, 1)
			if o.Recorded && !o.Struct {
				return vm.Return(L, showObject(o))
			}
			return objectReceiver(o).result(L)(o.Client().Text(vm.Context(L), o))
		},
		"__eq": func(L *lua.LState) int {
			return vm.Result(L)(held[*clr.Object](L, 1).Equal(held[*clr.Object](L, 2)))
		},
	}
	typeProxy.Events = map[string]lua.LGFunction{
		"__index": getMember, "__newindex": setMember,
		"__call": func(L *lua.LState) int {
			r := receiverOf(L, L.Get(1), "")
			return r.result(L)(r.client.New(vm.Context(L), r.target.(clr.Type), argumentsFrom(L, 2)))
		},
		"__eq": func(L *lua.LState) int {
			return vm.Return(L, held[*gameType](L, 1).name == held[*gameType](L, 2).name)
		},
	}
}

// showObject needs no request, so it has the fields of a struct and only the name of an object.
func showObject(o *clr.Object) string {
	if !o.Struct {
		return o.Class + " from " + o.String()
	}
	var fields []string
	for _, name := range slices.Sorted(maps.Keys(o.Known())) {
		text := clr.Show(o.Known()[name])
		if inner, ok := o.Known()[name].(*clr.Object); ok {
			text = showObject(inner)
		}
		fields = append(fields, name+" = "+text)
	}
	return o.Class + " {" + strings.Join(fields, ", ") + "}"
}
