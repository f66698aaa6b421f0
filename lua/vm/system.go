package vm

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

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
	original := v.L.GetGlobal("os").(*lua.LTable)
	kept := func(name string) lua.LGFunction { return original.RawGetString(name).(*lua.LFunction).GFunction }
	v.L.SetGlobal("os", lua.LNil)
	v.library("os", map[string]lua.LGFunction{
		"clock":    kept("clock"),
		"date":     osDate,
		"difftime": kept("difftime"),
		"time":     kept("time"),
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

// dateLayouts are strftime's conversions in the C locale; the library's differ.
var dateLayouts = map[byte]string{
	'a': "Mon", 'A': "Monday", 'b': "Jan", 'B': "January", 'c': time.ANSIC, 'd': "02", 'D': "01/02/06", 'e': "_2",
	'F': time.DateOnly, 'H': "15", 'I': "03", 'j': "002", 'm': "01", 'M': "04", 'p': "PM", 'R': "15:04", 'S': "05",
	'T': time.TimeOnly, 'x': "01/02/06", 'X': time.TimeOnly, 'y': "06", 'Y': "2006", 'z': "-0700", 'Z': "MST", '%': "%",
}

func osDate(L *lua.LState) int {
	t := time.Unix(int64(optInt(L, 2, int(time.Now().Unix()))), 0)
	format, utc := strings.CutPrefix(optString(L, 1, "%c"), "!")
	if utc {
		t = t.UTC()
	}
	if format == "*t" {
		return Return(L, map[string]any{"year": t.Year(), "month": int(t.Month()), "day": t.Day(), "hour": t.Hour(), "min": t.Minute(),
			"sec": t.Second(), "wday": int(t.Weekday()) + 1, "yday": t.YearDay(), "isdst": t.IsDST()})
	}
	out := buffer{L: L}
	for {
		before, after, found := strings.Cut(format, "%")
		out.add(before)
		switch {
		case !found:
			return push(L, out.value())
		case strings.HasPrefix(after, "w"):
			out.add(strconv.Itoa(int(t.Weekday())))
		case after == "" || dateLayouts[after[0]] == "":
			L.ArgError(1, fmt.Sprintf("invalid conversion '%%%.1s'", after))
		default:
			out.add(t.Format(dateLayouts[after[0]]))
		}
		format = after[1:]
	}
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
