package bindings

import (
	lua "github.com/yuin/gopher-lua"

	"vtlua/host/game/console"
	"vtlua/lua/vm"
)

var replyClass = &vm.Class[*console.Reply]{
	Name:   "reply",
	String: (*console.Reply).Text,
	Properties: map[string]func(*lua.LState, *console.Reply) any{
		"accepted": func(_ *lua.LState, r *console.Reply) any { return r.Accepted },
		"code":     func(_ *lua.LState, r *console.Reply) any { return orNil(r.Code) },
		"lines":    func(_ *lua.LState, r *console.Reply) any { return r.Lines },
		"text":     func(_ *lua.LState, r *console.Reply) any { return r.Text() },
	},
	Methods: map[string]func(*lua.LState, *console.Reply) int{
		"line": func(L *lua.LState, r *console.Reply) int {
			var prefix string
			vm.Args(L, "line(prefix)", &prefix)
			if line, ok := r.Line(prefix); ok {
				return vm.Return(L, line)
			}
			return vm.Return(L, lua.LNil)
		},
		"expect": func(L *lua.LState, r *console.Reply) int {
			var prefix string
			vm.Args(L, "expect(prefix)", &prefix)
			if prefix == "" {
				vm.Raise(L, vm.Mistake("expect: the prefix is empty, and would match any line").WithFix(`give the line's start, such as "OK:"`))
			}
			line, err := r.Expect(prefix)
			vm.Check(L, err)
			vm.NoteAssertion(L)
			return vm.Return(L, line)
		},
		"fields": func(L *lua.LState, r *console.Reply) int {
			var prefix string
			vm.Args(L, "fields(prefix)", &prefix)
			fields, err := r.Fields(prefix)
			vm.Check(L, err)
			return vm.Return(L, vm.Names(L).On(vm.Value(L, fields).(*lua.LTable)))
		},
	},
}
