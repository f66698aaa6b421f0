package runner_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/lua/runner"
	"vtlua/lua/vm"
	"vtlua/stdlib"
)

// host notes what happens. Scripts get note(text), use(session), expire() to end
// the step's time, stop() and interrupt(). The session "broken" does not boot.
type host struct {
	events  []string
	errs    []error
	up      string
	stopped bool
	expire  context.CancelCauseFunc
}

func (h *host) note(format string, args ...any) {
	h.events = append(h.events, fmt.Sprintf(format, args...))
}

func (h *host) Prepare(_ context.Context, session string) error {
	if h.up != session {
		h.note("boot %s", h.up+session)
	}
	if session == "broken" {
		return fault.New(fault.Exited, "no boot")
	}
	h.up = session
	return nil
}

func (h *host) Release(_ context.Context, session string) {
	h.note("release %s", session)
	h.up = ""
}

func (h *host) Skip(info runner.Info, _ string) { h.note("skip %s", info.Name) }

func (h *host) Stopped() bool { return h.stopped }

func (h *host) Step(ctx context.Context, info runner.Info, body func(context.Context) error) error {
	ctx, h.expire = context.WithCancelCause(ctx)
	defer h.expire(nil)
	err := body(ctx)
	if reason, pending := runner.Pending(err); pending {
		h.note("skip %s: %s", info.Name, reason)
	} else if err != nil {
		h.note("FAIL %s", info.Name)
		h.errs = append(h.errs, err)
	} else if !info.IsHook {
		h.note("ok %s", info.Name)
	}
	return err
}

func start(t *testing.T, options runner.Options) (context.Context, *runner.Runner, *host) {
	ctx, interrupt := context.WithCancel(t.Context())
	h, v := &host{}, vm.New(vm.Options{})
	t.Cleanup(func() { v.Close() })
	r := runner.New(v, h, options)
	v.L.SetFuncs(v.L.G.Global, map[string]lua.LGFunction{
		"note": func(L *lua.LState) int {
			text := L.CheckString(1)
			return vm.Return(L, func(*lua.LState) int { h.note("%s", text); return 0 })
		},
		"use":       func(L *lua.LState) int { return vm.Result(L)(r.Use(L.CheckString(1))) },
		"expire":    func(*lua.LState) int { h.expire(fault.New(fault.Timeout, "too slow")); return 0 },
		"stop":      func(*lua.LState) int { h.stopped = true; return 0 },
		"interrupt": func(*lua.LState) int { interrupt(); return 0 },
	})
	return ctx, r, h
}

// files writes the sources as 1.lua, 2.lua and so on in a new working directory.
func files(t *testing.T, sources ...string) (paths []string) {
	t.Chdir(t.TempDir())
	for i, source := range sources {
		paths = append(paths, fmt.Sprint(i+1, ".lua"))
		if err := os.WriteFile(paths[i], []byte(source), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

func TestOrderIsThatOfBusted(t *testing.T) {
	ctx, r, h := start(t, runner.Options{})
	if _, err := r.Run(ctx, []string{"testdata/order_spec.lua"}); err != nil || len(h.errs) != 1 ||
		len(h.events) != 5 || h.events[4] != "FAIL hooks without tests (load)" { // which busted runs too, but passes
		t.Error(err, h.errs, h.events)
	}
}

const tagged = `describe("door #slow", function() setup(note "setup") it("opens (wide)", note "") it("shuts #flaky", note "") end)
	it("roof #slower", note "")`

var twoSessions = []string{
	`setup(note "up") teardown(note "down") it("free", note "")
	 describe("A", function() use "a" setup(note "setup") it("1", note "") end)
	 describe("B", function() use "b" describe("inner", function() it("1", note "") end) end)`,
	`assert(use "a") it("A 2", function() assert(not use "a") end)`,
}

func TestRuns(t *testing.T) {
	for name, c := range map[string]struct {
		sources []string
		options runner.Options
		events  string
		message string // in the last failure
	}{
		"failed setup": {
			sources: []string{`describe("d", function()
				setup(error) setup(note "second") teardown(note "teardown") before_each(note "never")
				it("a", note "never") describe("e", function() setup(note "never") it("b", note "never") end) end) it("c", note "")`},
			events:  "FAIL d (setup), second, FAIL d a, FAIL d e b, teardown, ok c",
			message: "not run, because its setup failed",
		},
		"failed lazy_setup": {
			sources: []string{`lazy_setup(error) lazy_teardown(note "teardown") it("a", note "never") it("b", note "never")`},
			events:  "FAIL 1.lua (lazy_setup), FAIL a, FAIL b, teardown",
		},
		"failed before_each": {
			sources: []string{`before_each(function() error "x" end) after_each(note "outer")
				describe("d", function() before_each(note "never") after_each(note "never") it("a", note "never") end)`},
			events:  "outer, FAIL d a",
			message: "1.lua:1: in before_each: x",
		},
		"failed cleanups": {
			sources: []string{`teardown(error) it("a", function() finally(note "first") finally(error) end)
				describe("d", function() after_each(error) after_each(note "next") it("b", function() pending "hidden" end) end)`},
			events: "first, FAIL a, next, FAIL d b, FAIL 1.lua (teardown)",
		},
		"failed bodies": {
			sources: []string{`it("never", note "") error "x"`, `describe("d", function() it("never", note "") error "y" end) it("a", note "")`},
			events:  "FAIL 1.lua (load), FAIL d (load), ok a",
		},
		"pending": {
			sources: []string{`pending("a", error) it("b") it("c", function() finally(note "finally") pending "why" error "x" end)
				it("d", function() pcall(pending, "caught") end)`},
			events: "skip a, skip b, finally, skip c: why, skip d: caught",
		},
		"test inside a test":  {sources: []string{`it("a", function() it("b", error) end)`}, events: "FAIL a", message: "it cannot be called inside a test"},
		"test without a body": {sources: []string{`it("a", missing)`}, events: "FAIL 1.lua (load)", message: "it needs a function, not nil"},
		"finally outside":     {sources: []string{`finally(print)`}, events: "FAIL 1.lua (load)", message: "finally can be called only inside a test"},
		"endless describe":    {sources: []string{`local function f() describe("", f) end f()`}, events: "FAIL 1.lua (load)", message: "deeper than 200"},
		"timeout": {
			sources: []string{`after_each(note "after") teardown(note "teardown")
				it("a", function() finally(note "finally") expire() while true do end end)`},
			events:  "finally, after, FAIL a, teardown",
			message: "1.lua:2: too slow",
		},
		"bail": {
			sources: []string{`teardown(note "teardown") it("a", error) it("b", error)`, `error "never"`},
			options: runner.Options{Bail: true}, events: "FAIL a, teardown",
		},
		"stopped":     {sources: []string{`teardown(note "teardown") it("a", stop) it("b", error)`}, events: "ok a, teardown"},
		"interrupted": {sources: []string{`use "a" teardown(note "never") after_each(note "never") it("a", interrupt) it("b", error)`}, events: "boot a, FAIL a, release a"},
		"insulation": {
			sources: []string{
				`leak, package.loaded.leak, tostring = 1, 1, nil; setmetatable(_G, {__index = error}) expose("e", function() shared = 1 end)`,
				`it("a", function() assert(tostring and not leak and not package.loaded.leak and shared) end)`,
			},
			events: "ok a",
		},
		"filter by pattern": {sources: []string{tagged}, options: runner.Options{Filters: []string{"^door.*sh"}}, events: "setup, ok door #slow shuts #flaky"},
		"filter by text":    {sources: []string{tagged}, options: runner.Options{Filters: []string{"opens (w"}}, events: "setup, ok door #slow opens (wide)"},
		"tags": {
			sources: []string{tagged}, options: runner.Options{Tags: []string{"slow"}, ExcludeTags: []string{"#flaky"}},
			events: "setup, ok door #slow opens (wide)",
		},
		"no setup for nothing": {sources: []string{tagged}, options: runner.Options{Filters: []string{"roof"}}, events: "ok roof #slower"},
		"each session boots once": {
			sources: twoSessions,
			events:  "up, ok free, boot a, setup, ok A 1, down, ok A 2, release a, up, boot b, ok B inner 1, down, release b",
		},
		"one session":           {sources: twoSessions, options: runner.Options{Session: "b"}, events: "up, boot b, ok B inner 1, down, release b"},
		"filters boot nothing":  {sources: twoSessions, options: runner.Options{Filters: []string{"free"}}, events: "up, ok free, down"},
		"pending boots nothing": {sources: []string{`use "a" setup(error) pending "a"`}, events: "skip a"},
		"deferred tests keep their globals": {
			sources: []string{`use "a" it("a", note "")`, `use "b" mine = 1 setup(function() set = 2 end)
				insulate("i", function() inner = 3 it("b", function() assert(mine + set + inner == 6) end) end)`},
			events: "boot a, ok a, release a, boot b, ok i b, release b",
		},
		"failed boot": {
			sources: []string{`use "broken" setup(error) teardown(error) it("a", note "never") it("b", note "never")`, `use "b" it("c", note "")`},
			events:  "boot broken, FAIL a, FAIL b, release broken, boot b, ok c, release b",
			message: "no boot",
		},
		"two sessions on a block": {
			sources: []string{`use "a" describe("d", function() use "b" end)`},
			events:  "FAIL d (load)", message: `these tests use the session "a", and cannot use "b" too`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, r, h := start(t, c.options)
			if _, err := r.Run(ctx, files(t, c.sources...)); err != nil {
				t.Fatal(err)
			}
			if got := strings.Join(slices.DeleteFunc(h.events, func(e string) bool { return e == "" }), ", "); got != c.events {
				t.Errorf("got  %s\nwant %s\n%v", got, c.events, h.errs)
			} else if c.message != "" && !strings.Contains(h.errs[len(h.errs)-1].Error(), c.message) {
				t.Error(h.errs)
			}
		})
	}
}

func TestNothingRunsUnlessAllFilesParse(t *testing.T) {
	ctx, r, h := start(t, runner.Options{})
	_, err := r.Run(ctx, files(t, `it("a", note "")`, "it(", "end"))
	if !fault.Is(err, fault.Syntax) || len(fault.Split(err)) != 2 || len(h.events) > 0 {
		t.Error(err, h.events)
	}
}

func TestListBootsNothing(t *testing.T) {
	ctx, r, h := start(t, runner.Options{})
	infos, err := r.List(ctx, files(t, "use 'a' setup(error) describe('d #x', function()\nit('t #y.', error) end)", "error 'bad'"))
	if got := fmt.Sprint(infos, err, h.events); got != "[{d #x t #y. 1.lua 2 [x y] a false 0}] 2.lua:1: bad []" {
		t.Error(got)
	}
}

func TestOutcomePerFile(t *testing.T) {
	ctx, r, _ := start(t, runner.Options{Bail: true})
	paths := files(t, `require "4"`, `it("a", function() require "4" error() end)`, "", "return 1")
	results, err := r.Run(ctx, paths[:3])
	helper, _ := filepath.Abs("4.lua")
	if want := fmt.Sprintf("[{1.lua false true [%s] [] true} {2.lua true true [%[1]s] [a] true} {3.lua false false [] [] false}]", helper); err != nil || fmt.Sprint(results) != want {
		t.Error(results, err)
	}
}

func TestDiscover(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range strings.Fields("z_test.lua t/B_Spec.LUA t/a_spec.lua t/._a_spec.lua t/helper.lua bin/x_spec.lua t/node_modules/x_spec.lua") {
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, nil, 0o644) != nil {
			t.Fatal(path)
		}
	}
	found, err := runner.Discover(".", "t", "t/helper.lua", "bin")
	if got := filepath.ToSlash(strings.Join(found, " ")); err != nil || got != "t/B_Spec.LUA t/a_spec.lua z_test.lua t/helper.lua bin/x_spec.lua" {
		t.Error(got, err)
	}
	if _, err := runner.Discover("absent"); !fault.Is(err, fault.Usage) || !strings.Contains(err.Error(), "cannot look for tests") {
		t.Error(err)
	}
}

func TestDefinitionsAgree(t *testing.T) {
	text, err := fs.ReadFile(stdlib.Definitions(), "tests.lua")
	var defined []string
	for _, m := range regexp.MustCompile(`(?m)^function (\w+)`).FindAllSubmatch(text, -1) {
		defined = append(defined, string(m[1]))
	}
	if slices.Sort(defined); err != nil || !slices.Equal(defined, runner.Names()) {
		t.Error(err, defined, runner.Names())
	}
}

func TestAStubEndsWithWhatMadeIt(t *testing.T) {
	ctx, r, h := start(t, runner.Options{})
	_, err := r.Run(ctx, files(t, `
		local function is(want) return function() assert.equal(want, os.clock()) end end
		local kept, stub = nil, require("busted").stub
		stub(os, "clock", "file")
		it("fails", function() kept = stub(os, "clock", "test") stub(os, "clock", "again") kept:revert() is "again"() error("no") end)
		it("after a failure", is "file")
		it("kept", function() assert.error_matches(function() assert.stub(kept).was_not.called() end, "was reverted with the test") end)
		describe("set up", function()
			lazy_setup(function() stub(os, "clock", "setup") end)
			describe("inner", function() before_each(function() stub(os, "clock", "each") end) after_each(is "each") it("each", is "each") end)
			it("setup", is "setup")
			teardown(is "setup")
		end)
		describe("a", function() use "a" it("first pass", is "file") end)
		describe("b", function() use "b" stub(os, "clock", "body") it("second pass", is "body") end)
		it("at the end", is "file")`,
		`it("another file", function() assert.is_function(os.clock) end)
		describe("b", function() use "b" it("then", function() assert.is_function(os.clock) end) end)`))
	if err != nil || len(h.errs) != 1 || fault.From(h.errs[0]).Message != "no" || !slices.Contains(h.events, "ok b second pass") {
		t.Error(err, h.errs, h.events)
	}
}
