package logs

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"golang.org/x/text/encoding/unicode"

	"vtlua/host/base/fault"
)

// Options say what a log is and what the run knows about it. The zero value
// scans a whole file that may be absent.
type Options struct {
	Role     string // names the log in reports, such as "client BepInEx log"
	Required bool   // an absent file fails

	// From and To, both from a Follower, limit the scan to a part of a live log.
	From Position
	To   *Position

	Expected []Expectation
	TestAt   func(echo int) string // the test that sent this command, or ""

	// Unity's log has echoes only if BepInEx mirrors its lines there. Until it
	// shows one, Marks stand in: from each Offset on, lines count as written after
	// that Echo. They are in order. Without marks, the nth finding of a text takes
	// the echo of the nth finding of that text in Twin, the BepInEx log's result.
	Marks []Position
	Twin  *Result
}

// Result is one entry of `Logs` in result.json.
type Result struct {
	Role    string
	Path    string
	Present bool
	Problem *string // why the log could not be judged
	Counts  []Count
	Failed  bool

	// Findings are the lines that nothing expected, in order: of each pattern
	// at most 20 in one test and 500 in all.
	Findings []Finding `json:"-"`

	echoes map[string][]int // by message, for Options.Twin
}

// Count is what one pattern found. Expected lines are counted apart.
type Count struct {
	Pattern       string
	Severity      Severity
	Reason        *string
	Count         int
	FirstLine     *int
	First         *string
	Expected      int
	FirstExpected *string
	FirstFrame    *string
}

// Finding is one line that a pattern matched.
type Finding struct {
	Pattern  string   `json:"pattern"`
	Severity Severity `json:"severity"`
	Role     string   `json:"role,omitempty"`
	Line     int      `json:"line"` // from 1
	Offset   int64    `json:"offset"`
	Text     string   `json:"text"`
	Frames   []string `json:"frames,omitempty"`
	Source   string   `json:"source,omitempty"` // the plugin that logged it; of an exception that Unity logged, its first frame outside the runtime
	Echo     int      `json:"echo,omitempty"`   // the id of the last command before it
	Test     string   `json:"test,omitempty"`

	excuse string // the expected text that would cover it
}

// Scan judges one log. What keeps it from reading all of it, ctx's end
// included, is the result's Problem and fails it.
func (r *Rules) Scan(ctx context.Context, path string, o Options) *Result {
	result := &Result{Role: o.Role, Path: path, Present: true, Counts: []Count{}}
	file, err := openShared(path)
	if errors.Is(err, fs.ErrNotExist) {
		result.Present, err = false, nil
		if o.Required {
			err = errors.New("the log was never written")
		}
	} else if err == nil {
		defer file.Close()
		size := int64(1 << 62)
		if o.To != nil {
			size = max(0, o.To.Offset-o.From.Offset)
		}
		err = newScanner(r, o, result).read(ctx, io.NewSectionReader(file, o.From.Offset, size), blockBytes)
	}
	if err != nil {
		result.Problem = new(err.Error())
	}
	result.Failed = err != nil || slices.ContainsFunc(result.Counts, func(c Count) bool { return c.Severity == Failure && c.Count > 0 })
	return result
}

const (
	blockBytes = 128 << 10 // stays in the processor's cache between the passes over it

	// A line is judged only once its frames are in the buffer too.
	maxBufferBytes = (maxFrames + 2) * (MaxLineBytes + 1)
)

// place is a line in the buffer.
type place struct {
	text, after []byte // the line, and what follows it
	number      int
	offset      int64
}

type scanner struct {
	*tally
	number int
	offset int64

	record  place // the open record's first line
	header  header
	matched bool // a pattern matched in the open record
	kept    bool // record no longer points into the buffer

	hits     []hit
	tries    []int
	memories []struct{ line, frame memory } // by pattern

	buffer  []byte
	framing []framing // by pattern
}

// framing is whether the buffer holds any text that a pattern's frame needs. A
// log that repeats one exception rarely does, which spares reading its frames.
type framing struct{ searched, possible bool }

func newScanner(r *Rules, o Options, result *Result) *scanner {
	return &scanner{
		tally: newTally(r, o, result), number: o.From.Line, offset: o.From.Offset,
		memories: make([]struct{ line, frame memory }, len(r.patterns)), framing: make([]framing, len(r.patterns)),
	}
}

func (s *scanner) read(ctx context.Context, from io.Reader, size int) error {
	defer s.closeRecord()
	from = s.skipBOM(from)
	buffer := make([]byte, 0, size)
	for ctx.Err() == nil {
		n, err := io.ReadFull(from, buffer[len(buffer):cap(buffer)])
		buffer = buffer[:len(buffer)+n]
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return s.lines(buffer, len(buffer))
		} else if err != nil {
			return err
		}
		ready := len(buffer)
		for i := 0; i <= maxFrames && ready >= 0; i++ {
			ready = bytes.LastIndexByte(buffer[:ready], '\n')
		}
		ready++
		if ready == 0 && cap(buffer) == maxBufferBytes {
			return s.lines(buffer, len(buffer)) // one of these few lines is too long
		}
		if err := s.lines(buffer, ready); err != nil {
			return err
		}
		if !s.kept {
			s.record.text, s.record.after, s.kept = bytes.Clone(s.record.text), clipFrames(s.record.after), true
		}
		rest := buffer[ready:]
		if len(rest) > cap(buffer)/2 && cap(buffer) < maxBufferBytes {
			buffer = make([]byte, 0, min(16*cap(buffer), maxBufferBytes))
		}
		buffer = append(buffer[:0], rest...)
	}
	return fault.Ended(ctx)
}

// skipBOM also reads UTF-16, as PowerShell writes a redirected log. Offsets
// then count its text in UTF-8.
func (s *scanner) skipBOM(from io.Reader) io.Reader {
	buffered := bufio.NewReaderSize(from, 16)
	start, _ := buffered.Peek(len(utf8BOM))
	switch {
	case s.offset > 0:
	case hasPrefix(start, utf8BOM):
		n, _ := buffered.Discard(len(utf8BOM))
		s.offset += int64(n)
	case hasPrefix(start, "\xff\xfe"), hasPrefix(start, "\xfe\xff"):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Reader(buffered)
	}
	return buffered
}

// clipFrames copies as much of the frames at the start of text as a finding shows.
func clipFrames(text []byte) (clipped []byte) {
	for line := range bytes.Lines(framesAt(text)) {
		line, _ = cutLine(line)
		clipped = append(append(clipped, firstRunes(line, maxQuoteRunes+1)...), '\n')
	}
	return clipped
}

// lines judges the lines of buffer[:end]; the rest serves as their frames.
func (s *scanner) lines(buffer []byte, end int) error {
	s.buffer = buffer
	clear(s.framing)
	for start := 0; start < end; {
		stop := min(start+blockBytes, end)
		_, rest := cutLine(buffer[stop-1 : end])
		stop = end - len(rest)
		s.hits = s.rules.sieve.search(buffer[start:stop], s.hits[:0])
		hits := s.hits
		for at := start; at < stop; {
			text, after := cutLine(buffer[at:])
			size := len(buffer) - len(after) - at
			s.number++
			if size > MaxLineBytes {
				return fmt.Errorf("line %d is longer than %d MiB, so the log cannot be judged", s.number, MaxLineBytes>>20)
			}
			at += size
			s.tries = append(s.tries[:0], s.rules.sieve.always...)
			for ; len(hits) > 0 && start+hits[0].at < at; hits = hits[1:] {
				if !slices.Contains(s.tries, hits[0].pattern) {
					s.tries = append(s.tries, hits[0].pattern)
				}
			}
			s.line(text, after)
			s.offset += int64(size)
		}
		start = stop
	}
	return nil
}

func (s *scanner) line(text, after []byte) {
	here := place{text, after, s.number, s.offset}
	h := parseHeader(text)
	if h.level != noLevel {
		s.closeRecord()
		s.record, s.header, s.matched, s.kept = here, h, false, false
		if id, _, ok := parseEcho(text); ok {
			s.sawEcho(id)
			return
		}
	} else if s.header.level != noLevel && endsRecord(text) {
		s.closeRecord()
	}
	matched := false
	if len(s.tries) > 1 {
		slices.Sort(s.tries)
	}
	owner := s.header
	if h.level == noLevel && s.options.Twin != nil {
		owner = header{} // in Unity's log, the engine's line follows whichever plugin spoke last
	}
	for _, i := range s.tries {
		if s.matches(i, &here) {
			matched, s.matched = true, true
			s.count(i, &here, owner, s.record.text)
		}
	}
	if !matched && h.level == noLevel && s.header.level < warningLevel && isException(text) {
		// Unity's lines run on from a mirrored record, whose plugin is not to blame.
		s.count(s.exception, &here, header{}, nil)
	}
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
		return memory.line.match(p.line, at.text)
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
