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

// Test is one that was running. Step tells it from others of its name.
type Test struct {
	Name string
	Step int
}

// Options say what a log is and what the run knows about it. The zero value
// scans a whole file that may be absent.
type Options struct {
	Role     string // names the log in reports, such as "client BepInEx log"
	Required bool   // an absent file fails

	// From and To, both from a Follower, limit the scan to a part of a live log.
	From Position
	To   *Position

	Mods      *Mods // nil: namespaces and the names in the log tell the mods apart
	Server    bool  // a dedicated one; a log that begins with BepInEx's first line says so itself
	Crossplay bool

	Expected []Expectation
	TestAt   func(echo int) Test // the test that sent this command; zero for none

	// These two say which test wrote a line of Unity's log. That log repeats the commands
	// only if BepInEx copies its lines there, which on a dedicated server it does not.
	// Without them, the nth finding of a text is dated like the nth finding of that text in
	// BepInEx, the result of the same game's BepInEx log. Other findings are dated by Marks,
	// which are in order: a line after a mark's Line counts as written after its Echo.
	Marks   []Position
	BepInEx *Result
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

	// Unleveled is set for a Unity log whose lines the BepInEx log lacks. Only
	// there do they get a level, so a Debug.LogError may have gone unseen.
	Unleveled bool `json:"-"`

	gameLines, unityRecords bool // it has a line with the game's time; a record from Unity

	// By message, for Options.BepInEx.
	echoes map[string][]int
	named  map[string]bool // lines that name an exception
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
	joinIncidents(result.Findings)
	result.Unleveled = o.BepInEx != nil && o.BepInEx.Present && o.From.Offset == 0 && result.gameLines && !o.BepInEx.unityRecords
	if err != nil {
		result.Problem = new(err.Error())
	}
	result.Failed = err != nil || slices.ContainsFunc(result.Counts, func(c Count) bool { return c.Severity == Failure && c.Count > 0 })
	return result
}

const (
	blockBytes = 256 << 10 // stays in the processor's cache between the passes over it

	// A line is judged only once its frames are in the buffer too.
	maxBufferBytes = (maxFrames+2)*(maxLineBytes+1) + traceBytes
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
	here   place // the line being judged; a field, so that no line is allocated

	record  place // the open record's first line
	header  header
	matched bool   // a pattern matched in the open record
	own     bool   // and it was the author's
	kept    bool   // record no longer points into the buffer
	copied  []byte // what record then points into

	hits     []hit
	tries    []int
	memories []struct{ line, frame memory } // by pattern

	buffer  []byte
	framing []framing // by pattern
}

// framing is whether the buffer holds any text that a pattern looks for in stack frames.
// A log that repeats one exception rarely does, and its frames then need not be read.
type framing struct{ searched, possible bool }

func newScanner(r *Rules, o Options, result *Result) *scanner {
	return &scanner{
		tally: newTally(r, o, result), number: o.From.Line, offset: o.From.Offset,
		memories: make([]struct{ line, frame memory }, len(r.patterns)), framing: make([]framing, len(r.patterns)),
	}
}

func (s *scanner) read(ctx context.Context, from io.Reader, size int) error {
	defer s.closeRecord()
	from = withoutPrefixes(bufio.NewReaderSize(s.skipBOM(from), prefixSampleBytes))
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
		ready = min(ready, bytes.LastIndexByte(buffer[:max(0, len(buffer)-traceBytes)], '\n')) + 1
		if ready == 0 && cap(buffer) == maxBufferBytes {
			return s.lines(buffer, len(buffer)) // one of these few lines is too long
		}
		if err := s.lines(buffer, ready); err != nil {
			return err
		}
		s.keepRecord()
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

// keepRecord copies what closeRecord may need of the open record out of the buffer.
func (s *scanner) keepRecord() {
	if r := &s.record; !s.kept && s.header.level != noLevel {
		if s.header.level == infoLevel {
			r.after = nil // such a record is never counted as a whole
		}
		size := len(r.text)
		s.copied = append(append(s.copied[:0], r.text...), r.after[:min(len(r.after), traceBytes+1)]...)
		r.text, r.after, s.kept = s.copied[:size], s.copied[size:], true
	}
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
			if size > maxLineBytes {
				return fmt.Errorf("line %d is longer than %d MiB, so the log cannot be judged", s.number, maxLineBytes>>20)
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
