package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/run/evidence"
)

// Comparison is the same tests on two builds of a mod. Its text must be
// redacted already, as that of an evidence.Result is.
type Comparison struct {
	Name        string             `json:"name"`
	Passed      bool               `json:"passed"`
	Reason      string             `json:"reason,omitempty"` // for the verdict, such as an expected fix that is missing
	Parent      Arm                `json:"parent"`
	Candidate   Arm                `json:"candidate"`
	Rows        []Row              `json:"tests"`
	NewFindings []evidence.Finding `json:"newFindings"`      // in the candidate's logs only
	Notice      string             `json:"notice,omitempty"` // as in evidence.Options
}

// Arm is one build and its run.
type Arm struct {
	Name     string `json:"name"`
	Version  string `json:"version"`
	SHA256   string `json:"sha256"`
	Folder   string `json:"folder"` // of its evidence, relative to the comparison's, with "/"
	Passed   bool   `json:"passed"`
	ExitCode int    `json:"exitCode"`
}

// Row is one test.
type Row struct {
	Test      string           `json:"test"`
	Parent    evidence.Outcome `json:"parent"`
	Candidate evidence.Outcome `json:"candidate"`
	Change    Change           `json:"change"`
	// The test's step in each arm's result; 0 where it did not run.
	ParentStep    int `json:"parentStep,omitempty"`
	CandidateStep int `json:"candidateStep,omitempty"`
}

// Change is what the candidate did to a test.
type Change string

// The changes.
const (
	Regressed    Change = "regressed"
	Fixed        Change = "fixed"
	StillFailing Change = "still failing"
	// Inconclusive is a test that one arm never judged: it crashed, timed out or did not run.
	Inconclusive Change = "inconclusive"
	Unchanged    Change = "unchanged"
)

// changes is in the order in which a reader wants them.
var changes = []Change{Regressed, Fixed, StillFailing, Inconclusive, Unchanged}

var changeColours = map[Change]colour{Regressed: red, Fixed: green, StillFailing: yellow, Inconclusive: yellow, Unchanged: dim}

func (c *Comparison) sortedRows() []Row {
	return slices.SortedStableFunc(slices.Values(c.Rows), func(a, b Row) int {
		return slices.Index(changes, a.Change) - slices.Index(changes, b.Change)
	})
}

func (c *Comparison) totals() string {
	counts := map[Change]int{}
	for _, row := range c.Rows {
		counts[row.Change]++
	}
	var parts []string
	for _, change := range changes {
		if counts[change] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[change], change))
		}
	}
	if len(c.NewFindings) > 0 {
		parts = append(parts, fault.Count(len(c.NewFindings), "new log finding"))
	}
	return cmp.Or(strings.Join(parts, ", "), "no tests")
}

func passOrFail(passed bool) (string, colour) {
	if passed {
		return "PASSED", green
	}
	return "FAILED", red
}

// PrintComparison prints the table of a comparison and the path of its page.
func (t *Terminal) PrintComparison(c *Comparison, page string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.screen.line("")
	for _, arm := range []Arm{c.Parent, c.Candidate} {
		word, colour := passOrFail(arm.Passed)
		t.screen.line(fmt.Sprintf("%-10s %s  %.12s  %s", oneLine(arm.Name), t.paint(colour, word), oneLine(arm.SHA256), oneLine(arm.Version)))
	}
	t.screen.line("\n" + t.paint(bold, fmt.Sprintf("%-15s%-9s%-11s%s", "change", "parent", "candidate", "test")))
	for _, row := range c.sortedRows() {
		t.screen.line(t.paint(changeColours[row.Change], fmt.Sprintf("%-15s", row.Change)) +
			fmt.Sprintf("%-9s%-11s%s", row.Parent, row.Candidate, oneLine(row.Test)))
	}
	for _, finding := range c.NewFindings[:min(len(c.NewFindings), recapFindings)] {
		t.finding(finding)
	}
	if c.Reason != "" {
		t.indented("", "\n"+errorText(c.Reason))
	}
	word, colour := passOrFail(c.Passed)
	t.screen.line("\n" + t.paint(colour, word) + "  " + c.totals())
	t.screen.line("evidence: " + oneLine(shortPath(page)))
	t.notice(c.Notice)
	t.settle()
}

type comparisonPage struct {
	heading
	Reason   string
	Arms     []armView
	Rows     []Row
	Findings []findingView
}

type armView struct {
	Arm
	Link string
}

const comparisonFile = "comparison.json"

// WriteComparison writes or replaces comparison.json and report.html, in the
// folder that holds both arms'.
func WriteComparison(folder *evidence.Folder, c *Comparison) error {
	return writeComparison(folder, c, comparisonFile, evidence.PageFile)
}

// SaveComparison is WriteComparison for a run that has a page of its own, and
// perhaps several comparisons. It returns the path of the new page.
func SaveComparison(folder *evidence.Folder, c *Comparison) string {
	page := folder.Reserve("comparison.html")
	_ = writeComparison(folder, c, filepath.Base(folder.Reserve(comparisonFile)), filepath.Base(page)) // the folder remembers a failure
	return page
}

func writeComparison(folder *evidence.Folder, c *Comparison, jsonName, pageName string) error {
	text, _ := json.MarshalIndent(c, "", "  ") // a Comparison always encodes
	if err := folder.Render(jsonName, append(text, '\n')); err != nil {
		return err
	}
	word, _ := passOrFail(c.Passed)
	view := comparisonPage{
		heading: heading{Name: oneLine(c.Name), Verdict: word, Passed: c.Passed, Totals: c.totals(), Notes: notes(c.Notice)},
		Reason:  errorText(c.Reason),
		Rows:    c.sortedRows(), Findings: findingViews(c.NewFindings),
	}
	for i := range view.Findings { // their files and steps are the candidate's
		view.Findings[i].Step, view.Findings[i].File.Link = 0, link(c.Candidate.Folder)+strings.TrimPrefix(view.Findings[i].File.Link, ".")
	}
	for i := range view.Rows {
		view.Rows[i].Test = oneLine(view.Rows[i].Test)
	}
	for _, arm := range []Arm{c.Parent, c.Candidate} {
		arm.Name, arm.Version = oneLine(arm.Name), oneLine(arm.Version)
		view.Arms = append(view.Arms, armView{arm, link(path.Join(arm.Folder, evidence.PageFile))})
	}
	return writePage(folder, pageName, view.heading, func(p *page) {
		p.section("comparison", view)
		if len(view.Findings) > 0 {
			p.section("findings", findingsView{"New log findings", view.Findings, len(c.NewFindings) - len(view.Findings)})
		}
	})
}
