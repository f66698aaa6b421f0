package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/run/evidence"
)

// How much of each thing a recap shows; the page has more.
const (
	recapCommands    = 5
	recapAnswerLines = 4
	recapAnswerBytes = 160 // of a line
	recapLogLines    = 10
	recapLogs        = 4
	recapShared      = 5
	recapFindings    = 10
)

// Interim shows the failures and the totals of a run that has not finished, with
// what is still outstanding. It gives no verdict, and the recap repeats no failure.
func (t *Terminal) Interim(label string, result *evidence.Result, outstanding string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	c, failed := green, failuresOf(result)
	for i, f := range failed {
		c = red
		t.failure(i+1, f)
	}
	t.file, t.recapped[result.Dir] = "", len(failed)
	t.screen.line("\n" + t.paint(c, label+": "+totals(result)) + outstanding)
	t.settle()
}

func (t *Terminal) recap(result *evidence.Result) {
	for i, f := range failuresOf(result) {
		if i >= t.recapped[result.Dir] {
			t.failure(i+1, f)
		}
	}
	delete(t.recapped, result.Dir)

	c := red
	if result.Passed {
		c = green
	}
	t.screen.line("\n" + t.paint(c, string(result.Verdict())) + "  " + totals(result))
	t.screen.line("evidence: " + oneLine(shortPath(filepath.Join(result.Dir, evidence.PageFile))))
	if result.WorldReused {
		t.screen.line(t.paint(yellow, reusedNote))
	}
	t.notice(result.Notice)
}

func (t *Terminal) notice(text string) {
	if text != "" {
		t.screen.line(t.paint(yellow, oneLine(text)))
	}
}

func (t *Terminal) failure(number int, f failure) {
	cause := f.cause
	title := t.paint(red, fmt.Sprintf("%d) %s", number, oneLine(f.title)))
	if f.subject.File != "" {
		title += "  " + t.paint(dim, place(f.subject))
	} else if cause.Phase != evidence.Scenario {
		title += "  " + t.paint(dim, "("+strings.ToLower(string(cause.Phase))+")")
	}
	text := errorText(cause.Explanation())
	if cause.Purpose == evidence.OutsideSteps { // its name says nothing, so the error is the heading
		title, text, _ = strings.Cut(text, "\n")
		title = t.paint(red, fmt.Sprintf("%d) %s", number, title))
	}
	t.screen.line("\n" + title)
	t.indented("   ", text)

	if len(f.subject.Commands) > 0 {
		t.screen.line(t.paint(dim, "   last commands:"))
		for _, command := range last(f.subject.Commands, recapCommands) {
			t.exchange("     ", command)
		}
	}
	logs := last(f.logs(), recapLogs)
	if len(logs) > 0 {
		t.screen.line(t.paint(dim, "   log:"))
	}
	for _, log := range logs {
		lines, label := last(log.Lines, max(recapLogLines/len(logs), 3)), "     "+t.paint(dim, oneLine(log.Actor)+" |")+" "
		if earlier := log.Earlier + len(log.Lines) - len(lines); earlier > 0 {
			t.screen.line(label + t.paint(dim, "("+fault.Count(earlier, "earlier line")+" in "+oneLine(log.File)+")"))
		}
		for _, line := range lines {
			t.screen.line(label + oneLine(line))
		}
	}
	if others := f.others; len(others) > 0 {
		t.screen.line(t.paint(dim, "   this also failed:"))
		for _, step := range others[:min(len(others), recapShared)] {
			t.screen.line(strings.TrimRight("     "+oneLine(step.Heading())+"  "+t.paint(dim, place(step)), " "))
		}
		if more := len(others) - recapShared; more > 0 {
			t.screen.line(fmt.Sprintf("     and %d more", more))
		}
	}
}

func (t *Terminal) indented(indent, text string) {
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if strings.HasPrefix(line, "  fix: ") {
			line = t.paint(cyan, line)
		}
		t.screen.line(indent + line)
	}
}

func (t *Terminal) exchange(indent string, e *evidence.Exchange) {
	t.screen.line(indent + t.paint(dim, oneLine(e.Actor)+" >") + " " + oneLine(e.Command) + t.paint(dim, times(e)))
	if e.Answer == "" || e.Folded && !t.verbose {
		return
	}
	c := dim
	if !e.Ok {
		c = yellow
	}
	lines := strings.Split(e.Answer, "\n")
	if len(lines) > recapAnswerLines {
		lines = append(lines[:recapAnswerLines-1], "...")
	}
	for _, line := range lines {
		t.screen.line(indent + "  " + t.paint(c, oneLine(clip(line, recapAnswerBytes))))
	}
}

func times(e *evidence.Exchange) string {
	if e.Times < 2 {
		return ""
	}
	return fmt.Sprintf("  (%d times)", e.Times)
}

func (t *Terminal) finding(finding evidence.Finding) {
	c := yellow
	if finding.Failed {
		c = red
	}
	t.screen.line("\n" + t.paint(c, "log:") + " " + origin(finding))
	t.indented("   ", logText(finding))
	if finding.Fix != "" {
		t.indented("   ", "  fix: "+errorText(finding.Fix))
	}
}

// shortPath is relative to the working folder when it lies below it.
func shortPath(path string) string {
	if rel, ok := files.Below(path, files.Abs(".")); ok {
		return rel
	}
	return path
}
