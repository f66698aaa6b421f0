package main

import (
	"fmt"
	"os"
	"strings"
	"time"
)

const docPath = "docs/speed.md"

// A row is one line of a Markdown table. Its first cell names it.
type row struct {
	header string
	cells  []string
	// missed is the row's target, if it fell short of it.
	missed string
}

const (
	versusHeader = "| Work | vtlua | Baseline | Ratio |\n|---|--:|---|--:|\n"
	scaleHeader  = "| Work | Usual size | Ten times that | Growth |\n|---|--:|--:|--:|\n"
)

// versus is a row with a baseline, which also names what took that long.
func versus(work string, ours, theirs time.Duration, baseline, target string, met bool) row {
	return row{versusHeader, []string{work, shown(ours), shown(theirs) + ": " + baseline, times(theirs, ours)}, unless(met, target)}
}

// faster is versus for a target that is a ratio.
func faster(work string, ours, theirs time.Duration, baseline string, ratio float64) row {
	return versus(work, ours, theirs, baseline, fmt.Sprint(ratio, "x"), theirs.Seconds() >= ratio*ours.Seconds())
}

// figure is a row without a baseline.
func figure(work, ours, target string, met bool) row {
	return row{versusHeader, []string{work, ours, "", ""}, unless(met, target)}
}

// also adds a second figure to vtlua's time.
func (r row) also(figure string) row {
	r.cells[1] += ", " + figure
	return r
}

func (r row) withPeak(mb float64) row { return r.also(fmt.Sprintf("%.0f MB", mb)) }

func scaled(work string, usual, large time.Duration) row {
	return row{header: scaleHeader, cells: []string{work, shown(usual), shown(large), times(large, usual)}}
}

func unless(met bool, target string) string {
	if met {
		return ""
	}
	return target
}

func times(a, b time.Duration) string { return fmt.Sprintf("%.1fx", a.Seconds()/b.Seconds()) }

func shown(d time.Duration) string {
	switch ms := d.Seconds() * 1000; {
	case ms < 100:
		return fmt.Sprintf("%.1f ms", ms)
	case ms < 1000:
		return fmt.Sprintf("%.0f ms", ms)
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

func (r row) String() string { return "| " + strings.Join(r.cells, " | ") + " |\n" }

func render(rows []row) string {
	var out strings.Builder
	for i, r := range rows {
		if i == 0 || rows[i-1].header != r.header {
			out.WriteString("\n" + r.header)
		}
		out.WriteString(r.String())
	}
	return out.String()
}

// rewrite replaces each row in the page's tables, and adds a new one at its table's end.
func rewrite(path string, rows []row) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	page := string(text)
	for _, r := range rows {
		before, rest, found := strings.Cut(page, r.header)
		if !found {
			return fmt.Errorf("%s has no table that starts with\n%s", path, r.header)
		}
		start, end := 0, 0
		for line := range strings.Lines(rest) {
			if strings.HasPrefix(line, "| "+r.cells[0]+" |") {
				end += len(line)
				break
			} else if !strings.HasPrefix(line, "|") {
				break
			}
			start, end = start+len(line), end+len(line)
		}
		page = before + r.header + rest[:start] + r.String() + rest[end:]
	}
	return os.WriteFile(path, []byte(page), 0o644)
}
