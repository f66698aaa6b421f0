// Package simmod lets a Lua file say what the mods of a simulated game do. The
// file returns a function for each plugin GUID, which gets that plugin's `mod`
// as it loads. stdlib/definitions/sim.lua describes `mod`.
package simmod

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"time"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/sim/game"
	"vtlua/lua/vm"
)

// Load runs the script. It is the simulator's ModLoader; the interpreter lives as long as the game.
func Load(path string) (map[string]game.Behaviour, error) {
	v := vm.New(vm.Options{Root: filepath.Dir(path), Stdout: os.Stdout})
	chunk, err := v.Load(path)
	if err != nil {
		return nil, oneLine(err)
	}
	results, err := load(v.L, chunk)
	if err != nil {
		return nil, err
	}
	var functions map[string]*lua.LFunction
	if len(results) == 0 || results[0].Type() != lua.LTTable || vm.Into(v.L, results[0], &functions) != nil {
		return nil, errors.New(path + `: must return a function for each plugin, as in { ["my.guid"] = function(mod) ... end }`)
	}
	behaviours := map[string]game.Behaviour{}
	for guid, function := range functions {
		behaviours[guid] = func(m *game.Mod) error {
			_, err := load(v.L, function, module(m, newTables(v.L, m.Classes())))
			return err
		}
	}
	return behaviours, nil
}

// module is the `mod` of one plugin.
func module(m *game.Mod, objects *tables) *vm.Module {
	mod := &vm.Module{Name: "mod", Funcs: declarations(m, objects), Fields: map[string]any{
		"guid": m.GUID, "name": m.Name, "version": m.Version.String(), "md5": m.MD5(),
		"role": string(m.Role()),
	}}
	maps.Copy(mod.Funcs, actions(m))
	return mod
}

// oneLine is an error as a log line shows it: its file and line, then what is wrong.
func oneLine(err error) error {
	if e := fault.From(err); e != nil {
		return errors.New(e.Where + ": " + e.Message)
	}
	return nil
}

// load is call with a deadline: a loop here would hold the boot for minutes, and
// nothing would name its line.
func load(L *lua.LState, function *lua.LFunction, args ...any) ([]lua.LValue, error) {
	const limit = 10 * time.Second
	ctx, cancel := context.WithTimeoutCause(context.Background(), limit, fault.New(fault.Invalid, "did not return within %v", limit))
	defer cancel()
	return callWithin(ctx, L, function, args)
}

// call runs a script's function, from the game or from within another of them.
// One that never returns freezes the game, as a mod's would.
func call(L *lua.LState, function *lua.LFunction, args ...any) ([]lua.LValue, error) {
	return callWithin(context.Background(), L, function, args)
}

func callWithin(ctx context.Context, L *lua.LState, function *lua.LFunction, args []any) ([]lua.LValue, error) {
	v := vm.Of(L)
	values := make([]lua.LValue, len(args))
	for i, arg := range args {
		values[i] = vm.Value(v.L, arg)
	}
	results, err := v.Call(ctx, function, values...)
	return results, oneLine(err)
}

func spread(words []string) []any {
	args := make([]any, len(words))
	for i, word := range words {
		args[i] = word
	}
	return args
}

// native converts a Lua value for the game: tables become maps and slices, and whole numbers ints.
func native(value lua.LValue) (any, error) {
	plain, err := vm.Data(value)
	return nativeOf(plain), err
}

func nativeOf(plain any) any {
	switch v := plain.(type) {
	case float64:
		if v == float64(int32(v)) {
			return int(v)
		}
	case []any:
		for i := range v {
			v[i] = nativeOf(v[i])
		}
	case decode.Object:
		fields := map[string]any{}
		for _, member := range v {
			fields[member.Key] = nativeOf(member.Value)
		}
		return fields
	}
	return plain
}

func check(L *lua.LState, err error) {
	if err != nil {
		vm.Raise(L, fault.New(fault.Invalid, "%w", err))
	}
}
