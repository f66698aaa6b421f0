package inspect

import (
	"context"

	"vtlua/host/base/fault"
	"vtlua/host/formats/logs"
)

// Log is a log's scan under the default rules.
type Log struct {
	Kind     string         `json:"kind"`
	Failed   bool           `json:"failed"`
	Counts   map[string]int `json:"counts"` // of every pattern, zeros included
	Findings []logs.Finding `json:"findings"`

	scan *logs.Result
}

func scanLog(ctx context.Context, path string) (Result, error) {
	rules, err := logs.Compile(nil)
	if err != nil {
		return nil, err
	}
	scan := rules.Scan(ctx, path, logs.Options{Required: true})
	if ctx.Err() != nil {
		return nil, fault.Ended(ctx)
	}
	if scan.Problem != nil {
		return nil, fault.At(path, fault.New(fault.Invalid, "%s", *scan.Problem))
	}
	l := &Log{Kind: "log", Failed: scan.Failed, Counts: map[string]int{}, Findings: list(scan.Findings), scan: scan}
	for _, c := range scan.Counts {
		l.Counts[c.Pattern] = c.Count
	}
	return l, nil
}

// Text implements Result. It shows each incident once, and then each warning's first lines.
func (l *Log) Text() string {
	const incidentsShown, linesShown = 20, 5
	var r rows
	if l.Failed {
		r.add("log", "would fail a run")
	} else {
		r.add("log", "has no failure")
	}
	others := 0
	for _, c := range l.scan.Counts {
		if c.Severity == logs.Failure {
			others += c.Count
		}
	}
	incidents := logs.Incidents(l.scan)
	for _, incident := range incidents[:min(len(incidents), incidentsShown)] {
		others -= len(incident.All)
		r.add("failure", "%s", incident.Headline())
		r.add("", "line %d: %s", incident.Line, incident.Text)
		for _, line := range incident.Shown() {
			r.add("", "  %s", line)
		}
	}
	if others > 0 {
		r.add("", "and %d more, repeats included", others)
	}
	for _, c := range l.scan.Counts {
		if c.Count == 0 || c.Severity == logs.Failure {
			continue
		}
		r.add("warning", "%s: %d", c.Pattern, c.Count)
		shown := 0
		for _, f := range l.Findings {
			if f.Pattern != c.Pattern || shown == linesShown {
				continue
			}
			if shown++; shown == 1 && f.Cause != "" {
				r.add("", "%s", f.Cause)
			}
			r.add("", "line %d: %s", f.Line, f.Text)
		}
		if shown < c.Count {
			r.add("", "and %d more", c.Count-shown)
		}
	}
	return r.String()
}
