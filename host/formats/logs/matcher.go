package logs

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// expression is a regular expression, with cheaper tests that often make running it
// needless.
type expression struct {
	*regexp.Regexp
	texts     []string // every match holds one of these; nil when none is known
	anyDigits bool     // it cannot tell one digit from another
}

// newExpression is nil for "". The source has been seen to compile.
func newExpression(source string) *expression {
	if source == "" {
		return nil
	}
	parsed, _ := syntax.Parse(source, syntax.Perl)
	return &expression{regexp.MustCompile(source), required(parsed), !tellsDigitsApart(parsed)}
}

// required lists texts of which every match holds one, or nil when it knows none.
func required(re *syntax.Regexp) (texts []string) {
	switch re.Op {
	case syntax.OpLiteral:
		// U+FFFD matches any invalid byte too.
		if text := string(re.Rune); re.Flags&syntax.FoldCase == 0 && !strings.ContainsRune(text, utf8.RuneError) {
			return []string{text}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return required(re.Sub[0])
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			if other := required(sub); shortest(other) > shortest(texts) {
				texts = other
			}
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			other := required(sub)
			if other == nil {
				return nil
			}
			texts = append(texts, other...)
		}
	}
	return texts
}

func shortest(texts []string) int {
	if texts == nil {
		return 0
	}
	return len(slices.MinFunc(texts, func(a, b string) int { return cmp.Compare(len(a), len(b)) }))
}

func tellsDigitsApart(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral:
		return strings.ContainsAny(string(re.Rune), "0123456789")
	case syntax.OpCharClass:
		for r := range slices.Chunk(re.Rune, 2) {
			if low, high := r[0], r[1]; '0' < low && low <= '9' || '0' <= high && high < '9' {
				return true
			}
		}
	}
	return slices.ContainsFunc(re.Sub, tellsDigitsApart)
}

func (e *expression) mayMatchIn(text []byte) bool {
	return e.texts == nil || slices.ContainsFunc(e.texts, func(t string) bool { return bytes.Contains(text, []byte(t)) })
}

const maxRemembered, maxRememberedBytes = 1000, 500

// memory holds an expression's answers during one scan. A log grows large by
// repeating a few lines, with other numbers in them.
type memory struct {
	answers map[string]bool
	key     []byte
}

func (m *memory) match(e *expression, line []byte) bool {
	if len(line) > maxRememberedBytes {
		return e.Match(line)
	}
	key := append(m.key[:0], line...)
	m.key = key
	if e.anyDigits {
		zeroDigits(key)
	}
	answer, known := m.answers[string(key)]
	if !known {
		if answer = e.Match(line); m.answers == nil || len(m.answers) == maxRemembered {
			m.answers = map[string]bool{}
		}
		m.answers[string(key)] = answer
	}
	return answer
}

// zeroDigits turns digits into "0", eight bytes at a time. It works on a whole
// word by letting sums carry into the top bit of each byte.
func zeroDigits(text []byte) {
	const each = 0x0101010101010101
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		value := word ^ '0'*each // under 10 in the bytes that are digits
		digits := ^(value&(0x7f*each) + (0x80-10)*each | value) & (0x80 * each)
		binary.LittleEndian.PutUint64(text, word&^(digits>>7*0x0f))
	}
	for i, c := range text {
		if isDigit(c) {
			text[i] = '0'
		}
	}
}
