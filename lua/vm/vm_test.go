package vm_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/lua/vm"
)

func open(t testing.TB, options vm.Options) *vm.VM {
	v := vm.New(options)
	t.Cleanup(func() {
		if err := v.Close(); err != nil {
			t.Error(err)
		}
	})
	return v
}

func eval(ctx context.Context, v *vm.VM, source string) ([]lua.LValue, error) {
	fn, err := v.LoadString("a.lua", source)
	if err != nil {
		return nil, err
	}
	return v.Call(ctx, fn)
}

func passes(t *testing.T, v *vm.VM, source string) {
	t.Helper()
	if _, err := eval(t.Context(), v, source); err != nil {
		t.Errorf("%s\n%v", source, err)
	}
}

func fails(t *testing.T, v *vm.VM, source string, kind fault.Kind, text string) {
	t.Helper()
	if _, err := eval(t.Context(), v, source); fault.KindOf(err) != kind || !strings.Contains(err.Error(), text) {
		t.Errorf("%.200s\ngot %s: %v\nwant %s: %s", source, fault.KindOf(err), err, kind, text)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func runFile(t *testing.T, v *vm.VM, path string) error {
	fn, err := v.Load(path)
	if err == nil {
		_, err = v.Call(t.Context(), fn)
	}
	return err
}

// Each of these files also passes on the reference implementation of Lua 5.1.
func TestLanguage(t *testing.T) {
	paths, _ := filepath.Glob("testdata/language/*.lua")
	if len(paths) == 0 {
		t.Fatal("no scripts")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			if err := runFile(t, open(t, vm.Options{}), path); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestAdditionsFromLaterVersions(t *testing.T) {
	passes(t, open(t, vm.Options{}), `
		assert(table.pack(1, nil).n == 2 and table.unpack{7} == 7 and math.log(8, 2) == 3 and tonumber("-ff", 16) == -255)
		assert(select(2, xpcall(math.max, print, 1, 2)) == 2)
		assert(load("return x", "chunk", "t", {x = 5})() == 5)
		local n = 0
		::again:: if false then n = 9 end
		for i = 1, 2 do if i == 1 then goto continue end local step = 1 n = n + step ::continue:: end
		if n < 3 then goto again end
		assert(n == 3)
		assert(("%s %s"):format(nil, true) == "nil true")
		assert("\x41\xc3\xA9" == "A\195\169" and "\u{e9}\u{1F600}" == "é😀" and "\x64" == "d" and "\xe2\x86" == "\226\134")
		local line = debug.getinfo(1).currentline
		assert("a\z

		        b" == "ab" and debug.getinfo(1).currentline == line + 3 and [[\z]] == "\\z")`)
}

func TestErrorsNameTheAuthorsLine(t *testing.T) {
	v := open(t, vm.Options{})
	for _, c := range []struct {
		source string
		kind   fault.Kind
		text   string
	}{
		{"\nerror('boom')", fault.Script, "a.lua:2: boom"},
		{"\nerror('boom', 0)", fault.Script, "a.lua:2: boom"},
		{"error({code = 1})", fault.Script, "a.lua:1: { code = 1 }"},
		{"error(setmetatable({}, {__tostring = function() return 'shown' end}))", fault.Script, "a.lua:1: shown"},
		{"error()", fault.Script, "a.lua:1: nil"},
		{"\nassert(false, 'no')", fault.Assertion, "a.lua:2: no"},
		{"local _, e = pcall(function() assert(nil) end)\nerror(e, 0)", fault.Assertion, "a.lua:1: assertion failed!"},
		{"local _ = pcall(assert, false, 'early') error('late')", fault.Script, "late"},
		{"local t\nreturn t.x", fault.Script, "a.lua:2: attempt to index a nil value with key 'x'"},
		{"local function f(x)\nreturn 1 + x end\nreturn f()", fault.Script, "a.lua:2: attempt to perform arithmetic on a nil value"},
		{"local n = 10\nreturn 'Wood x' + n", fault.Script, "a.lua:2: attempt to perform arithmetic on a string value\n  fix: to join strings write .."},
		{"prnt(1)", fault.Script, "a.lua:1: attempt to call 'prnt', a nil"},
		{"\ncoroutine.wrap(function()\nerror('in') end)()", fault.Script, "a.lua:3: in"},
		{"x = 1\nif x != 2 then end", fault.Syntax, "a.lua:2: invalid token near \"!\"\n  fix: Lua has no !=: write ~="},
		{"if x then\nx = 1\n", fault.Syntax, "a.lua:2: syntax error: the text ends too early\n  fix: add the missing end"},
		{"x = 'open\ny = 1", fault.Syntax, "a.lua:1: unterminated string"},
		{"\nbreak", fault.Syntax, "a.lua:2: no loop to break"},
	} {
		fails(t, v, c.source, c.kind, c.text)
	}
	_, err := eval(t.Context(), v, "local function f()\nerror('x') end\nlocal function g() f() end\ng()")
	if e := fault.From(err); e.Where != "a.lua:2" || e.Message != "x" || e.Data[fault.Traceback] != "a.lua:2\na.lua:3\na.lua:4" {
		t.Errorf("%#v", e)
	}
	if _, err := v.LoadString("prompt", "for i = 1, 2 do"); !errors.Is(err, vm.ErrUnfinished) {
		t.Errorf("unfinished: %v", err)
	}
}

func TestSourcesAsWindowsSavesThem(t *testing.T) {
	t.Chdir(t.TempDir())
	source := "#!/usr/bin/env vtlua\r\nassert([[a\r\nb]] == 'a\\nb')\r\nerror('x')\r\n"
	for name, text := range map[string]string{
		"plain": source, "marked": "\xef\xbb\xbf" + source, "wide": "\xff\xfe" + strings.Join(strings.Split(source, ""), "\x00") + "\x00",
	} {
		path, _ := filepath.Abs(filepath.Join("é dir", name+".lua"))
		write(t, path, text)
		if err := runFile(t, open(t, vm.Options{}), path); err == nil || err.Error() != "é dir/"+name+".lua:4: x" {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestRequire(t *testing.T) {
	t.Chdir(t.TempDir())
	for path, text := range map[string]string{
		"mod/lib/init.lua":     "return 'root'",
		"mod/vt/json.lua":      "error('shadows a built-in')",
		"mod/tests/helper.lua": "loads = (loads or 0) + 1",
		"mod/tests/loop.lua":   "require 'loop'",
		"mod/tests/bad.lua":    "\nlocal = 1",
		"mod/extra/more.lua":   "return ...",
		"mod/tests/main.lua": `
			assert(require "lib" == "root" and require "helper" and require "helper" and loads == 1)
			assert(require("vt.json").encode(1) == "1")
			package.path = package.path .. ";extra/?.lua"
			package.preload.made = function() return 4 end
			assert(require "more" == "more" and require "made" == 4)
			package.path = "?.lua"`,
	} {
		write(t, path, text)
	}
	v := open(t, vm.Options{Root: "mod", Modules: []*vm.Module{vm.JSON}})
	if err := runFile(t, v, "mod/tests/main.lua"); err != nil {
		t.Fatal(err)
	}
	fails(t, v, "require 'vt.jsn'", fault.Script, "tried mod/vt/jsn.lua, mod/tests/vt/jsn.lua\n  fix: did you mean vt.json?")
	fails(t, v, "require 'loop'", fault.Script, "module 'loop' requires itself")
	fails(t, v, "require 'bad'", fault.Syntax, "mod/tests/bad.lua:2: syntax error")
	fails(t, v, `dofile "C:\temp\a.lua"`, fault.Invalid, "a single backslash starts an escape")
}

type sink struct {
	strings.Builder
	closed bool
}

func (s *sink) Close() error {
	s.closed = true
	return nil
}

func TestScriptsRunNothingAndWriteOnlyThroughTheHost(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "data.txt", "12 one\r\ntwo\nend")
	var out, created sink
	v := open(t, vm.Options{Stdout: &out, Create: func(name string) (io.WriteCloser, error) {
		if name != "new.txt" {
			return nil, fault.New(fault.Refused, "outside the evidence")
		}
		return &created, nil
	}})
	for _, name := range strings.Fields("os.execute os.exit os.remove os.rename os.tmpname io.popen io.output io.tmpfile io.read package.loadlib") {
		fails(t, v, name+"('data.txt')", fault.Refused, name+" is not available\n  fix: ")
	}
	passes(t, v, `
		assert(not (os.setenv or newproxy or channel or debug.getregistry or debug.setmetatable or debug.getupvalue or require("os").setenv))
		for _, mode in ipairs{"w", "wb", "a", "r+", "w+", "rb+"} do assert(io.open("data.txt", mode) == nil, mode) end
		assert(select(2, io.open(".")):find("not an ordinary file") and select(2, io.open("absent")):find("^absent: "))

		local f = assert(io.open("data.txt", "rb"))
		local n, line, bytes = f:read("*n", "*l", 2)
		assert(n == 12 and line == " one" and bytes == "tw" and f:seek() == 10 and f:read("*a") == "o\nend" and f:read() == nil)
		assert(f:write("x") == nil and f:close() and io.type(f) == "closed file" and not pcall(f.read, f))
		for text in io.lines("data.txt") do io.write(text, ";") end
		print(1.5, nil)
		io.open("new.txt", "w"):write("a", 1)`)
	if err := v.CloseFiles(); err != nil || out.String() != "12 one;two;end;1.5\tnil\n" || created.String() != "a1" || !created.closed {
		t.Errorf("%v %q %q %v", err, out.String(), created.String(), created.closed)
	}
}

func TestAScriptCannotReadHiddenVariables(t *testing.T) {
	t.Setenv("VM_SECRET", "x")
	t.Setenv("VM_OPEN", "y")
	passes(t, open(t, vm.Options{Hidden: func(name string) bool { return name == "VM_SECRET" }}),
		`assert(os.getenv("VM_SECRET") == nil and os.getenv("VM_OPEN") == "y" and io.open("/proc/self/status") == nil)`)
}

func FuzzLoad(f *testing.F) {
	for _, seed := range []string{"a, b.c = b, #a .. 1 % 2", "for k in next, t do local f = function() end break end", "return {1, x = f(), ...}", "goto a ::a::"} {
		f.Add(seed)
	}
	v := open(f, vm.Options{})
	f.Fuzz(func(t *testing.T, source string) {
		if _, err := v.LoadString("a.lua", source); err != nil && !fault.Is(err, fault.Syntax) {
			t.Fatal(err)
		}
	})
}

func FuzzStringLibrary(f *testing.F) {
	f.Add("a(b) 12", "%f[%w](%b())()[^%d-]*.-$", "%1%5.2f%q")
	v := open(f, vm.Options{})
	fn, _ := v.LoadString("a.lua", `local s, p, r = ...
		pcall(string.find, s, p) pcall(string.gsub, s, p, r) pcall(string.format, r, s, 1.5) pcall(os.date, r) tonumber(s)`)
	f.Fuzz(func(t *testing.T, text, pattern, template string) {
		if len(text) > 20 || len(pattern) > 30 || strings.Count(pattern, "*")+strings.Count(pattern, "-") > 5 {
			t.Skip("could backtrack for long")
		}
		if _, err := v.Call(t.Context(), fn, lua.LString(text), lua.LString(pattern), lua.LString(template)); err != nil {
			t.Fatal(err)
		}
	})
}
