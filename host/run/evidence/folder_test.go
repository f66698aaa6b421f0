package evidence

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	"vtlua/host/base/fault"
	"vtlua/host/base/secret"
)

func open(t *testing.T, passwords ...string) *Report {
	t.Helper()
	secrets := &secret.Set{}
	for _, password := range passwords {
		secrets.Add(password)
	}
	r, err := Open(Options{Dir: filepath.Join(t.TempDir(), "oût put"), Name: "doors", Secrets: secrets})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.closeFiles)
	return r
}

func content(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func written(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAnOutputFolderThatCannotBeUsedIsRefused(t *testing.T) {
	dir := t.TempDir()
	file := written(t, filepath.Join(dir, "mine"), "keep")
	for output, want := range map[string]string{
		dir:                        "the output folder is not empty",
		filepath.Join(file, "sub"): "cannot write to the output folder",
	} {
		_, err := Open(Options{Dir: output})
		if !fault.Is(err, fault.Refused) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "fix: give --output") {
			t.Errorf("%s: %v", output, err)
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder now holds %v", entries)
	}
}

func TestOfRunsThatRaceForAFolderOneGetsIt(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	var claims atomic.Int32
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			if _, err := Claim(dir, nil); err == nil {
				claims.Add(1)
			}
		})
	}
	if runs.Wait(); claims.Load() != 1 {
		t.Errorf("%d runs got it", claims.Load())
	}
}

func TestNamesAreSafeAndNothingIsOverwritten(t *testing.T) {
	r := open(t)
	written(t, filepath.Join(r.Dir(), "game.log"), "the game's")
	for _, c := range [][2]string{
		{"client-commands.jsonl", "client-commands.jsonl"},
		{"client-commands.jsonl", "client-commands-2.jsonl"},
		{"client-commands-3.jsonl", "client-commands-3.jsonl"},
		{"CLIENT-commands.jsonl", "CLIENT-commands-4.jsonl"},
		{"game.log", "game-2.log"},
		{"Result.json", "Result-2.json"},
		{"report.html", "report-2.html"},
		{"report.html/x", "report-3.html/x"},
		{"boot-1/stdout.log", "boot-1/stdout.log"},
		{"BOOT-1/stderr.log", "boot-1/stderr.log"},
		{"boot-1", "boot-1-2"},
		{"Plain", "Plain"},
		{"plain/x", "Plain-2/x"},
		{"../../up", "_/_/up"},
		{"/etc/passwd", "_/etc/passwd"},
		{`C:\x\..\y`, "C__x_.._y"},
		{"nul.json", "_nul.json"},
		{"COM1 .txt", "_COM1 .txt"},
		{"common", "common"},
		{"the end. . ", "the end"},
		{"a<b>:\"c|?*\x1b\n\u202e\xff", "a_b___c_______"},
		{"tür 扉.json", "tür 扉.json"},
		{"tu\u0308r 扉.json", "tür 扉-2.json"},
		{strings.Repeat("é", 300) + ".png", strings.Repeat("é", 48) + ".png"},
	} {
		file, err := r.Create(c[0])
		if err != nil {
			t.Fatalf("%q: %v", c[0], err)
		}
		if got := r.relative(file.Path); got != c[1] {
			t.Errorf("%q became %q, not %q", c[0], got, c[1])
		}
	}
}

func FuzzName(f *testing.F) {
	f.Add("../con.x ")
	f.Fuzz(func(t *testing.T, text string) {
		name := Name(text)
		if !filepath.IsLocal(name) || strings.ContainsAny(name, `/\:`) || isDevice(name) || !utf8.ValidString(name) ||
			strings.TrimRight(name, ". ") != name || len(name) > maxNameBytes+1 {
			t.Errorf("got %q", name)
		}
	})
}

func TestKeepingALogThatWasNeverWritten(t *testing.T) {
	r := open(t)
	path, err := r.Keep("boot-1/game-0.log", filepath.Join(t.TempDir(), "none.log"))
	if _, missing := os.Stat(path); err != nil || missing == nil || !strings.Contains(content(t, path+".absent"), "none.log") {
		t.Errorf("%s: %v", path, err)
	}
}

func TestJSONIsIndentedAndReadable(t *testing.T) {
	path, _ := open(t).WriteJSON("a.json", map[string]string{"a": "<b>"})
	if got := content(t, path); got != "{\n  \"a\": \"<b>\"\n}\n" {
		t.Error(got)
	}
}

func TestAnIgnoredFailureToWriteFailsTheRun(t *testing.T) {
	for name, fail := range map[string]func(*Report){
		"a write": func(r *Report) {
			file, _ := r.Create("a.log")
			file.file.Close()
			_, _ = io.WriteString(file, "lost")
		},
		"a trace line": func(r *Report) {
			trace := r.Trace("client", "client-commands.jsonl")
			trace.file.file.Close()
			trace.Record(Command{Text: "pos"})
		},
		"a copy":        func(r *Report) { _, _ = r.Keep("a.log", t.TempDir()) },
		"an attachment": func(r *Report) { _ = r.Attach(Attachment{File: r.Reserve("shot.png")}) },
		"junit.xml": func(r *Report) {
			os.Remove(r.abs(JUnitFile))
			_ = os.MkdirAll(r.abs(JUnitFile+"/x"), 0o777)
		},
		"a handler's file": func(r *Report) {
			_ = os.MkdirAll(r.abs(PageFile+"/x"), 0o777)
			r.Subscribe(func(e Event) {
				if e.Kind == Concluded {
					_ = r.Render(PageFile, nil)
				}
			})
		},
	} {
		r := open(t)
		_ = r.Begin(Scenario, "script", StepOptions{}).End(nil)
		fail(r)
		result := r.Finish(nil)
		stored, err := Read(r.Dir())
		if err != nil || result.Passed || result.ExitCode != 1 || stored.Passed || !stored.Finished ||
			!strings.Contains(stored.Steps[1].Error, "cannot write the evidence") {
			t.Errorf("%s: %v, %+v", name, err, stored)
		}
	}
}
