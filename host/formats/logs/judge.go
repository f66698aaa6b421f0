package logs

import (
	"bytes"
	"slices"
)

// line judges one line. s.tries are the patterns that it may match.
func (s *scanner) line(text, after []byte) {
	here := &s.here
	here.text, here.after, here.number, here.offset = text, after, s.number, s.offset
	h := parseHeader(text)
	if h.level != noLevel {
		s.closeRecord()
		s.record, s.recordLine, s.header, s.matched, s.own, s.kept = *here, s.number, h, false, false, false
		if id, _, ok := parseEcho(text); ok {
			s.sawEcho(id)
			return
		}
		if s.matched = h.level == errorLevel && hasPrefix(text, bridgeFailed); s.matched {
			return
		}
		s.result.unityRecords = s.result.unityRecords || string(h.source(text)) == "Unity Log"
		if h.level == infoLevel && text[h.end-1] == 'x' && string(h.source(text)) == "BepInEx" {
			s.note(message(text))
			s.options.Server = s.options.Server || hasPrefix(message(text), "BepInEx 5") && bytes.Contains(text, []byte(" - valheim_server"))
		}
	} else if s.header.level != noLevel && endsRecord(text) {
		s.closeRecord()
	}
	if s.options.BepInEx != nil && !s.result.gameLines {
		s.result.gameLines = isTimestamp(text)
	}
	owner := s.header
	if h.level == noLevel && (s.options.BepInEx != nil || owner.level == infoLevel) {
		owner = header{} // in Unity's log, the engine's line follows whichever plugin spoke last
	}
	if len(s.tries) > 0 && s.tryPatterns(here, owner) || h.level != noLevel || s.header.level >= warningLevel {
		return
	}
	if isException(text) {
		// Unity's own lines can follow a record copied from BepInEx, whose plugin is not to
		// blame for them.
		s.count(s.exception, here, header{}, nil)
	} else if hasPrefix(after, "UnityEngine.") && !hasPrefix(text, "UnityEngine.") && s.rules.unityError >= 0 && loggedAsError(after) && !s.inBepInExLog(text) {
		s.count(s.rules.unityError, here, header{}, nil)
	}
}

func (s *scanner) tryPatterns(here *place, owner header) (matched bool) {
	if len(s.tries) > 1 {
		slices.Sort(s.tries)
	}
	own, yielding := s.own && s.header.level >= warningLevel, false
	for _, i := range s.tries {
		if p := &s.rules.patterns[i]; p.yields {
			yielding = true
		} else if s.matches(i, here) {
			matched, own = true, own || p.own
			s.count(i, here, owner, s.record.text)
		}
	}
	if yielding && !own {
		for _, i := range s.tries {
			if s.rules.patterns[i].yields && i != s.rules.loggedException && s.matches(i, here) {
				matched = true
				s.count(i, here, owner, s.record.text)
			}
		}
		if s.header.level != errorLevel && slices.Contains(s.tries, s.rules.loggedException) && s.logsException(here, matched) {
			matched = true
			s.count(s.rules.loggedException, here, owner, s.record.text)
		}
	}
	if s.header.level == errorLevel && s.noted < maxMessages && yielding {
		s.noteForUnityLog(here.text)
	}
	s.matched, s.own = s.matched || matched, own
	return matched
}

// logsException reports whether a line outside an Error record names an
// exception that nothing else counts.
func (s *scanner) logsException(here *place, matched bool) bool {
	s.noteForUnityLog(here.text)
	text := bytes.TrimSpace(here.text)
	switch inWarning := s.header.level == warningLevel; {
	case matched, inWarning && s.matched, !inWarning && isException(here.text):
		return false
	case hasPrefix(text, "Rethrow as "), hasPrefix(text, "--->"), s.inBepInExLog(here.text):
		return false
	}
	return exceptionIn(string(message(here.text))) != ""
}

func (s *scanner) closeRecord() {
	if s.header.level >= warningLevel && !s.matched {
		s.count(s.exception+int(s.header.level-infoLevel), &s.record, s.header, s.record.text)
	}
	s.header = header{}
}

func (s *scanner) matches(i int, at *place) bool {
	p, memory := &s.rules.patterns[i], &s.memories[i]
	if p.frame == nil {
		return memory.line.match(p.line, at.text) && (p.when == nil || p.when(s, at))
	}
	if !s.framing[i].searched {
		s.framing[i] = framing{true, p.frame.mayMatchIn(s.buffer)}
	}
	if !s.framing[i].possible {
		return false
	}
	frames := framesAt(at.after)
	if !p.frame.mayMatchIn(frames) || !memory.line.match(p.line, at.text) {
		return false
	}
	for frame := range bytes.Lines(frames) {
		if frame, _ = cutLine(frame); memory.frame.match(p.frame, frame) {
			return true
		}
	}
	return false
}
