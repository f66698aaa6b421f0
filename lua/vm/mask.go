package vm

import (
	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
)

// Masked ends a binding that has pushed n results of the game's own words:
// `return vm.Masked(L, vm.Result(L)(read()))`. Each string in them goes through
// Options.Mask. Their tables must be new ones, since they are changed in place.
func Masked(L *lua.LState, n int) int {
	if mask := Of(L).options.Mask; mask != nil {
		for i := L.GetTop() - n + 1; i <= L.GetTop(); i++ {
			L.Replace(i, maskValue(mask, L.Get(i)))
		}
	}
	return n
}

func maskValue(mask func(string) string, value lua.LValue) lua.LValue {
	switch v := value.(type) {
	case lua.LString:
		return lua.LString(mask(string(v)))
	case *lua.LTable:
		for key, item := v.Next(lua.LNil); key != lua.LNil; key, item = v.Next(key) {
			if masked := maskValue(mask, item); masked != item {
				v.RawSet(key, masked)
			}
		}
	}
	return value
}

func (v *VM) maskError(e *fault.Error) *fault.Error {
	if v.options.Mask == nil {
		return e
	}
	masked := *e
	masked.Message, masked.Fix = v.options.Mask(e.Message), v.options.Mask(e.Fix)
	if masked.Message == e.Message && masked.Fix == e.Fix {
		return e
	}
	return &masked
}
