package bindings

import (
	"maps"

	lua "github.com/yuin/gopher-lua"

	"vtlua/lua/vm"
)

// maskedWorldModule is vt.world with the passwords masked in the calls that
// return free text. The others return names, which a password that happens to
// be a part of one must not change.
var maskedWorldModule = masking(worldModule, "call", "config", "custom_data", "global_keys")

func masking(module *vm.Module, names ...string) *vm.Module {
	masked := *module
	masked.Funcs = maps.Clone(module.Funcs)
	for _, name := range names {
		masked.Funcs[name] = func(L *lua.LState) int { return vm.Masked(L, module.Funcs[name](L)) }
	}
	return &masked
}
