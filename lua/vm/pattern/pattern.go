// Package pattern matches Lua 5.1's patterns, by backtracking that can be stopped.
package pattern

import (
	"errors"
	"strings"
)

// Position is the End of a capture written "()".
const Position = -1

const (
	unfinished  = -2
	noMatch     = -1
	maxCaptures = 32
	maxDepth    = 5000
)

// Capture is Text[Start:End], or the position Start.
type Capture struct{ Start, End int }

// Matcher finds one pattern in one text.
type Matcher struct {
	Text, Pattern string
	// Stop, if set, is asked now and then; its error ends the search.
	Stop func() error

	// The last match.
	Start, End int
	Captures   []Capture

	work, depth int
	err         error
}

// Find looks for the first match at or after the offset from.
func (m *Matcher) Find(from int) (bool, error) {
	rest, anchored := strings.CutPrefix(m.Pattern, "^")
	for m.Start = from; m.Start <= len(m.Text) && m.err == nil; m.Start++ {
		m.Captures = m.Captures[:0]
		if m.End = m.match(m.Start, rest); m.End != noMatch {
			for _, c := range m.Captures {
				if c.End == unfinished {
					m.fail("unfinished capture")
				}
			}
			return m.err == nil, m.err
		}
		if anchored {
			break
		}
	}
	return false, m.err
}

func (m *Matcher) fail(message string) int {
	if m.err == nil {
		m.err = errors.New(message)
	}
	return noMatch
}

// spend counts work, and reports whether the search may go on.
func (m *Matcher) spend(work int) bool {
	if m.work += work; m.work > 1<<16 && m.Stop != nil && m.err == nil {
		m.work, m.err = 0, m.Stop()
	}
	return m.err == nil
}

// match returns where a match of p at the offset at ends.
func (m *Matcher) match(at int, p string) int {
	if m.depth >= maxDepth {
		return m.fail("pattern too complex")
	}
	m.depth++
	for at != noMatch && p != "" {
		at, p = m.item(at, p)
	}
	m.depth--
	return at
}

// item matches the first item of p and returns what is left of p. An item that
// can backtrack matches all the rest itself.
func (m *Matcher) item(at int, p string) (int, string) {
	switch {
	case !m.spend(1):
		return noMatch, ""
	case p[0] == '(':
		return m.open(at, p[1:]), ""
	case p[0] == ')':
		return m.close(at, p[1:]), ""
	case p == "$" && at == len(m.Text):
		return at, ""
	case p == "$":
		return noMatch, ""
	case strings.HasPrefix(p, "%b"):
		if len(p) < 4 {
			return m.fail("unbalanced pattern"), ""
		}
		return m.balanced(at, p[2], p[3]), p[4:]
	case strings.HasPrefix(p, "%f"):
		return m.frontier(at, p[2:])
	case len(p) > 1 && p[0] == '%' && isDigit(p[1]):
		return m.repeatCapture(at, int(p[1])-'1'), p[2:]
	}
	class, rest := m.cutClass(p)
	if rest != "" && strings.IndexByte("?*+-", rest[0]) >= 0 {
		return m.repeat(at, class, rest[0], rest[1:]), ""
	}
	if m.has(at, class) {
		return at + 1, rest
	}
	return noMatch, ""
}

func (m *Matcher) has(at int, class string) bool {
	return at < len(m.Text) && m.spend(len(class)) && inClass(m.Text[at], class)
}

func (m *Matcher) repeat(at int, class string, quantifier byte, rest string) int {
	if quantifier == '-' {
		for ; ; at++ {
			if end := m.match(at, rest); end != noMatch || !m.has(at, class) {
				return end
			}
		}
	}
	longest := at
	for m.has(longest, class) && (quantifier != '?' || longest == at) {
		longest++
	}
	if quantifier == '+' {
		at++
	}
	for ; longest >= at && m.err == nil; longest-- {
		if end := m.match(longest, rest); end != noMatch {
			return end
		}
	}
	return noMatch
}

func (m *Matcher) open(at int, p string) int {
	if len(m.Captures) == maxCaptures {
		return m.fail("too many captures")
	}
	capture := Capture{at, unfinished}
	if strings.HasPrefix(p, ")") {
		capture.End, p = Position, p[1:]
	}
	m.Captures = append(m.Captures, capture)
	end := m.match(at, p)
	if end == noMatch {
		m.Captures = m.Captures[:len(m.Captures)-1]
	}
	return end
}

func (m *Matcher) close(at int, p string) int {
	for i := len(m.Captures) - 1; i >= 0; i-- {
		if m.Captures[i].End == unfinished {
			m.Captures[i].End = at
			end := m.match(at, p)
			if end == noMatch {
				m.Captures[i].End = unfinished
			}
			return end
		}
	}
	return m.fail("invalid pattern capture")
}

func (m *Matcher) repeatCapture(at, index int) int {
	if index < 0 || index >= len(m.Captures) || m.Captures[index].End == unfinished {
		return m.fail("invalid capture index")
	}
	c := m.Captures[index]
	if c.End == Position || !m.spend(c.End-c.Start) || !strings.HasPrefix(m.Text[at:], m.Text[c.Start:c.End]) {
		return noMatch
	}
	return at + c.End - c.Start
}

func (m *Matcher) balanced(at int, opening, closing byte) int {
	if at == len(m.Text) || m.Text[at] != opening {
		return noMatch
	}
	for depth, i := 1, at+1; i < len(m.Text) && m.spend(1); i++ {
		switch m.Text[i] {
		case closing:
			if depth--; depth == 0 {
				return i + 1
			}
		case opening:
			depth++
		}
	}
	return noMatch
}

func (m *Matcher) frontier(at int, p string) (int, string) {
	if !strings.HasPrefix(p, "[") {
		return m.fail("missing '[' after '%f' in pattern"), ""
	}
	set, rest := m.cutClass(p)
	var before, after byte
	if at > 0 {
		before = m.Text[at-1]
	}
	if at < len(m.Text) {
		after = m.Text[at]
	}
	if m.err != nil || inClass(before, set) || !inClass(after, set) {
		return noMatch, ""
	}
	return at, rest
}

// cutClass splits off what stands for one byte: itself, ".", "%x" or a set.
func (m *Matcher) cutClass(p string) (class, rest string) {
	switch {
	case p == "%":
		m.fail("malformed pattern (ends with '%')")
		return "", ""
	case p[0] == '%':
		return p[:2], p[2:]
	case p[0] != '[':
		return p[:1], p[1:]
	}
	first := 1
	if strings.HasPrefix(p, "[^") {
		first++
	}
	for i := first; i < len(p); i++ {
		if p[i] == '%' {
			i++
		} else if p[i] == ']' && i > first {
			return p[:i+1], p[i+1:]
		}
	}
	m.fail("malformed pattern (missing ']')")
	return "", ""
}

func inClass(c byte, class string) bool {
	switch class[0] {
	case '.':
		return true
	case '%':
		return inNamed(c, class[1])
	case '[':
		set, negated := strings.CutPrefix(class[1:len(class)-1], "^")
		return inSet(c, set) != negated
	}
	return c == class[0]
}

func inSet(c byte, set string) bool {
	for found := false; set != ""; {
		switch {
		case set[0] == '%' && len(set) > 1:
			found, set = inNamed(c, set[1]), set[2:]
		case len(set) > 2 && set[1] == '-':
			found, set = set[0] <= c && c <= set[2], set[3:]
		default:
			found, set = set[0] == c, set[1:]
		}
		if found {
			return true
		}
	}
	return false
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// inNamed tests "%" followed by name, in the C locale.
func inNamed(c, name byte) bool {
	var in bool
	switch name | 0x20 {
	case 'a':
		in = isLetter(c)
	case 'c':
		in = c < ' ' || c == 0x7f
	case 'd':
		in = isDigit(c)
	case 'l':
		in = c-'a' < 26
	case 'p':
		in = c > ' ' && c < 0x7f && !isLetter(c) && !isDigit(c)
	case 's':
		in = c == ' ' || c-'\t' < 5
	case 'u':
		in = c-'A' < 26
	case 'w':
		in = isLetter(c) || isDigit(c)
	case 'x':
		in = isDigit(c) || (c|0x20)-'a' < 6
	case 'z':
		in = c == 0
	default:
		return c == name
	}
	return in == (name >= 'a')
}
