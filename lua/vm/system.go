package vm

import (
	"os"
	"path/filepath"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
)

const (
	noPrograms = "scripts cannot run programs; do that before or after vtlua"
	noChanges  = `scripts write only new files in the evidence folder, with io.open(name, "w") or vt.evidence`
)

func refusal(name, fix string) lua.LGFunction {
	return func(L *lua.LState) int {
		return Raise(L, fault.New(fault.Refused, "%s is not available", name).WithFix("%s", fix))
	}
}

// openSystem builds os, io and debug from lists of what is allowed, so that
// nothing which a later version of the library adds gets through.
func (v *VM) openSystem() {
	lua.OpenOs(v.L)
	clock := v.L.GetField(v.L.GetGlobal("os"), "clock").(*lua.LFunction).GFunction
	v.L.SetGlobal("os", lua.LNil)
	v.library("os", map[string]lua.LGFunction{
		"clock":    clock,
		"date":     osDate,
		"difftime": osDifftime,
		"time":     osTime,
		"getenv":   osGetenv,
		"execute":  refusal("os.execute", noPrograms),
		"exit":     refusal("os.exit", "return from the script, or fail it with error()"),
		"remove":   refusal("os.remove", noChanges),
		"rename":   refusal("os.rename", noChanges),
		"tmpname":  refusal("os.tmpname", noChanges),
	})
	v.library("debug", map[string]lua.LGFunction{"getinfo": debugGetinfo, "traceback": debugTraceback})
	v.openIO()
}

func osGetenv(L *lua.LState) int {
	name, hidden := checkString(L, 1), Of(L).options.Hidden
	if value, ok := os.LookupEnv(name); ok && (hidden == nil || !hidden(name)) {
		return push(L, lua.LString(value))
	}
	return push(L, lua.LNil)
}

// checkReadable refuses devices and pipes, whose reads can outlast any deadline,
// and /proc, which shows hidden variables and the server's password.
func checkReadable(path string) error {
	if err := decode.CheckPath(path); err != nil {
		return err
	}
	resolved, _ := filepath.EvalSymlinks(files.Abs(path))
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || strings.HasPrefix(resolved, "/proc/")) {
		return fault.At(path, fault.New(fault.Invalid, "is not an ordinary file").WithFix("name a file"))
	}
	return nil
}
