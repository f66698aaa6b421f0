//go:build !windows

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	gopsutil "github.com/shirou/gopsutil/v4/process"

	"vtlua/host/run/evidence"
)

const (
	watchedProject = `return { mod = "bin/Marker.dll", configs = { "cfg" }, sim = "sim.lua", sessions = { one = { server = {} }, two = { server = {} } } }`
	watchedMod     = `return { ["example.marker"] = function(mod)
  mod.command("version", function() return "OK: " .. mod.version end)
  mod.command("say", function(text, level) mod.log(text, level) return "OK: said" end)
end }`
	idle = "q quit\n"
)

// watched is `vtlua test --watch` on a terminal, in a project of its own.
type watched struct {
	*console
	*sandbox
	runs int
}

func spec(session, body string) string {
	return fmt.Sprintf("local game = require('vt.session').use(%q)\nit('works', function() local server = game.server; %s end)\n", session, body)
}

func markerBuild(t *testing.T, name string) string {
	content, err := os.ReadFile(inRepo("examples/marker/builds/" + name + "/Marker.dll"))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func startWatch(t *testing.T, files map[string]string, faults string, args ...string) *watched {
	t.Parallel()
	w := &watched{console: &console{t: t}, sandbox: newSandbox(t)}
	for _, files := range []map[string]string{{"vtlua.lua": watchedProject, "sim.lua": watchedMod, "cfg/a.cfg": "", "bin/Marker.dll": markerBuild(t, "candidate")}, files} {
		for name, text := range files {
			w.save(name, text)
		}
	}
	w.must(w.remember())
	w.Env = append(w.Env, "VTLUA_SIM_FAULTS="+faults)
	w.console = w.sandbox.console(t, append([]string{"test", "--sim", "--watch", "--output", "out"}, args...)...)
	return w
}

func (w *watched) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *watched) path(name string) string { return filepath.Join(w.Dir, name) }

// save writes as careful editors do: beside the file, and then over it.
func (w *watched) save(name, text string) {
	w.t.Helper()
	w.must(os.MkdirAll(filepath.Dir(w.path(name)), 0o777))
	w.must(os.WriteFile(w.path(name+".tmp"), []byte(text), 0o666))
	w.must(os.Rename(w.path(name+".tmp"), w.path(name)))
}

// next waits for the end of the next run, which must show all of want.
func (w *watched) next(want ...string) (shown string) {
	w.t.Helper()
	w.runs++
	w.expect("== run ")
	shown = w.expect(idle)
	for _, text := range append(want, fmt.Sprintf("\nrun %d: ", w.runs)) {
		if !strings.Contains(shown, text) || strings.Contains(shown, "== run ") {
			w.t.Fatalf("want run %d alone, with %q:\n%s", w.runs, text, w.text())
		}
	}
	return shown
}

func (w *watched) result(run int) *evidence.Result {
	w.t.Helper()
	result, err := evidence.Read(w.path(fmt.Sprint("out/run-", run)))
	w.must(err)
	return result
}

func (w *watched) recorded(kind string) [][]string {
	text, _ := os.ReadFile(w.path("record")) // there is none before the first boot
	return regexp.MustCompile(`(?m)^server \d+ `+kind+` (.*)$`).FindAllStringSubmatch(string(text), -1)
}

func (w *watched) wantBoots(n int) {
	w.t.Helper()
	if boots := len(w.recorded("start")); boots != n {
		w.t.Fatalf("%d boots; want %d:\n%s", boots, n, w.text())
	}
}

func (w *watched) killGame() {
	starts := w.recorded("start")
	pid, err := strconv.Atoi(starts[len(starts)-1][1])
	w.must(err)
	w.must(syscall.Kill(pid, syscall.SIGKILL))
}

func (w *watched) end(keys string, code int) {
	w.t.Helper()
	if w.send(keys); w.exit() != code {
		w.t.Fatalf("want exit code %d, got %v:\n%s", code, w.cmd.ProcessState, w.text())
	}
	w.must(w.untouched())
}

func TestWatchRerunsWhatASaveAffects(t *testing.T) {
	w := startWatch(t, map[string]string{
		"tests/a_spec.lua": spec("one", `assert.equal(1, require "helper")`), "tests/b_spec.lua": spec("one", "leaked = true"), "tests/helper.lua": "return 1",
	}, "")
	w.next("PASSED  2 tests")

	w.save("tests/helper.lua", "return 2")
	w.next("tests/helper.lua changed", "expected 1, got 2", "FAILED  0 tests passed, 1 failed", "The world was reused", "1 of 2 files failing")
	if first, second := w.result(1), w.result(2); first.WorldReused || !first.Passed || !second.WorldReused || second.Passed {
		t.Errorf("results: %+v\n%+v", first, second)
	}
	w.send("f")
	w.next("the failures", "FAILED  0 tests passed, 1 failed")

	// A swap file, and the same text written twice, are one save.
	w.save("tests/.helper.lua.swp", "x")
	w.save("tests/helper.lua", "return 1")
	info, err := os.Stat(w.path("tests/helper.lua"))
	w.must(err)
	w.next("PASSED  1 test ")
	w.must(os.Chtimes(w.path("tests/helper.lua"), info.ModTime(), info.ModTime().Add(time.Millisecond)))

	w.save("tests/b_spec.lua", "it('is cut off', function(")
	w.next(", tests/b_spec.lua changed", "tests/b_spec.lua:1:", "FAILED")
	w.send("a")
	w.next("all files", "1 test passed, 1 other step failed")

	w.save("tests/new/c_spec.lua", spec("one", `assert.is_nil(leaked); require "later"`))
	w.next("tests/new/c_spec.lua changed", "FAILED")
	w.must(os.Remove(w.path("tests/b_spec.lua")))
	w.expect("1 of 2 files failing")
	w.save("tests/new/later.lua", "")
	w.next("PASSED  1 test ")
	w.wantBoots(1)
	w.end("q", 0)
}

func TestWatchKeepsASaveMadeDuringARun(t *testing.T) {
	waits := `print("under way"); while not io.open("go") do require("vt").sleep(0.01) end; error("old")`
	w := startWatch(t, map[string]string{"a_spec.lua": "it('waits', function() " + waits + " end)"}, "")
	w.expect("under way")
	w.save("a_spec.lua", "it('is new', function() end)")
	w.save("go", "")
	w.expect("run 1: 0 tests passed, 1 failed")
	w.expect("run 2: 1 test passed")
	w.expect(idle)
	w.end("\x03", 3)
}

func TestWatchRebootsForACompleteBuild(t *testing.T) {
	test := spec("one", `print(server:exec("version").text)`)
	w := startWatch(t, map[string]string{"a_spec.lua": test}, "")
	w.next("PASSED")

	w.must(os.RemoveAll(w.path("bin")))
	w.expect("waiting: bin/Marker.dll is missing")
	w.save("a_spec.lua", test+"-- held")
	w.save("bin/Marker.dll", markerBuild(t, "candidate"))
	w.next("a_spec.lua changed", "The world was reused")
	w.wantBoots(1)

	parent := markerBuild(t, "parent")
	w.save("bin/Marker.dll", parent[:len(parent)-1])
	w.expect("waiting: bin/Marker.dll is not completely written")
	w.save("bin/Marker.dll", parent)
	if strings.Contains(w.next("bin/Marker.dll changed", "OK: 1.0.0", "PASSED"), "reused") {
		t.Error("a new world is said to be reused")
	}
	w.save("cfg/b.cfg", "[General]")
	w.next("cfg/b.cfg changed", "PASSED")
	w.wantBoots(3)
	w.end("q", 0)
}

func TestWatchFailsASaveThatNeverRan(t *testing.T) {
	w := startWatch(t, map[string]string{"a_spec.lua": spec("one", "")}, "")
	w.next("PASSED")
	w.must(os.RemoveAll(w.path("bin")))
	w.expect("waiting: bin/Marker.dll is missing")
	w.save("a_spec.lua", spec("one", "error('no')"))
	w.send("q")
	w.expect("a_spec.lua has not run since bin/Marker.dll changed")
	w.end("", 1)
}

func TestWatchFailsASaveJustBeforeTheQuit(t *testing.T) {
	w := startWatch(t, map[string]string{"a_spec.lua": "it('works', function() end)"}, "")
	w.next("PASSED")
	w.save("a_spec.lua", "it('fails', function() error('no') end)")
	w.end("q", 1)
}

func TestWatchFailsWhenItsEvidenceIsDeleted(t *testing.T) {
	for _, folder := range []string{"out", "out/run-1"} {
		t.Run(folder, func(t *testing.T) {
			waits := `print("under way"); while not io.open("go") do require("vt").sleep(0.01) end`
			w := startWatch(t, map[string]string{"a_spec.lua": "it('waits', function() " + waits + " end)"}, "")
			w.expect("under way")
			w.must(os.RemoveAll(w.path(folder)))
			w.must(os.MkdirAll(w.path(folder), 0o777)) // as the next write below it does
			w.save("go", "")
			w.expect("was deleted during the run")
			w.expect(idle)
			w.end("q", 1)
		})
	}
}

func TestWatchRemembersABootThatLoggedAnError(t *testing.T) {
	w := startWatch(t, map[string]string{"a_spec.lua": spec("one", "")}, "log=boom,at=world")
	w.next("boom", "FAILED")
	w.send("a")
	w.next("1 test passed", "but the game logged a failure outside any test in run 1")
	w.end("q", 1)
}

func TestWatchRebootsForAModuleOfTheProject(t *testing.T) {
	w := startWatch(t, map[string]string{
		"a_spec.lua": spec("one", ""), "vtlua.lua": `return require "settings"`, "settings.lua": watchedProject, "level.lua": `return "error"`,
		"sim.lua": `local level = require "level"; return { ["example.marker"] = function(mod) mod.log("boom", level) end }`,
	}, "")
	w.next("boom", "FAILED")
	w.save("level.lua", `return "info"`)
	w.next("level.lua changed", "PASSED", "watching; ")
	w.save("settings.lua", strings.Replace(watchedProject, "one =", "renamed =", 1))
	w.next("settings.lua changed", `has no session "one"`)
	w.end("q", 1)
}

func TestWatchFailsATagThatSelectsNothing(t *testing.T) {
	w := startWatch(t, map[string]string{"a_spec.lua": "it('#a', function() end)"}, "", "--tags", "a,b")
	w.next(`but --tags "b" selects no test`)
	w.end("q", 1)
}

func TestWatchNamesANewFileThatWouldNotRun(t *testing.T) {
	w := startWatch(t, map[string]string{"a_spec.lua": "it('works', function() end)"}, "")
	w.next("PASSED")
	w.save("DoorTests.lua", "it('fails', function() error('no') end)")
	w.expect("DoorTests.lua: holds tests")
	w.end("q", 2)
}

func TestWatchFollowsALinkedFolder(t *testing.T) {
	w := startWatch(t, map[string]string{"a_spec.lua": "it('works', function() end)"}, "")
	w.next("PASSED")
	elsewhere := t.TempDir()
	w.must(os.WriteFile(filepath.Join(elsewhere, "b_spec.lua"), []byte("it('fails', function() error('no') end)"), 0o666))
	w.must(os.Symlink(elsewhere, w.path("linked")))
	w.next("linked/b_spec.lua changed", "FAILED")
	w.end("q", 1)
}

func TestWatchOutlivesABrokenProjectAndAFailedBoot(t *testing.T) {
	w := startWatch(t, map[string]string{"a_spec.lua": spec("one", `print(server:exec("version").text)`), "vtlua.lua": "return { mood = 1 }"}, "")
	w.expect("mood")
	w.expect("until the project is corrected")
	w.save("other.lua", `return { ["example.marker"] = function(mod) mod.crash(7) end }`)
	w.save("vtlua.lua", strings.Replace(watchedProject, "sim.lua", "other.lua", 1))
	w.next("exited with code 7", "FAILED")
	w.save("other.lua", strings.Replace(watchedMod, "mod.version", `"other"`, 1))
	w.next("other.lua changed", "OK: other", "PASSED")

	w.killGame()
	w.expect("the server exited")
	w.expect("the next run boots anew")
	w.send("a")
	w.next("PASSED")
	w.save("vtlua.lua", "return {")
	w.expect("until the project is corrected")
	w.end("q", 2)
}

func TestWatchOutlivesAServerThatTakesItsClientAlong(t *testing.T) {
	w := startWatch(t, map[string]string{"a_spec.lua": spec("both", ""), "vtlua.lua": `return { mod = "bin/Marker.dll", sessions = { both = { server = {}, client = {} } } }`}, "")
	w.next("PASSED")
	w.killGame()
	w.expect("the next run boots anew")
	w.end("q", 0)
}

func TestWatchTakesTheSessionThatIsUpFirst(t *testing.T) {
	w := startWatch(t, map[string]string{"a_spec.lua": spec("one", ""), "b_spec.lua": spec("two", "")}, "")
	w.next("PASSED  2 tests")
	w.send("a")
	w.next("PASSED  2 tests")
	w.wantBoots(3)
	w.save("a_spec.lua", spec("one", "error('no')"))
	w.next("FAILED")
	w.wantBoots(3)
	w.send("w")
	if w.next("a fresh world", "1 test passed, 1 failed"); w.result(4).WorldReused {
		t.Error("a fresh world is said to be reused")
	}
	w.wantBoots(5)
	w.end("q", 1)
}

func TestWatchJudgesEachLogLineOnce(t *testing.T) {
	const line = `"[Error  :    Marker] boom"`
	boom := `server:exec("say", "boom", "error")`
	w := startWatch(t, map[string]string{"a_spec.lua": spec("one", boom), "b_spec.lua": "it('is innocent', function() end)"}, "")
	w.next("run 1: 2 tests passed", "FAILED", "boom", "1 of 2 files failing")
	if result := w.result(1); result.Passed || !slices.ContainsFunc(result.Findings, func(f evidence.Finding) bool { return f.Failed && f.Test == "works" }) {
		t.Errorf("the scan does not count: %+v", result)
	}
	w.save("a_spec.lua", spec("one", `require("vt.evidence").expect_log("unknown-error", `+line+`, "meant"); `+boom))
	w.next("PASSED")
	w.save("a_spec.lua", spec("one", boom))
	w.next("FAILED")
	w.save("a_spec.lua", spec("one", ""))
	w.next("PASSED")

	w.logWhileIdle("idle", "info")
	w.save("a_spec.lua", spec("one", `server:wait_log("idle", 0.2)`))
	w.next("did not log", "FAILED")
	w.logWhileIdle("between", "error")
	w.save("a_spec.lua", spec("one", ""))
	w.next("between", "FAILED")
	w.send("a")
	w.next("PASSED")
	w.wantBoots(1)
	w.end("q", 0)
}

// logWhileIdle has the mod log a line, through a prompt in another process.
func (w *watched) logWhileIdle(text, level string) {
	w.t.Helper()
	if output, code := w.run(w.t, "repl", "--sim", "-e", "/say "+text+" "+level); code != 0 {
		w.t.Fatal(output)
	}
}

func TestWatchGoesOnWhileALogIsUnflushed(t *testing.T) {
	boom := `server:exec("say", "boom", "error")`
	w := startWatch(t, map[string]string{"a_spec.lua": spec("one", boom)}, "no-flush,on=say; crash,on=version")
	w.expect("run 1: 1 test passed")
	w.save("a_spec.lua", spec("one", ""))
	if shown := w.expect("run 2: 1 test passed"); strings.Contains(shown, "PASSED") || w.result(1).Passed {
		t.Fatalf("a pass before the scan:\n%s", w.text())
	}
	// The crash flushes the log, and each run gets its own lines.
	w.save("a_spec.lua", spec("one", `server:exec("version")`))
	w.expect("the earlier run 1, now that its log is scanned")
	w.expect(idle)
	scanFailed := slices.ContainsFunc(w.result(3).Findings, func(f evidence.Finding) bool { return f.Failed })
	if w.result(1).Passed || !w.result(2).Passed || w.result(3).Passed || scanFailed {
		t.Fatalf("want only the second run to pass, and only the first scan to fail:\n%s", w.text())
	}

	w.save("a_spec.lua", spec("one", `server:exec("say", "lost")`))
	w.expect("run 4: 1 test passed")
	w.killGame()
	w.expect("were not flushed")
	w.expect("FAILED")
	w.end("q", 1)
}

func TestWatchOpensAPrompt(t *testing.T) {
	w := startWatch(t, map[string]string{"a_spec.lua": spec("one", "")}, "")
	w.next("PASSED")
	w.send("p")
	w.expect("\n> ")
	w.send("/say boom error\r")
	w.expect("OK: said")
	w.expect("> ") // until then the terminal would take Ctrl-D itself
	w.send("\x04")
	w.expect(idle)
	w.send("a")
	w.next("PASSED")
	w.wantBoots(1)
	w.end("q", 0)
}

func TestWatchStaysLevel(t *testing.T) {
	// Each run expects a long text, so whatever kept its expectations would show.
	const runs, ballastKiB = 25, 200
	body := fmt.Sprintf(`require("vt.evidence").expect_log("unity-exception", ("x"):rep(%d), "ballast"); server:exec("version")`, ballastKiB<<10)
	w := startWatch(t, map[string]string{"a_spec.lua": spec("one", body)}, "", "-v")
	self, err := gopsutil.NewProcess(int32(w.cmd.Process.Pid))
	w.must(err)
	type use struct{ connections, goroutines, files, heapKiB int }
	var least [2]use // of the first runs and of the last, since any one may catch a passing file or goroutine
	for run := range runs {
		if run > 0 {
			w.send("a")
		}
		_, figures, _ := strings.Cut(w.next("PASSED"), "in use: ")
		files, err := self.NumFDs()
		w.must(err)
		now := use{connections: len(w.recorded("open")), files: int(files)}
		_, err = fmt.Sscanf(figures, "%d goroutines, %d KiB", &now.goroutines, &now.heapKiB)
		w.must(err)
		if l := &least[run/(runs-5)]; run == 1 || run == runs-5 {
			*l = now
		} else if run < 6 || run > runs-5 {
			*l = use{now.connections, min(l.goroutines, now.goroutines), min(l.files, now.files), min(l.heapKiB, now.heapKiB)}
		}
	}
	if a, b := least[0], least[1]; b.connections > a.connections+2 || b.goroutines > a.goroutines+2 || b.files > a.files+2 || b.heapKiB > a.heapKiB+5*ballastKiB {
		t.Errorf("in use at first: %+v; at last: %+v", a, b)
	}
	w.end("q", 0)
}
