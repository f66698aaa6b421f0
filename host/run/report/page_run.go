package report

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"vtlua/host/run/evidence"
)

// What a page holds at most, so that a browser opens that of any run.
const (
	pageRows     = 5000
	pageFailures = 200
	pageFindings = 200
	pageFacts    = 500
	pageShared   = 20
)

// runPage turns a result into the sections of its page.
type runPage struct {
	*page
	result  *evidence.Result
	details *details
	hasCard map[int]bool // by the ID of a failure's cause
}

func newRunPage(p *page, result *evidence.Result) *runPage {
	return &runPage{page: p, result: result, details: newDetails(result), hasCard: map[int]bool{}}
}

func (p *runPage) write() {
	p.failures()
	p.warnings()
	// A clean game logs dozens of warnings, which stay folded beside a failure too.
	for _, failed := range []bool{true, false} {
		findings := slices.DeleteFunc(slices.Clone(p.result.Findings), func(f evidence.Finding) bool { return f.Failed != failed || f.Folded })
		if shown := findingViews(findings); len(shown) > 0 {
			p.section("findings", findingsView{map[bool]string{true: "Log findings", false: "Log warnings"}[failed], shown, len(findings) - len(shown)})
		}
	}
	p.timeline()
	p.facts()
}

type failureView struct {
	ID                    int
	Name, Place, Headline string
	Phase                 evidence.Phase
	Kind                  string
	Error                 []fileView
	Shared                []string
	MoreShared            int
	Detail                rendered
}

func (p *runPage) failures() {
	all := failuresOf(p.result)
	if len(all) == 0 {
		return
	}
	var views []failureView
	for _, f := range all[:min(len(all), pageFailures)] {
		cause := f.cause
		headline := strings.Join(strings.Fields(clip(strings.TrimPrefix(cause.Error, cause.Where+": "), 300)), " ")
		view := failureView{
			ID: cause.ID, Name: oneLine(f.title), Place: place(f.subject), Headline: oneLine(headline),
			Phase: cause.Phase, Kind: string(cause.Kind), Error: p.details.linked(cause.Explanation()), Detail: p.details.of(f),
			MoreShared: max(0, len(f.others)-pageShared),
		}
		for _, step := range f.others[:len(f.others)-view.MoreShared] {
			view.Shared = append(view.Shared, oneLine(step.Heading()))
		}
		p.hasCard[cause.ID], views = true, append(views, view)
	}
	p.section("failures", map[string]any{"Shown": views, "More": len(all) - len(views), "All": len(all)})
}

type findingsView struct {
	Title string
	Shown []findingView
	More  int
}

type findingView struct {
	Failed            bool
	Origin, Text, Fix string
	File              fileView
	Step              int
}

func (p *runPage) warnings() {
	all := p.result.Warnings
	var shown []findingView
	for _, w := range all[:min(len(all), pageFindings)] {
		shown = append(shown, findingView{Origin: oneLine(w.Where), Text: errorText(w.Text), Fix: errorText(w.Fix)})
	}
	if len(shown) > 0 {
		p.section("findings", findingsView{"Warnings", shown, len(all) - len(shown)})
	}
}

// findingViews puts failures before warnings.
func findingViews(findings []evidence.Finding) []findingView {
	var views []findingView
	for _, failed := range []bool{true, false} {
		for _, f := range findings {
			if f.Failed == failed && len(views) < pageFindings {
				view := findingView{Failed: f.Failed, Origin: origin(f), Text: logText(f), Fix: errorText(f.Fix), Step: f.Step}
				if f.File != "" {
					view.File = fileOf(f.File)
				}
				views = append(views, view)
			}
		}
	}
	return views
}

type rowView struct {
	Outcome, Phase, Name, Aside, Time string
	Left, Width                       string // of the bar, in percent of the run
	Test, Nested, Open                bool
	ID, Failure                       int
	Detail                            rendered
}

type filterView struct {
	Key, Label string
	Count      int
}

func (p *runPage) timeline() {
	steps := make([]*evidence.StepResult, len(p.result.Steps))
	for i := range steps {
		steps[i] = &p.result.Steps[i]
	}
	slices.SortFunc(steps, func(a, b *evidence.StepResult) int { return a.ID - b.ID })
	percent := func(seconds float64) string {
		return fmt.Sprintf("%.2f", min(100, 100*seconds/cmp.Or(p.result.Seconds, 1)))
	}
	var rows []rowView
	counts := map[string]int{}
	for _, step := range steps[:min(len(steps), pageRows)] {
		row := rowView{
			Outcome: "ok", Phase: strings.ToLower(string(step.Phase)), Name: oneLine(step.Heading()), Aside: place(step),
			Time: duration(step.Seconds), Left: percent(step.StartSeconds), Width: percent(step.Seconds),
			ID: step.ID, Test: step.Test, Nested: step.Parent != 0,
		}
		if cause := cmp.Or(step.CausedBy, step.ID); p.hasCard[cause] {
			row.Failure = cause
		}
		switch {
		case step.Skipped:
			row.Outcome, row.Time, row.Aside = "skip", "", cmp.Or(oneLine(step.SkipReason), row.Aside)
		case !step.Passed:
			row.Outcome = "fail"
		case slices.ContainsFunc(p.details.findings[step.ID], func(f evidence.Finding) bool { return f.Failed }):
			row.Outcome, row.Aside = "log", "the game logged a failure during this"
		}
		if row.Failure == 0 {
			images := p.details.images
			row.Detail = p.details.of(failure{cause: step, subject: step})
			row.Open = p.details.images > images // a screenshot was taken to be seen
		}
		if counts[row.Outcome]++; row.Test {
			counts["test"]++
		}
		rows = append(rows, row)
	}
	p.section("timeline", map[string]any{"Rows": rows, "More": len(steps) - len(rows), "Filters": []filterView{
		{"all", "All", len(rows)}, {"test", "Tests", counts["test"]}, {"fail", "Failed", counts["fail"] + counts["log"]}, {"skip", "Skipped", counts["skip"]}}})
}

type factsView struct {
	Title string
	Open  bool
	Facts []fact
}

type fact struct{ Key, Value, Link string }

func (p *runPage) facts() {
	result := p.result
	run := map[string]string{
		"run": result.RunID, "started": result.StartedUTC.Format("2006-01-02 15:04:05 UTC"),
		"exit code": fmt.Sprint(result.ExitCode), "vtlua": result.Toolkit.Packages[0].Version, "machine": result.Machine,
	}
	maps.Copy(run, result.Provenance)
	plugins := map[string]string{}
	for actor, pins := range result.Plugins {
		for guid, md5 := range pins {
			plugins[actor+": "+guid] = md5
		}
	}
	tables := []factsView{
		{"Notes", true, factsOf(result.Notes)},
		{"Provenance", true, factsOf(run)},
		{"Plugins, as the game confirmed them", false, factsOf(plugins)},
		{"Files", false, fileFacts(result.Dir)},
	}
	p.section("facts", slices.DeleteFunc(tables, func(table factsView) bool { return len(table.Facts) == 0 }))
}

func factsOf(values map[string]string) []fact {
	var facts []fact
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if values[key] != "" && len(facts) < pageFacts {
			facts = append(facts, fact{Key: oneLine(key), Value: Sanitize(clip(values[key], 2000))})
		}
	}
	return facts
}

func fileFacts(dir string) []fact {
	entries, _ := os.ReadDir(dir) // the list is a convenience
	var facts []fact
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && name != evidence.PageFile && len(facts) < pageFacts {
			facts = append(facts, fact{Key: oneLine(name), Link: link(name)})
		}
	}
	return facts
}
