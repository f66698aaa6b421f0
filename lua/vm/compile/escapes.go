package compile

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"vtlua/host/base/fault"
)

// checkEscapes refuses a backslash that escapes nothing, as Lua does since 5.2.
// In 5.1 it vanishes, which turns "C:\Users\me" into "C:Usersme". The library's
// tokens no longer show it, so this finds the strings itself.
func checkEscapes(name, source string) error {
	var quote byte // of the string that i is in
	var start int  // of that string's text
	for i, last := 0, strings.LastIndexByte(source, '\\'); i <= last; i++ {
		switch c := source[i]; {
		case quote != 0 && c == '\\' && i+1 < len(source):
			if i++; !isEscape(source[start:i-1], source[i:]) {
				escaped, _ := utf8.DecodeRuneInString(source[i:])
				fix := `write a path as "C:/Games/Valheim"; or double each backslash, or put the text in [[ ]]`
				if escaped == 'u' {
					fix += `. A character's code is written \u{e9}`
				}
				return fault.At(fmt.Sprintf("%s:%d", name, 1+strings.Count(source[:i], "\n")),
					fault.New(fault.Syntax, `\%c in a string: a single backslash starts an escape, and there is no such escape`, escaped).WithFix("%s", fix))
			}
			if source[i] == 'z' {
				i = len(source) - len(strings.TrimLeft(source[i+1:], spaces)) - 1
			}
		case quote != 0:
			if c == quote || c == '\n' && source[i-1] != '\r' { // the parser names an unfinished string
				quote = 0
			}
		case c == '"' || c == '\'':
			quote, start = c, i+1
		case c == '[':
			i += max(longBracket(source[i:])-1, 0)
		case strings.HasPrefix(source[i:], "--"):
			if n := longBracket(source[i+2:]); n > 0 {
				i += 1 + n
			} else if n = strings.IndexAny(source[i:], "\r\n"); n > 0 {
				i += n
			} else {
				return nil
			}
		}
	}
	return nil
}

const spaces = " \t\n\v\f\r"

var (
	codeEscape = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(x[[:xdigit:]]{2}|u\{0*(10|[[:xdigit:]])?[[:xdigit:]]{1,4}\})`)
	})
	buildFolder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^x(64|86)(["'/]|\\[^x])`) })
)

// isEscape judges the text after a backslash; before is the string so far. It
// refuses "C:\zips" and "bin\x64", which are paths by any good guess.
func isEscape(before, after string) bool {
	switch c := after[0]; {
	case c == 'z':
		return len(after) > 1 && strings.IndexByte(spaces, after[1]) >= 0
	case c == 'x' || c == 'u':
		inPath := buildFolder().MatchString(after) && before != "" && !strings.Contains(before[max(len(before)-4, 0):], `\x`)
		return !inPath && codeEscape().MatchString(after)
	case len(after) >= 3 && strings.Trim(after[:3], "0123456789") == "":
		return after[:3] <= "255"
	}
	return strings.IndexByte("abfnrtv\\\"'\n\r0123456789", after[0]) >= 0
}

// longBracket is the length of the [==[ ... ]==] that text starts with, or 0.
func longBracket(text string) int {
	rest, ok := strings.CutPrefix(text, "[")
	body := strings.TrimLeft(rest, "=")
	if !ok || !strings.HasPrefix(body, "[") {
		return 0
	}
	_, after, _ := strings.Cut(body, "]"+rest[:len(rest)-len(body)]+"]")
	return len(text) - len(after)
}
