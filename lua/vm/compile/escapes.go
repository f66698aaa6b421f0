package compile

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"vtlua/host/base/fault"
)

// checkEscapes refuses a backslash that escapes nothing, as Lua does since 5.2.
// In 5.1 it vanishes, which turns "C:\Users\me" into "C:Usersme". The library's
// tokens no longer show it, so this finds the strings itself.
func checkEscapes(name, source string) error {
	var quote byte // of the string that i is in
	for i, last := 0, strings.LastIndexByte(source, '\\'); i <= last; i++ {
		switch c := source[i]; {
		case quote != 0 && c == '\\' && i+1 < len(source):
			if i++; !strings.ContainsRune("abfnrtv\\\"'\n\r0123456789", rune(source[i])) {
				escaped, _ := utf8.DecodeRuneInString(source[i:])
				return fault.At(fmt.Sprintf("%s:%d", name, 1+strings.Count(source[:i], "\n")),
					fault.New(fault.Syntax, `\%c in a string: a single backslash starts an escape, and there is no such escape`, escaped).
						WithFix(`write a path as "C:/Games/Valheim"; or double each backslash, or put the text in [[ ]]`))
			}
		case quote != 0:
			if c == quote || c == '\n' && source[i-1] != '\r' { // the parser names an unfinished string
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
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
