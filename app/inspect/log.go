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

	counts []logs.Count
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
	l := &Log{Kind: "log", Failed: scan.Failed, Counts: map[string]int{}, Findings: list(scan.Findings), counts: scan.Counts}
	for _, c := range scan.Counts {
		l.Counts[c.Pattern] = c.Count
	}
	return l, nil
}

// Text implements Result. It shows each pattern that matched, with its first lines.
func (l *Log) Text() string {
	const linesShown = 5
	var r rows
	if l.Failed {
		r.add("log", "would fail a run")
	} else {
		r.add("log", "has no failure")
	}
	for _, c := range l.counts {
		if c.Count == 0 {
			continue
		}
		r.add(map[logs.Severity]string{logs.Failure: "failure", logs.Warning: "warning"}[c.Severity], "%s: %d", c.Pattern, c.Count)
		shown := 0
		for _, f := range l.Findings {
			if f.Pattern == c.Pattern && shown < linesShown {
				shown++
				r.add("", "line %d: %s", f.Line, f.Text)
			}
		}
		if shown < c.Count {
			r.add("", "and %d more", c.Count-shown)
		}
	}
	return r.String()
}
