package logs

import (
	"bytes"
	"hash/maphash"
	"slices"
	"strings"
)

const (
	maxPerTest    = 20
	maxPerPattern = 500
	maxExamined   = 1000 // failures past maxPerTest that are read for a new cause
	maxMessages   = 10000
)

// tally turns matched lines into a Result, and knows which test wrote them.
type tally struct {
	blamer
	rules     *Rules
	options   Options
	result    *Result
	exception int // the index of unityException; unknownWarning and unknownError follow

	expected [][]Expectation // by pattern, as is listed
	listed   []listed

	echo    int
	hasEcho bool // the log has shown an echo of its own

	recordLine int // where the last record began

	// Of the last counted line.
	line, lineEcho int
	test           Test

	remembered, noted int
	causes            map[string]Known // by a line and its frames, since an excused exception may repeat in every frame
	taken             map[string]int   // how many of the BepInEx log's findings of each text are used up
}

// listed counts a pattern's findings.
type listed struct {
	all, inTest int
	test        Test

	// An exception in every frame must not hide the one that another mod throws once.
	examined map[uint64]bool // hashes of a message and its frames
	causes   map[Known]bool
}

func newTally(r *Rules, o Options, result *Result) *tally {
	t := &tally{
		rules: r, options: o, result: result, exception: len(r.patterns) - len(unmatched),
		listed: make([]listed, len(r.patterns)), echo: o.From.Echo, hasEcho: o.From.Echo > 0, taken: map[string]int{},
		blamer: blamer{mods: o.Mods, loaded: map[string]string{}},
	}
	result.echoes, result.named = map[string][]int{}, map[string]bool{}
	for _, p := range r.patterns {
		count := Count{Pattern: p.name, Severity: p.severity}
		if p.rule.Reason != "" {
			count.Reason = new(p.rule.Reason)
		}
		var expected []Expectation
		for _, text := range p.rule.Expected {
			expected = append(expected, Expectation{Text: text, Reason: p.rule.Reason})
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
	if o := &t.options; !t.hasEcho {
		for ; len(o.Marks) > 0 && o.Marks[0].Line < at.number; o.Marks = o.Marks[1:] {
			t.echo = o.Marks[0].Echo
		}
		if echo = t.echo; o.BepInEx != nil {
			key := messageKey(at.text)
			if echoes := o.BepInEx.echoes[key]; t.taken[key] < len(echoes) {
				echo = echoes[t.taken[key]]
				t.taken[key]++
			}
		}
	}
	if t.options.TestAt != nil && (t.line == 0 || echo != t.lineEcho) {
		t.test = t.options.TestAt(echo)
	}
	t.line, t.lineEcho = at.number, echo
	if t.remembered < maxMessages {
		t.remembered++
		key := messageKey(at.text)
		t.result.echoes[key] = append(t.result.echoes[key], echo)
	}
}

func messageKey(line []byte) string {
	text := message(line)
	return string(text[:min(len(text), maxQuoteRunes)])
}

func (t *tally) noteForUnityLog(line []byte) {
	if t.noted < maxMessages {
		t.noted++
		t.result.named[messageKey(line)] = true
	}
}

// inBepInExLog reports whether the BepInEx log has the line too. It was judged there
// with its level and its source, which Unity's log lacks.
func (t *tally) inBepInExLog(line []byte) bool {
	bepinex := t.options.BepInEx
	return bepinex != nil && (bepinex.named[messageKey(line)] || bepinex.echoes[messageKey(line)] != nil)
}

// count notes that pattern i matched a line of the record that starts with first.
func (t *tally) count(i int, at *place, h header, first []byte) {
	t.locate(at)
	count := &t.result.Counts[i]
	if e := t.excuse(i, at, h, first); e != nil {
		if count.Expected++; count.Expected == 1 {
			count.FirstExpected = new(quote(at.text))
		}
		if count.Reason == nil && e.Reason != "" {
			count.Reason = new(e.Reason)
		}
		return
	}
	count.Count++
	l := &t.listed[i]
	if l.test != t.test {
		l.test, l.inTest = t.test, 0
	}
	full := l.inTest >= maxPerTest
	if l.all == maxPerPattern || full && (count.Severity != Failure || !l.firstSight(at)) {
		return
	}
	f := t.finding(i, at, h, first)
	kind := f.known
	kind.Text = f.Exception // messages differ in their numbers
	if full && l.causes[kind] {
		return
	}
	if l.causes == nil {
		l.causes, l.examined = map[Known]bool{}, map[uint64]bool{}
	}
	l.causes[kind] = true
	l.inTest++
	l.all++
	t.result.Findings = append(t.result.Findings, f)
	if count.Count == 1 {
		count.FirstLine, count.First = new(f.Line), new(f.Text)
		if frame := ownFrame(f.Frames); i == t.exception && frame != "" {
			count.FirstFrame = &frame
		}
	}
}

var seed = maphash.MakeSeed()

func (l *listed) firstSight(at *place) bool {
	if len(l.examined) == maxExamined {
		return false
	}
	key := maphash.Bytes(seed, message(at.text)) ^ maphash.Bytes(seed, framesAt(at.after))
	if l.examined[key] {
		return false
	}
	l.examined[key] = true
	return true
}

// excuse is what expects a line that pattern i matched, or nil.
func (t *tally) excuse(i int, at *place, h header, first []byte) *Expectation {
	p := &t.rules.patterns[i]
	if e := t.expecting(i, at); e != nil {
		return e
	}
	if p.rule.Causes != nil && t.isKnown(p.rule.Causes, at, h, first) {
		return &Expectation{}
	}
	if !p.yields {
		return nil
	}
	if h.level >= warningLevel {
		if e := t.expecting(t.exception+int(h.level-infoLevel), &place{text: first}); e != nil {
			return e
		}
	}
	return t.expecting(t.exception, at)
}

func (t *tally) isKnown(causes []Known, at *place, h header, first []byte) bool {
	text := knownText(at.text)
	if !slices.ContainsFunc(causes, func(c Known) bool { return c.Text == text }) {
		return false
	}
	frames := framesAt(at.after)
	key := t.loading + "\n" + string(first[:h.end]) + text + string(frames)
	cause, remembered := t.causes[key]
	if !remembered {
		cause = t.examine(at, h, first).known
		if t.causes == nil || len(t.causes) == maxMessages {
			t.causes = map[string]Known{}
		}
		// Only if the key holds all that the blame can rest on.
		if next, _ := cutLine(at.after[len(frames):]); endsRecord(next) && len(frames) > 0 && h.end+len(key) < traceBytes && (first == nil || at.number == t.recordLine) {
			t.causes[key] = cause
		}
	}
	return slices.Contains(causes, cause)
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
		case bytes.Contains(at.text, []byte(e.Text)), (name == unityException || name == loggedException) && bytes.Contains(framesAt(at.after), []byte(e.Text)):
			return e
		}
	}
	return nil
}

func ownFrame(frames []string) string {
	for _, frame := range frames {
		if !isRuntimeFrame(frame) {
			return strings.TrimSpace(frame)
		}
	}
	return ""
}
