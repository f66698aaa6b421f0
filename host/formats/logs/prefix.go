package logs

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
)

// LinePrefix matches what Docker Compose, `docker logs -t`, supervisord and the
// system journal put before each line of a server's output. It may be empty.
const LinePrefix = `(?:[\w.-]+ +\| ?)?(?:\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+) ?)?` +
	`(?:[A-Z][a-z]{2} +\d+ \d\d:\d\d:\d\d (?:supervisord: \S+|\S+ [^\s:]+:) ?)?`

var linePrefix = regexp.MustCompile("^" + LinePrefix)

const prefixSampleBytes = 4 << 10

// hasPrefixes is true if most of the first lines of a log have a prefix.
func hasPrefixes(start []byte) bool {
	balance := 0
	for line := range bytes.Lines(start) {
		if len(linePrefix.Find(line)) > 0 {
			balance++
		} else if len(bytes.TrimSpace(line)) > 0 {
			balance--
		}
	}
	return balance > 0
}

// prefixRemover reads a log without the prefixes of its lines.
type prefixRemover struct {
	from   *bufio.Reader
	rest   []byte // of the line being read
	err    error
	inLine bool // the line is longer than the buffer

	// The last prefix, with zeros for its digits: the next is nearly always alike.
	last, next []byte
}

func (p *prefixRemover) Read(into []byte) (n int, err error) {
	for n < len(into) {
		if len(p.rest) == 0 {
			if p.err != nil {
				return n, p.err
			}
			if p.rest, p.err = p.from.ReadSlice('\n'); !p.inLine {
				p.rest = p.rest[p.prefixOf(p.rest):]
			}
			if p.inLine = p.err == bufio.ErrBufferFull; p.inLine { //nolint:errorlint // ReadSlice returns it bare
				p.err = nil
			}
		}
		copied := copy(into[n:], p.rest)
		p.rest, n = p.rest[copied:], n+copied
	}
	return n, nil
}

func (p *prefixRemover) prefixOf(line []byte) int {
	p.next = append(p.next[:0], line[:min(len(line), len(p.last))]...)
	if zeroDigits(p.next); bytes.HasSuffix(p.last, []byte(" ")) && bytes.Equal(p.next, p.last) && !startsWithDate(line[len(p.last):]) {
		return len(p.last)
	}
	p.last = append(p.last[:0], linePrefix.Find(line)...)
	zeroDigits(p.last)
	return len(p.last)
}

// startsWithDate is true where a second program's prefix may follow the first's.
func startsWithDate(text []byte) bool {
	return len(text) > len("Jan 05") && text[3] == ' ' && isDigit(text[5])
}

func withoutPrefixes(from *bufio.Reader) io.Reader {
	if start, _ := from.Peek(prefixSampleBytes); hasPrefixes(start) {
		return &prefixRemover{from: bufio.NewReaderSize(from, 64<<10)}
	}
	return from
}
