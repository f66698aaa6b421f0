package evidence

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Visible spells out, as Lua would, whatever a terminal or a browser might obey
// instead of show: control characters, changes of writing direction, and bytes
// that are not UTF-8. Tabs and line ends (LF and CRLF) stay.
func Visible(text string) string {
	var b strings.Builder
	copied := 0
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		spelled := ""
		switch {
		case r >= ' ' && r <= '~', r == '\n', r == '\t', strings.HasPrefix(text[i:], "\r\n"):
		case size == 1:
			spelled = fmt.Sprintf(`\x%02x`, text[i])
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			spelled = fmt.Sprintf(`\u{%x}`, r)
		}
		if spelled != "" {
			b.WriteString(text[copied:i])
			b.WriteString(spelled)
			copied = i + size
		}
		i += size
	}
	if copied == 0 {
		return text
	}
	return b.String() + text[copied:]
}
