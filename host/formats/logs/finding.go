package logs

import (
	"cmp"
	"slices"
	"strings"
)

// Finding is one line that a pattern matched.
type Finding struct {
	Pattern  string   `json:"pattern"`
	Severity Severity `json:"severity"`
	Role     string   `json:"role,omitempty"`
	Line     int      `json:"line"` // from 1
	Offset   int64    `json:"offset"`
	Text     string   `json:"text"`
	Details  []string `json:"details,omitempty"` // further lines of the message
	Frames   []string `json:"frames,omitempty"`  // the first 20
	Source   string   `json:"source,omitempty"`  // who logged it; of an exception that Unity logged, the frame to blame
	Echo     int      `json:"echo,omitempty"`    // the id of the last command before it
	Test     string   `json:"test,omitempty"`
	Step     int      `json:"-"` // of Test

	Mod       string  `json:"mod,omitempty"`       // the mod to blame, by its plugin's name where that is known
	GUID      string  `json:"guid,omitempty"`      // of Mod, where Options.Mods has it
	Frame     string  `json:"frame,omitempty"`     // the first in Mod
	Cause     string  `json:"cause,omitempty"`     // in plain words
	Exception string  `json:"exception,omitempty"` // the innermost type, without its namespace
	Missing   *Member `json:"missing,omitempty"`   // what the line says does not exist
	PartOf    int     `json:"partOf,omitempty"`    // the line of the finding that stands for its incident, unless that is this one

	known       Known  // the entry of `causes` that would excuse it
	wholeLine   string // or the expected text, where that says as much
	logger      string
	first, last int // the lines of its record and trace
}

// Known is one of a rule's causes. It excuses a finding that equals it in every
// field, the empty ones too.
type Known struct {
	Text  string `json:"text"` // the line's first 500 characters after its header and time
	Mod   string `json:"mod,omitempty"`
	Frame string `json:"frame,omitempty"` // the method of the mod's frame, or else of the first outside the runtime
}

func knownText(line []byte) string { return string(firstRunes(message(line), maxQuoteRunes)) }

// examine reads all that a line and its trace say. h and first are of its record.
func (t *tally) examine(at *place, h header, first []byte) Finding {
	line := string(at.text[:min(len(at.text), traceBytes)])
	f := Finding{
		Role: t.options.Role, Line: at.number, Offset: at.offset, Text: quote(at.text), Echo: t.lineEcho, Test: t.test.Name, Step: t.test.Step,
		Exception: exceptionIn(string(message([]byte(line)))), Missing: missingIn(line), first: at.number,
	}
	var head string
	if h.level != noLevel {
		f.logger, head = quote(h.source(first)), knownText(first)
	}
	if h.level >= warningLevel {
		f.first = t.recordLine
	}
	trace := readTrace(at.after, h.level >= warningLevel && t.options.BepInEx == nil, f.Exception != "")
	f.Details, f.last = trace.details, at.number+trace.lines
	for _, detail := range trace.details {
		f.Exception, f.Missing = cmp.Or(f.Exception, exceptionIn(detail)), cmp.Or(f.Missing, missingIn(detail))
	}
	for _, frame := range trace.frames[:min(len(trace.frames), maxFrames)] {
		f.Frames = append(f.Frames, frame.text)
	}
	mod, own := t.blame(line, head, f.logger, trace.frames)
	f.Mod, f.GUID, f.Source, f.known = mod, t.guid(mod), f.logger, Known{Text: knownText(at.text), Mod: mod}
	if own != nil {
		f.Frame = own.bare()
	}
	if top := cmp.Or(own, trace.firstOwn()); top != nil {
		f.known.Frame = top.method
		if (f.logger == "" || f.logger == "Unity Log") && (own != nil || mod == "") {
			f.Source = top.bare()
		}
	}
	return f
}

// finding is the line as pattern i reports it.
func (t *tally) finding(i int, at *place, h header, first []byte) Finding {
	f, p := t.examine(at, h, first), &t.rules.patterns[i]
	f.Pattern, f.Severity, f.Cause = p.name, p.severity, p.cause
	if f.Cause == "" && f.Exception != "" {
		f.Cause = "the code threw " + f.Exception
	}
	if f.Cause != "" && f.Missing != nil {
		f.Cause += " (" + f.Missing.String() + ")"
	}
	// A mod's own plain error is told from every other by its line.
	if p.name == unknownError && f.Mod == f.logger && f.Frames == nil && len(at.text) <= maxQuoteRunes && !isTimestamp(at.text[min(len(at.text), h.end+2):]) {
		f.wholeLine = string(at.text)
	}
	return f
}

// continues reports whether f tells more of the incident that the earlier
// finding belongs to.
func (f *Finding) continues(earlier *Finding) bool {
	if f.first <= earlier.last {
		return true
	}
	// HarmonyX logs what went wrong, and the exception that follows is the next record.
	return earlier.logger == "HarmonyX" && f.first <= earlier.last+2 && f.Exception != "" && (earlier.Mod == "" || earlier.Mod == f.Mod ||
		slices.ContainsFunc(f.Frames, func(frame string) bool { return strings.Contains(frame, "HarmonyLib.") }))
}

// joinIncidents picks the most informative line of each incident to be shown for it, and
// copies what any of its lines says, such as the mod to blame, to all of them.
func joinIncidents(findings []Finding) {
	var incidents [][]*Finding
	for i := range findings {
		f, n := &findings[i], len(incidents)-1
		switch {
		case f.Severity != Failure:
		case n >= 0 && f.continues(incidents[n][len(incidents[n])-1]):
			incidents[n] = append(incidents[n], f)
		default:
			incidents = append(incidents, []*Finding{f})
		}
	}
	for _, incident := range incidents {
		lead := slices.MaxFunc(incident, func(a, b *Finding) int { return cmp.Compare(a.weight(), b.weight()) })
		for _, f := range incident {
			if lead.Missing == nil && f.Missing != nil {
				lead.Missing, lead.Cause = f.Missing, strings.TrimSpace(lead.Cause+" ("+f.Missing.String()+")")
			}
			if lead.Mod == "" {
				lead.Mod, lead.GUID = f.Mod, f.GUID
			}
		}
		for _, f := range incident {
			if f != lead {
				f.PartOf, f.Mod, f.GUID = lead.Line, lead.Mod, lead.GUID
			}
		}
	}
}

// weight is how much a finding tells.
func (f *Finding) weight() (weight int) {
	for _, has := range []bool{f.Frame != "", f.Exception != "", f.Missing != nil} {
		if weight *= 2; has {
			weight++
		}
	}
	return weight
}

// Incident is one thing that went wrong, with every failing line that tells of
// it: the lines around it, its repeats, and its copies in the game's other logs.
type Incident struct {
	*Finding            // the one to show
	All      []*Finding // that one included
}

// Incidents groups the failures of one game's logs, in order. What repeats in
// another test is another incident.
func Incidents(results ...*Result) []*Incident {
	type key struct {
		Known
		test Test
	}
	var all []*Incident
	same := map[key]*Incident{}
	inOtherLog := map[key]*Incident{} // without the mod, which a log without headers may not know
	for _, result := range results {
		byLine := map[int]*Incident{}
		for i := range result.Findings {
			f := &result.Findings[i]
			if f.Severity != Failure || f.PartOf != 0 {
				continue
			}
			k := key{f.known, Test{f.Test, f.Step}}
			incident := cmp.Or(same[k], inOtherLog[k])
			if incident == nil {
				incident = &Incident{Finding: f}
				all, same[k] = append(all, incident), incident
			}
			byLine[f.Line] = incident
		}
		for i := range result.Findings {
			if f := &result.Findings[i]; f.Severity == Failure {
				incident := byLine[cmp.Or(f.PartOf, f.Line)]
				incident.All = append(incident.All, f)
			}
		}
		for _, incident := range all {
			for _, f := range incident.All {
				inOtherLog[key{f.known, Test{f.Test, f.Step}}] = incident
				inOtherLog[key{Known{Text: f.known.Text, Frame: f.known.Frame}, Test{f.Test, f.Step}}] = incident
			}
		}
	}
	return all
}
