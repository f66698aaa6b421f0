package logs

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// The kinds of line are told apart by hand: this runs on every line, where a
// regular expression would cost more than the rest of the scan.

// maxLineBytes is the length of the longest line. A longer one fails the scan,
// since its end could hold a failure; a Follower gives only its start.
const maxLineBytes = 1 << 20

const (
	maxFrames     = 20
	maxQuoteRunes = 500
	utf8BOM       = "\xef\xbb\xbf"
)

type level int

const (
	noLevel level = iota
	infoLevel
	warningLevel
	errorLevel
)

// header is the start of a BepInEx record: "[Level  :    source] message".
type header struct {
	level      level // noLevel: the line is no header
	colon, end int   // the source lies between these
}

func parseHeader(line []byte) header {
	if len(line) < len("[Info:]") || line[0] != '[' {
		return header{}
	}
	var h header
	var word string
	switch line[1] {
	case 'I':
		word, h.level = "Info", infoLevel
	case 'M':
		word, h.level = "Message", infoLevel
	case 'D':
		word, h.level = "Debug", infoLevel
	case 'W':
		word, h.level = "Warning", warningLevel
	case 'E':
		word, h.level = "Error", errorLevel
	case 'F':
		word, h.level = "Fatal", errorLevel
	}
	if word == "" || !hasPrefix(line[1:], word) {
		return header{}
	}
	for h.colon = 1 + len(word); h.colon < len(line) && line[h.colon] == ' '; {
		h.colon++
	}
	h.end = bytes.IndexByte(line, ']')
	if h.end < 0 || line[h.colon] != ':' {
		return header{}
	}
	return h
}

func (h header) source(line []byte) []byte { return bytes.TrimSpace(line[h.colon+1 : h.end]) }

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

const timestampShape = "00/00/0000 00:00:00:"

func isTimestamp(line []byte) bool {
	if len(line) < len(timestampShape) {
		return false
	}
	for i := range len(timestampShape) {
		if want := timestampShape[i]; line[i] != want && (want != '0' || !isDigit(line[i])) {
			return false
		}
	}
	return true
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isWord(c byte) bool { return (c|0x20)-'a' < 26 || isDigit(c) || c == '_' }

// isException reports whether line starts with a type's name that ends in
// "Exception", followed by a colon or nothing.
func isException(line []byte) bool {
	if colon := bytes.IndexByte(line, ':'); colon >= 0 {
		line = line[:colon]
	}
	if !bytes.HasSuffix(line, []byte("Exception")) {
		return false
	}
	start := 0
	for i, c := range line {
		if c == '.' && i > start && !isDigit(line[start]) {
			start = i + 1
		} else if !isWord(c) {
			return false
		}
	}
	return true
}

func endsRecord(line []byte) bool { return isTimestamp(line) || len(bytes.TrimSpace(line)) == 0 }

// cutLine takes the first line off text, without its line end.
func cutLine(text []byte) (line, rest []byte) {
	line = text
	if i := bytes.IndexByte(text, '\n'); i >= 0 {
		line, rest = text[:i], text[i+1:]
	}
	for len(line) > 0 && line[len(line)-1] == '\r' {
		line = line[:len(line)-1]
	}
	return line, rest
}

// framesAt is the start of text that holds the frames of the line before it.
func framesAt(text []byte) []byte {
	rest := text
	for range maxFrames {
		line, next := cutLine(rest)
		if parseHeader(line).level != noLevel || endsRecord(line) || isException(line) {
			break
		}
		rest = next
	}
	return text[:len(text)-len(rest)]
}

func isRuntimeFrame(frame string) bool {
	const spaces = " \t\f\r"
	frame = strings.TrimLeft(frame, spaces)
	if after, ok := strings.CutPrefix(frame, "at"); ok && strings.IndexAny(after, spaces) == 0 {
		frame = strings.TrimLeft(after, spaces)
	}
	return strings.HasPrefix(frame, "(wrapper ") || strings.HasPrefix(frame, "System.") || strings.HasPrefix(frame, "Mono.")
}

// message is a line without its header and timestamp: what both logs have in
// common, and what stays the same from run to run.
func message(line []byte) []byte {
	if h := parseHeader(line); h.level != noLevel {
		line = bytes.TrimSpace(line[h.end+1:])
	}
	if isTimestamp(line) {
		line = line[len(timestampShape):]
	}
	return bytes.TrimSpace(line)
}

// firstRunes keeps the bytes as they are, valid or not.
func firstRunes(text []byte, n int) []byte {
	end := 0
	for ; n > 0 && end < len(text); n-- {
		_, size := utf8.DecodeRune(text[end:])
		end += size
	}
	return text[:end]
}

// quote is a line as reports show it.
func quote(line []byte) string {
	start := firstRunes(line, maxQuoteRunes)
	text := string(bytes.Runes(start))
	if len(start) < len(line) {
		text += " [truncated]"
	}
	return text
}

// echoForms are the lines in which ValheimCLI repeats a command, which may hold
// any text: the prefix, the id, the infix, anything up to ":", and the command.
var echoForms = []struct{ prefix, infix string }{
	{"[Info   :valheimCLI] Queued CLI command #", " (timeout "},
	{"[Info   :valheimCLI] Executing CLI command #", ":"},
	{"[Warning:valheimCLI] CLI command #", " timed out after "},
}

// Echo reads a line in which ValheimCLI repeats a command. It logs one when the
// command arrives, one when it starts, and one if it times out.
func Echo(line string) (id int, command string, ok bool) {
	id, rest, ok := parseEcho([]byte(line))
	return id, string(rest), ok
}

func parseEcho(line []byte) (id int, command []byte, ok bool) {
	if len(line) < len("[Warning:valheimCLI]") || string(line[9:19]) != "valheimCLI" {
		return 0, nil, false
	}
	for _, form := range echoForms {
		if !hasPrefix(line, form.prefix) {
			continue
		}
		rest, digits := line[len(form.prefix):], 0
		for ; digits < min(9, len(rest)) && isDigit(rest[digits]); digits++ {
			id = 10*id + int(rest[digits]-'0')
		}
		if _, command, ok = bytes.Cut(rest, []byte(":")); ok && digits > 0 && hasPrefix(rest[digits:], form.infix) {
			return id, bytes.TrimPrefix(command, []byte(" ")), true
		}
	}
	return 0, nil, false
}
