package repl

import (
	"io"
	"strings"
	"testing"

	"vtlua/host/base/secret"
	"vtlua/lua/vm"
)

func everyLocal([]string) bool { return true }

func TestOnlyTopLevelLocalsBecomeGlobals(t *testing.T) {
	for source, want := range map[string]string{
		"local a = 1":                             "a = 1",
		"local a, b print(a)":                     "a, b = nil print(a)",
		"local function f() local b end":          "function f() local b end",
		"s = 'é local x' local\n  y -- local z":   "s = 'é local x' \n  y = nil -- local z",
		"s = [[\nlocal x]] local y = s":           "s = [[\nlocal x]] y = s",
		"repeat local a until a local b = 2":      "repeat local a until a b = 2",
		"if a then local b elseif c then end":     "if a then local b elseif c then end",
		"for i = 1, 2 do local a end local c = 1": "for i = 1, 2 do local a end c = 1",
	} {
		if got := globalise(source, everyLocal); got != want {
			t.Errorf("%q became %q, want %q", source, got, want)
		}
	}
}

func FuzzGlobalise(f *testing.F) {
	f.Add("local a, b = f(function() local c end) --[[ x\n]] local function g() return end local d")
	v := vm.New(vm.Options{})
	f.Fuzz(func(t *testing.T, source string) {
		source = tidy(source)
		if _, err := v.LoadString("fuzz", source); err != nil {
			return
		}
		returns(source)
		if _, err := v.LoadString("fuzz", globalise(source, everyLocal)); err != nil {
			t.Errorf("%q no longer compiles: %v", source, err)
		}
	})
}

func TestALongInputIsNotCompiledForEachLine(t *testing.T) {
	d, tries := new(draft), 0
	for line := range strings.SplitSeq("t = {\n"+strings.Repeat("{ '}' },\n", 1000)+"}", "\n") {
		if d.add(line) {
			tries++
		}
	}
	if tries > 60 || !d.add("") {
		t.Errorf("it was tried %d times, and its depth is %d", tries, d.depth)
	}
}

func TestPipesFromWindowsAreRead(t *testing.T) {
	for _, text := range []string{"\xef\xbb\xbfé\r\n", "\xff\xfe\xe9\x00\r\x00\n\x00", "é"} {
		if line, err := newPipe(strings.NewReader(text)).ReadLine(""); line != "é" || err != nil {
			t.Errorf("%q gave %q, %v", text, line, err)
		}
	}
	if _, err := newPipe(io.LimitReader(endless{}, 2*maxLineBytes)).ReadLine(""); err == nil || !strings.Contains(err.Error(), "longer than 16 MiB") {
		t.Errorf("an endless line gave %v", err)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestTheHistoryHoldsNoPassword(t *testing.T) {
	file, secrets := t.TempDir()+"/history", new(secret.Set)
	secrets.Add("sesame")
	h := openHistory(file, secrets)
	for _, line := range []string{`x = "sesame"`, "/connect host:2456 hunter", `c:exec("cli_connect_direct", "host", "hunter")`,
		"/cli_start_host_world W --password hunter", "/cli_connection_status", "/connect host:2456"} {
		h.keep(line)
	}
	if kept := strings.Join(openHistory(file, secrets).lines, "|"); kept != "/cli_connection_status|/connect host:2456" {
		t.Errorf("it keeps %s", kept)
	}
}
