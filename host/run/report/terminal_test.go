package report

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"vtlua/host/base/fault"
	"vtlua/host/run/evidence"
)

const (
	markup  = "<script>alert(1)</script>\"'\x1b[2J\x07\u009b\u202e\rx"
	visible = `\x1b[2J\x07\u{9b}\u{202e}`
)

func open(t testing.TB, options evidence.Options, handlers ...evidence.Handler) *evidence.Report {
	t.Helper()
	options.Dir = t.TempDir()
	r, err := evidence.Open(options)
	if err != nil {
		t.Fatal(err)
	}
	for _, handler := range append(handlers, Page(r.Folder)) {
		r.Subscribe(handler)
	}
	return r
}

// shown is what a plain terminal shows of a run, without its times and folder.
func shown(t *testing.T, verbose bool, run func(*evidence.Report)) string {
	var out bytes.Buffer
	r := open(t, evidence.Options{Notice: "Simulated."}, NewTerminal(&out, &out, verbose).Handle)
	run(r)
	r.Finish(nil)
	return regexp.MustCompile(` (\(|in )<?[\d.]+ m?s\)?|evidence: .*report.html\n`).ReplaceAllString(out.String(), "")
}

func test(r *evidence.Report, name string, line int) *evidence.Step {
	return r.Begin(evidence.Scenario, name, evidence.StepOptions{Test: true, File: "door_spec.lua", Line: line})
}

func doors(r *evidence.Report) {
	_ = r.Begin(evidence.Preflight, "check the install", evidence.StepOptions{}).End(nil)
	boot := r.Begin(evidence.Setup, "boot the server", evidence.StepOptions{Boot: true, Actor: "server"})
	for _, fraction := range []float64{0.1, 0.2, 0.42, 0.45} {
		r.Progress("server", "generating the world", fraction)
	}
	_ = boot.End(nil)
	step := test(r, "closes", 3)
	r.Print("half a line")
	_ = step.End(nil)
	test(r, "locks", 5).Skip("pending")
	step = test(r, "opens", 7)
	inner := r.Begin(evidence.Scenario, "push", evidence.StepOptions{})
	r.Trace("server", "connection-1.jsonl").Record(evidence.Command{Text: "door_open", Reply: &evidence.Reply{Ok: true, Output: []string{"OK: opened"}}})
	err := inner.End(fault.At("door_spec.lua:9", fault.New(fault.Assertion, "tables differ\n- true\n+ false").WithFix("oil it")))
	_ = step.End(err)
	step.Log("server", "boot-1/game-0.log", []string{"[Warning:Doors] stuck"})
	r.WorldReused()
}

func TestPlainLinesAndTheRecap(t *testing.T) {
	want := `  ...   boot the server
        server: generating the world 10%
        server: generating the world 42%
  ok    boot the server
half a line
door_spec.lua
  ok    closes
  skip  locks (pending)
  FAIL  push
  FAIL  opens

1) opens > push  door_spec.lua:7
   door_spec.lua:9: tables differ
   - true
   + false
     fix: oil it
   last commands:
     server > door_open
       OK: opened
   log:
     server | [Warning:Doors] stuck

FAILED  1 test passed, 1 failed, 1 skipped
` + reusedNote + "\nSimulated.\n"
	if got := shown(t, false, doors); got != want {
		t.Errorf("got:\n%s", got)
	}
	if got := shown(t, true, doors); !strings.Contains(got, "ok    check the install") || strings.Count(got, "server > door_open") != 2 {
		t.Errorf("verbose:\n%s", got)
	}
}

func TestAFailedBootIsShownOnceAndOtherFailuresApart(t *testing.T) {
	got := shown(t, false, func(r *evidence.Report) {
		err := r.Begin(evidence.Setup, "launch", evidence.StepOptions{}).End(fault.New(fault.Refused, "Steam is not running"))
		for i := range 20 {
			_ = test(r, fmt.Sprint("test ", i), i).End(fault.At(fmt.Sprint("door_spec.lua:", i), err))
		}
		_ = test(r, "a", 30).End(fault.At("door_spec.lua:31", errors.New("not equal")))
		_ = test(r, "b", 40).End(fault.At("door_spec.lua:41", errors.New("not equal")))
		_ = test(r, "c", 50).End(errors.Join(errors.New("its own fault"), errors.New("not equal")))
	})
	for text, times := range map[string]int{"Steam is not running": 1, "and 15 more": 1, "not equal": 3, "its own fault": 1, "REFUSED": 1} {
		if strings.Count(got, text) != times {
			t.Errorf("%q is not there %d times:\n%s", text, times, got)
		}
	}
}

func everywhere(r *evidence.Report) {
	step := r.Begin(evidence.Scenario, markup+"\n  ok    forged", evidence.StepOptions{Test: true, File: markup})
	r.Print(markup)
	r.Progress("", markup, evidence.NoFraction)
	r.Note(markup, markup)
	r.Trace(markup, markup).Record(evidence.Command{Text: markup, Reply: &evidence.Reply{Output: []string{markup}}})
	step.Log(markup, markup, []string{markup})
	_ = step.End(errors.New(markup))
	test(r, markup, 1).Skip(markup)
}

func TestEscapesStayTextOnTheTerminal(t *testing.T) {
	var errs bytes.Buffer
	PrintError(&errs, errors.Join(errors.New(markup), errors.New("second")))
	for _, got := range []string{shown(t, true, everywhere), errs.String()} {
		if strings.ContainsAny(got, "\x1b\x07\u009b\u202e\r") || !strings.Contains(got, visible) || strings.Contains(got, "\n  ok    forged") {
			t.Errorf("%q", got)
		}
	}
}

func TestAScriptsOutputIsItsOwn(t *testing.T) {
	const text = "tür\t扉 🚪\r\nno end"
	var stdout, stderr bytes.Buffer
	r := open(t, evidence.Options{}, NewTerminal(&stdout, &stderr, false).Handle)
	step := r.Begin(evidence.Scenario, "script", evidence.StepOptions{})
	for i := range len(text) {
		r.Print(text[i : i+1])
	}
	_ = step.End(nil)
	if r.Finish(nil); stdout.String() != text || !strings.Contains(stderr.String(), "PASSED  1 step passed") {
		t.Errorf("stdout %q, stderr %q", &stdout, &stderr)
	}
}

func TestTheStatusLineGivesWayToLinesAndToAPrompt(t *testing.T) {
	var out bytes.Buffer
	terminal := NewTerminal(&out, &out, false)
	terminal.live = true
	r := open(t, evidence.Options{}, terminal.Handle)
	// lines is what a screen would show.
	lines := func() string {
		terminal.tick()
		terminal.mu.Lock()
		defer terminal.mu.Unlock()
		return regexp.MustCompile(`[^\n]*\r\x1b\[K|\x1b\[\?7[lh]|  \d+:\d\d  `).ReplaceAllString(out.String(), "")
	}
	expect := func(want string) {
		t.Helper()
		if got := lines(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	r.Begin(evidence.Setup, "launch the server", evidence.StepOptions{Actor: "server"})
	r.Begin(evidence.Setup, "launch the client", evidence.StepOptions{Actor: "client"})
	r.Progress("server", "generating the world", 0.42)
	const status = "server: generating the world 42% | launch the client"
	expect(status)
	r.Print("half")
	expect("half")
	r.Print(" a line\n")
	expect("half a line\n" + status)
	resume := terminal.Suspend()
	expect("half a line\n")
	resume()
	_, _ = io.WriteString(terminal, "debug\n")
	expect("half a line\ndebug\n" + status)
	if r.Finish(nil); strings.Contains(lines(), "42%") {
		t.Errorf("the status outlived the run: %q", lines())
	}
}

func TestTheComparisonTable(t *testing.T) {
	var out bytes.Buffer
	NewTerminal(&out, &out, false).PrintComparison(comparison(), "out")
	for _, want := range []string{
		"parent     FAILED  111111111111  1.0.0\n",
		"change         parent   candidate  test\nregressed      passed   failed     closes\nfixed          failed   passed     opens\nunchanged ",
		"log: type-load, client BepInEx log line 4",
		"FAILED  1 regressed, 1 fixed, 1 unchanged, 1 new log finding\n",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, &out)
		}
	}
	if strings.Contains(out.String(), "\x1b") || !strings.HasSuffix(out.String(), "\nSimulated.\n") {
		t.Errorf("%q", &out)
	}
}

func comparison() *Comparison {
	return &Comparison{
		Name: "doors", Notice: "Simulated.",
		Parent:    Arm{Name: "parent", Version: "1.0.0", SHA256: strings.Repeat("1", 64), Folder: "parent", ExitCode: 1},
		Candidate: Arm{Name: "candidate", Version: markup, SHA256: strings.Repeat("2", 64), Folder: "fix #2", ExitCode: 1},
		Rows: []Row{
			{markup, evidence.Passed, evidence.Passed, Unchanged, 1, 1}, {"opens", evidence.Failed, evidence.Passed, Fixed, 2, 2}, {"closes", evidence.Passed, evidence.Failed, Regressed, 3, 4},
		},
		NewFindings: []evidence.Finding{{Role: "client BepInEx log", Pattern: "type-load", Failed: true, Line: 4, Text: markup}},
	}
}
