package report

import (
	"bytes"
	"io"
	"strings"
	"unicode/utf8"
)

const (
	flushBytes = 32 << 10
	eraseLine  = "\r\x1b[K"
	// With wrapping off a long status is cut at the margin, and stays one line to erase.
	wrapOff, wrapOn = "\x1b[?7l", "\x1b[?7h"
)

// screen batches the writes to two outputs in their order, beneath which a
// status line may stand. Write errors are dropped: a closed pipe is no reason
// to abandon a game before its cleanup.
type screen struct {
	script, ours io.Writer
	shared       bool // both show in one place

	pending     bytes.Buffer
	pendingTo   io.Writer
	partial     string // the script's last bytes, while they are half a character or half a CRLF
	midLine     bool   // the script's last line has no end yet
	statusShown bool
}

func (s *screen) write(to io.Writer, text string) {
	if to != s.pendingTo || s.pending.Len() > flushBytes {
		s.flush()
	}
	s.pendingTo = to
	s.pending.WriteString(text)
}

func (s *screen) print(text string) {
	text = s.partial + text
	whole := len(strings.TrimSuffix(text, "\r"))
	for i := max(0, len(text)-utf8.UTFMax+1); i < whole; i++ {
		if !utf8.FullRuneInString(text[i:]) {
			whole = i
		}
	}
	s.partial = text[whole:]
	s.printWhole(text[:whole])
}

func (s *screen) printWhole(text string) {
	if text != "" {
		s.write(s.script, Sanitize(text))
		s.midLine = s.shared && !strings.HasSuffix(text, "\n")
	}
}

// line writes one line of ours, which is sanitised already.
func (s *screen) line(text string) {
	s.printWhole(s.partial)
	if s.midLine {
		s.write(s.ours, "\n")
	}
	s.partial, s.midLine = "", false
	s.write(s.ours, text+"\n")
}

func (s *screen) flush() {
	if s.pending.Len() > 0 {
		s.status("")
		_, _ = s.pending.WriteTo(s.pendingTo)
		s.pending.Reset()
	}
}

// status replaces the status line; "" takes it away.
func (s *screen) status(text string) {
	switch {
	case text != "" && !s.midLine:
		_, _ = io.WriteString(s.ours, eraseLine+wrapOff+text+wrapOn)
		s.statusShown = true
	case s.statusShown:
		_, _ = io.WriteString(s.ours, eraseLine)
		s.statusShown = false
	}
}
