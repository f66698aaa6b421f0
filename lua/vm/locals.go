package vm

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
)

// Locals are the variables of a call that failed, as they were when it did.
type Locals struct {
	// VM is the interpreter that the values belong to.
	VM     *VM
	Values map[string]lua.LValue
}

// failure is the last error of a Call.
type failure struct {
	values    map[string]lua.LValue
	traceback any
	depth     int
}

// Locals gives those of the last outermost call. They have no values if it raised nothing.
func (v *VM) Locals() Locals { return Locals{VM: v, Values: v.failed.values} }

// noteLocals reads the variables of s, which e has stopped. An error that a
// binding only passes on keeps those of the place that it came from.
func (s *scope) noteLocals(e *fault.Error) {
	if last := s.vm.failed; s.depth >= last.depth || last.traceback != e.Data[fault.Traceback] {
		s.vm.failed = failure{s.variables(), e.Data[fault.Traceback], s.depth}
	}
}

// variables gives a name the value that it has in the outermost function, or in
// one written inside that. The other functions on the stack add further names.
func (s *scope) variables() map[string]lua.LValue {
	values := map[string]lua.LValue{}
	var outermost *lua.FunctionProto
	for _, f := range slices.Backward(slices.Collect(s.frames())) {
		if f.line == 0 {
			continue
		}
		proto := f.function.Proto
		if outermost == nil {
			outermost = proto
		}
		inside := proto.SourceName == outermost.SourceName && proto.LineDefined >= outermost.LineDefined && proto.LastLineDefined <= outermost.LastLineDefined
		for name, value := range f.variables() {
			if inside || values[name] == nil {
				values[name] = value
			}
		}
	}
	return values
}

// variables are the upvalues and locals that f's line can see.
func (f frame) variables() map[string]lua.LValue {
	values := map[string]lua.LValue{}
	for i := range f.function.Upvalues {
		name, value := f.thread.GetUpvalue(f.function, i+1)
		values[name] = value
	}
	for i := 1; ; i++ {
		name, value := f.thread.GetLocal(f.debug, i)
		if name == "" {
			return values
		} else if !strings.HasPrefix(name, "(") && value != nil { // the compiler's own start with a bracket
			values[name] = value
		}
	}
}
