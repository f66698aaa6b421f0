package logs

import (
	"bytes"
	"slices"
	"strings"
)

const (
	maxPerTest    = 20
	maxPerPattern = 500
	maxTwinned    = 10000
	// An unknown error is expected by its whole line, which nobody pastes past this.
	maxExcuseBytes = 8 << 10
)

// tally turns matched lines into a Result, and knows which test wrote them.
type tally struct {
	rules     *Rules
	options   Options
	result    *Result
	exception int // the index of unityException; unknownWarning and unknownError follow

	expected [][]Expectation // by pattern, as is listed
	listed   []listed

	echo    int
	hasEcho bool // the log has shown an echo of its own

	// Of the last counted line.
	line, lineEcho int
	test           string

	twinned int
	taken   map[string]int // how many of the twin's findings of each text are used up
}

// listed counts a pattern's findings.
type listed struct {
	all, inTest int
	test        string
}

func newTally(r *Rules, o Options, result *Result) *tally {
	t := &tally{
		rules: r, options: o, result: result, exception: len(r.patterns) - len(unmatched),
		listed: make([]listed, len(r.patterns)), echo: o.From.Echo, hasEcho: o.From.Echo > 0, taken: map[string]int{},
	}
	result.echoes = map[string][]int{}
	for _, p := range r.patterns {
		count := Count{Pattern: p.name, Severity: p.severity}
		if p.rule.Reason != "" {
			count.Reason = new(p.rule.Reason)
		}
		var expected []Expectation
		for _, text := range p.rule.Expected {
			expected = append(expected, Expectation{Text: text})
		}
		for _, e := range o.Expected {
			if e.Pattern == p.name {
				expected = append(expected, e)
			}
		}
		result.Counts, t.expected = append(result.Counts, count), append(t.expected, expected)
	}
	return t
}

func (t *tally) sawEcho(id int) {
	// Each connection logs from its own thread, so ids may swap places.
	if !t.hasEcho || id > t.echo {
		t.echo, t.hasEcho = id, true
	}
}

// locate finds the echo and the test of a line, once however many patterns match it.
func (t *tally) locate(at *place) {
	if t.line == at.number {
		return
	}
	echo := t.echo
	switch o := &t.options; {
	case t.hasEcho:
	case o.Marks != nil:
		for ; len(o.Marks) > 0 && o.Marks[0].Offset <= at.offset; o.Marks = o.Marks[1:] {
			t.echo = o.Marks[0].Echo
		}
		echo = t.echo
	case o.Twin != nil:
		key := twinKey(at.text)
		if echoes := o.Twin.echoes[key]; t.taken[key] < len(echoes) {
			echo = echoes[t.taken[key]]
			t.taken[key]++
		}
	}
	if t.options.TestAt != nil && (t.line == 0 || echo != t.lineEcho) {
		t.test = t.options.TestAt(echo)
	}
	t.line, t.lineEcho = at.number, echo
	if t.twinned < maxTwinned {
		t.twinned++
		key := twinKey(at.text)
		t.result.echoes[key] = append(t.result.echoes[key], echo)
	}
}

func twinKey(line []byte) string {
	text := message(line)
	return string(text[:min(len(text), maxQuoteRunes)])
}

// count notes that pattern i matched a line of the record that starts with first.
func (t *tally) count(i int, at *place, h header, first []byte) {
	t.locate(at)
	count := &t.result.Counts[i]
	if e := t.expecting(i, at); e != nil {
		if count.Expected++; count.Expected == 1 {
			count.FirstExpected = new(quote(at.text))
		}
		if count.Reason == nil {
			count.Reason = new(e.Reason)
		}
		return
	}
	count.Count++
	l := &t.listed[i]
	if l.test != t.test {
		l.test, l.inTest = t.test, 0
	}
	if l.inTest == maxPerTest || l.all == maxPerPattern {
		return
	}
	l.inTest++
	l.all++
	f := t.finding(count, at, h, first)
	t.result.Findings = append(t.result.Findings, f)
	if count.Count == 1 {
		count.FirstLine, count.First = new(f.Line), new(f.Text)
		if frame := ownFrame(f.Frames); i == t.exception && frame != "" {
			count.FirstFrame = &frame
		}
	}
}

func (t *tally) expecting(i int, at *place) *Expectation {
	name := t.rules.patterns[i].name
	for j := range t.expected[i] {
		e := &t.expected[i][j]
		switch {
		case t.lineEcho < e.FromEcho || e.ToEcho != 0 && t.lineEcho > e.ToEcho:
		case name == unknownError:
			if string(at.text) == e.Text {
				return e
			}
		case bytes.Contains(at.text, []byte(e.Text)), name == unityException && bytes.Contains(framesAt(at.after), []byte(e.Text)):
			return e
		}
	}
	return nil
}

func (t *tally) finding(count *Count, at *place, h header, first []byte) Finding {
	f := Finding{
		Pattern: count.Pattern, Severity: count.Severity, Role: t.options.Role, Line: at.number, Offset: at.offset,
		Text: quote(at.text), Echo: t.lineEcho, Test: t.test,
	}
	for frame := range bytes.Lines(framesAt(at.after)) {
		frame, _ = cutLine(frame)
		f.Frames = append(f.Frames, quote(frame))
	}
	if h.level != noLevel {
		f.Source = quote(h.source(first))
	}
	if (f.Source == "" || f.Source == "Unity Log") && isException(message(at.text)) {
		// BepInEx puts this heading between Unity's message and its frames.
		frames := slices.DeleteFunc(slices.Clone(f.Frames), func(frame string) bool { return frame == "Stack trace:" })
		if frame := ownFrame(frames); frame != "" {
			f.Source = strings.TrimPrefix(frame, "at ")
		}
	}
	switch text := message(at.text); {
	case f.Pattern != unknownError && len(text) > 0:
		f.excuse = string(firstRunes(text, maxQuoteRunes))
	case len(at.text) <= maxExcuseBytes:
		f.excuse = string(at.text)
	}
	return f
}

func ownFrame(frames []string) string {
	for _, frame := range frames {
		if !isRuntimeFrame(frame) {
			return strings.TrimSpace(frame)
		}
	}
	return ""
}
