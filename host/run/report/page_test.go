package report

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vtlua/host/run/evidence"
)

func expectPage(t *testing.T, dir string, wanted ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, evidence.PageFile))
	if err != nil {
		t.Fatal(err)
	}
	page := string(content)
	for _, want := range append(wanted, "default-src 'none'", "</html>") {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
	for _, unwanted := range []string{"<script", "://", "ZgotmplZ", "\x1b", "\u202e", "\u009b"} {
		if strings.Contains(page, unwanted) {
			t.Errorf("the page holds %q", unwanted)
		}
	}
	return page
}

func TestThePageOfAFailedRun(t *testing.T) {
	r := open(t, evidence.Options{Name: "doors", Notice: "Simulated."})
	doors(r)
	r.Provenance("worldUid", "1234567890")
	step := test(r, "looks right", 12)
	path := r.Reserve("the door #1.png")
	_ = os.WriteFile(path, []byte("\x89PNG\r\n"), 0o666)
	_ = r.Attach(evidence.Attachment{Kind: evidence.Screenshot, File: path})
	_ = step.End(nil)
	r.Finish(nil)
	expectPage(t, r.Dir(), "<title>FAILED: doors", "Simulated.", reusedNote, "door_spec.lua:9: tables differ", "door_open", "stuck",
		"check the install", "1234567890", `src="data:image/png;base64,iVBORw0K"`, `href="./the%20door%20%231.png"`, `href="./connection-1.jsonl"`)
}

func TestMarkupStaysTextOnThePage(t *testing.T) {
	r := open(t, evidence.Options{Name: markup, Notice: markup})
	everywhere(r)
	r.Finish(nil)
	expectPage(t, r.Dir(), "&lt;script&gt;alert(1)", visible)
}

func TestTheComparisonPageLinksToItsArms(t *testing.T) {
	folder, _ := evidence.Claim(t.TempDir(), nil)
	if err := WriteComparison(folder, comparison()); err != nil {
		t.Fatal(err)
	}
	expectPage(t, folder.Dir(), `href="./parent/report.html"`, `href="./fix%20%232/report.html"`, `href="./fix%20%232/report.html#step-4"`, ">regressed<", "New log findings", visible)
}

func TestThePageOfALargeRunIsBoundedAndShowsItsFailure(t *testing.T) {
	command := &evidence.Exchange{Actor: "client", Command: "pos", Answer: strings.Repeat("x", 500)}
	r := open(t, evidence.Options{})
	result := r.Result()
	result.Steps = nil
	for i := range 2000 {
		step := evidence.StepResult{ID: i + 1, Name: fmt.Sprint("test ", i), Passed: true, Phase: evidence.Scenario}
		for range 20 {
			step.Commands = append(step.Commands, command)
		}
		result.Steps = append(result.Steps, step)
	}
	failed := &result.Steps[1999]
	failed.Passed, failed.Error, failed.Commands[0] = false, strings.Repeat("long ", 1<<20), &evidence.Exchange{Command: "the_last_one"}
	Page(r.Folder)(evidence.Event{Kind: evidence.Concluded, Result: result})
	if page := expectPage(t, r.Dir(), "test 1998", "the_last_one"); len(page) > 5<<20 {
		t.Errorf("the page has %d bytes", len(page))
	}
}

func BenchmarkRun(b *testing.B) {
	for _, tests := range []int{1, 2000} {
		b.Run(fmt.Sprint(tests, " tests"), func(b *testing.B) {
			for b.Loop() {
				sections.Clear()
				r := open(b, evidence.Options{}, NewTerminal(io.Discard, io.Discard, false).Handle)
				for i := range tests {
					_ = test(r, "opens", i).End(nil)
				}
				r.Finish(nil)
			}
		})
	}
}
