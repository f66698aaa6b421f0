package vm

import (
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
)

// variableNames are those that one file mentions.
type variableNames struct{ local, set, read map[string]bool }

func (n variableNames) add(proto *lua.FunctionProto) {
	declaredAt := map[string]int{} // the line
	for _, local := range proto.DbgLocals {
		if !strings.HasPrefix(local.Name, "(") && local.Name != "arg" { // the compiler's own
			n.local[local.Name] = true
			declaredAt[local.Name] = proto.DbgSourcePositions[max(local.StartPc-1, 0)]
		}
	}
	for pc, instruction := range proto.Code {
		// The opcode is the top 6 bits, and the name's constant the low 18.
		if op := int(instruction >> 26); op == lua.OP_GETGLOBAL || op == lua.OP_SETGLOBAL {
			name := proto.Constants[instruction&0x3ffff].String()
			// `local utf8 = utf8 or {}` asks on purpose.
			if op == lua.OP_SETGLOBAL || declaredAt[name] == proto.DbgSourcePositions[pc] {
				n.set[name] = true
			}
			n.read[name] = true
		}
	}
	for _, inner := range proto.FunctionPrototypes {
		n.add(inner)
	}
}

// guardVariables makes it an error for a script to read a global that is nil, that it
// never sets, and that is named like one of its variables. Others, such as jit, stay nil,
// as does a single letter, which is some function's variable in any file.
func (v *VM) guardVariables(script *lua.LFunction) {
	n, globals := variableNames{map[string]bool{}, map[string]bool{}, map[string]bool{}}, v.L.G.Global
	n.add(script.Proto)
	maps.DeleteFunc(n.read, func(name string, _ bool) bool {
		return len(name) == 1 || n.set[name] || globals.RawGetString(name) != lua.LNil
	})
	if len(n.read) == 0 {
		return
	}
	known := slices.AppendSeq(slices.AppendSeq([]string{"true", "false"}, maps.Keys(n.local)), maps.Keys(n.set))
	meta := v.L.CreateTable(0, 2)
	meta.RawSetString("__newindex", globals)
	meta.RawSetString("__index", v.L.NewFunction(func(L *lua.LState) int {
		value, name := L.GetTable(globals, L.Get(2)), L.Get(2).String()
		if value != lua.LNil || !n.read[name] {
			return push(L, value)
		}
		if n.local[name] {
			Raise(L, Mistake("the variable %s is not declared here", name).
				WithFix("a local ends with its block, so declare it above all that use it (for a global that may be nil, write _G.%s)", name))
		} else if nearest := fault.Nearest(name, known); nearest != "" {
			Raise(L, Mistake("there is no variable %s", name).WithFix("did you mean %s? (for a global that may be nil, write _G.%s)", nearest, name))
		}
		delete(n.read, name)
		return push(L, value)
	}))
	script.Env = v.L.CreateTable(0, 0)
	script.Env.Metatable = meta
}
