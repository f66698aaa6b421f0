package vm_test

import (
	"context"
	"io"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/lua/vm"
)

func TestNothingOutlastsTheContext(t *testing.T) {
	v := open(t, vm.Options{})
	passes(t, v, "function loop() expire() while true do end end; early = coroutine.wrap(loop)")
	for _, source := range []string{
		"loop()",
		"return pcall(loop)",
		"while true do pcall(loop) end",
		"while true do xpcall(loop, loop) end",
		"while true do coroutine.resume(coroutine.create(loop)) end",
		"early()",
		"return expire()",
		// The first match ends the context; the second would backtrack for years.
		`("b" .. ("a"):rep(60)):gsub(("a*"):rep(30) .. "b", expire)`,
	} {
		ctx, cancel := context.WithCancelCause(t.Context())
		v.L.SetGlobal("expire", v.L.NewFunction(func(*lua.LState) int {
			cancel(fault.New(fault.Timeout, "out of time"))
			return 0
		}))
		if _, err := eval(ctx, v, source); !fault.Is(err, fault.Timeout) || !strings.Contains(err.Error(), "out of time") {
			t.Errorf("%s: %v", source, err)
		}
		cancel(nil)
		passes(t, v, "assert(pcall(tostring, 1))")
	}
}

func TestMemoryLimit(t *testing.T) {
	v := open(t, vm.Options{Memory: 24 << 20})
	passes(t, v, "big = ('x'):rep(2^20)")
	for _, source := range []string{
		"local s = 'x' while true do s = s .. s end",
		"local s = 'x' while true do s = ('%s%s'):format(s, s) end",
		"return ('x'):rep(2^40)",
		"return big:gsub('.', big)",
		"local t = {} for i = 1, 1e4 do t[i] = big end return table.concat(t)",
		"local t = {} while true do t[#t + 1] = { x = 1 } end",
		"local t = {} while true do pcall(function() t[#t + 1] = big:upper() end) end",
		"load(function() return big end)",
	} {
		fails(t, v, source, fault.Script, "a.lua:1: not enough memory: scripts may use 24 MiB")
	}
	passes(t, v, "for _ = 1, 60 do local _ = big .. 'garbage is not counted' end")
}

func TestDepthLimits(t *testing.T) {
	v := open(t, vm.Options{Modules: []*vm.Module{vm.JSON}})
	for _, source := range []string{
		"local function f() return 1 + f() end f()",
		"local t = setmetatable({}, {__index = function(t, k) return t[k] + 1 end}) return t.x",
		"local function f() error(select(2, pcall(f)), 0) end f()",
		"local function f() coroutine.wrap(f)() end f()",
	} {
		fails(t, v, source, fault.Script, "a.lua:1: stack overflow")
	}
	fails(t, v, "return "+strings.Repeat("{", 5000)+strings.Repeat("}", 5000), fault.Syntax, "a.lua:1: the code nests deeper than 1000 levels")
	fails(t, v, "\nreturn "+strings.Repeat("(", 1<<20), fault.Syntax, "a.lua:2: the code nests deeper than 1000 levels")
	passes(t, v, "json = require 'vt.json'")
	fails(t, v, "local t = {} t.a = {t} json.encode(t)", fault.Invalid, "a[1]: the table contains itself")
	fails(t, v, "local t = {} for _ = 1, 300 do t = {t} end json.encode(t)", fault.Invalid, "deeper than 200 levels")
	fails(t, v, "local t = ('x'):rep(1000) for _ = 1, 60 do t = {t, t} end json.encode(t)", fault.Invalid, "more than 2000000 values or 32 MiB")
	fails(t, v, "json.decode(('['):rep(300) .. (']'):rep(300))", fault.Invalid, "deeper than 200 levels")
}

func TestPcallCannotHideAPanic(t *testing.T) {
	v := open(t, vm.Options{})
	v.L.SetGlobal("broken", v.L.NewFunction(func(*lua.LState) int { panic("bug") }))
	for _, source := range []string{"pcall(broken)", "return xpcall(error, broken)", "coroutine.resume(coroutine.create(broken))"} {
		fails(t, v, source, fault.Failed, "a.lua:1: internal error: bug")
	}
	passes(t, v, "return 1")
}

func TestOutputLimits(t *testing.T) {
	v := open(t, vm.Options{Create: func(string) (io.WriteCloser, error) { return discard{}, nil }})
	for source, want := range map[string]string{
		"local s = ('x'):rep(2^20) while true do pcall(print, s) end":                            "may print 64 MiB and 1000000 lines",
		"local s = ('\\n'):rep(2^10) while true do io.stderr:write(s) end":                       "may print 64 MiB and 1000000 lines",
		"local f, s = io.open('a', 'w'), ('x'):rep(2^16) while true do pcall(f.write, f, s) end": "may write 1024 MiB to files",
	} {
		fails(t, v, source, fault.Script, "a.lua:1: too much output: a test or script "+want)
		passes(t, v, "print('the next test starts from nothing') io.open('b', 'w'):write('x')")
	}
}

type discard struct{}

func (discard) Write(p []byte) (int, error) { return len(p), nil }
func (discard) Close() error                { return nil }

func TestALongListIsRefused(t *testing.T) {
	v := open(t, vm.Options{})
	passes(t, v, "t = {} for i = 1, 2000001 do t[i] = true end")
	for _, source := range []string{"t[#t + 1] = 1", "pcall(table.insert, t, 1)"} {
		fails(t, v, source, fault.Script, "a.lua:1: not enough memory: a list may hold 2000000 items")
	}
}

func TestABackslashNeverVanishes(t *testing.T) {
	v := open(t, vm.Options{})
	for source, want := range map[string]string{
		`return "C:\Users\me"`:              `a.lua:1: \U in a string: a single backslash`,
		"-- it's\r\nreturn 'bin\\Release'":  `a.lua:2: \R in`,
		`x = t[a[1]] --[[ " ]] .. "\\\d+"`:  `a.lua:1: \d in`,
		`x = [=[ ]] " ]=] .. "libs\Éa.dll"`: `a.lua:1: \É in`,
		`return "C:\zips"`:                  `a.lua:1: \z in`,
		`return "C:\xampp"`:                 `a.lua:1: \x in`,
		`return "bin\x64"`:                  `a.lua:1: \x in`,
		`return "bin\x86/a.dll"`:            `a.lua:1: \x in`,
		`return "caf\u00e9"`:                `A character's code is written \u{e9}`,
		`return "\u{110000}"`:               `a.lua:1: \u in`,
		`return "mods\300"`:                 `a.lua:1: \3 in`,
		"return 'a\\z\n\n \\q'":             `a.lua:3: \q in`,
		"x = 'open\ny = [[\\q]]":            "a.lua:1: unterminated string",
	} {
		fails(t, v, source, fault.Syntax, want)
	}
	passes(t, v, "assert([[C:\\Users]] == 'C:\\\\Users' and '\\'\\65\\\r\n' == \"'A\\n\") --[==[\n ]] '\\q' ]==] -- '\\q'")
}
