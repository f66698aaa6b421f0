package vm

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
)

// Bounds of what Pretty shows.
const (
	prettyDepth  = 8
	prettyValues = 400
	prettyText   = 2000
	prettyWidth  = 80
)

// ShownAs is the field of a metatable whose text Pretty shows in place of the value.
const ShownAs = "__shown_as"

// Pretty shows a value as Lua source, with sorted keys and control characters
// escaped, cut short where it is large, deep or cyclic. It runs no Lua.
func Pretty(value lua.LValue) string {
	return (&printer{left: prettyValues}).value(value)
}

type printer struct {
	open []*lua.LTable
	left int
}

func (p *printer) value(value lua.LValue) string {
	p.left--
	if d := describedBy(value); d != nil {
		return "<" + escape(show(d, value)) + ">"
	}
	if text, ok := metafield(value, ShownAs).(lua.LString); ok {
		return string(text)
	}
	switch v := value.(type) {
	case lua.LString:
		return `"` + escape(string(v)) + `"`
	case lua.LNumber:
		// Two numbers that differ must not look alike.
		text := formatNumber(float64(v))
		if n, _ := ToNumber(lua.LString(text)); n != float64(v) && text != "nan" {
			return strconv.FormatFloat(float64(v), 'g', -1, 64)
		}
		return text
	case *lua.LTable:
		return p.table(v)
	}
	if e := ErrorOf(value); e != nil {
		return fmt.Sprintf("<%s error: %s>", e.Kind, escape(Message(e)))
	}
	return value.String()
}

func (p *printer) table(table *lua.LTable) string {
	if slices.Contains(p.open, table) {
		return "<cycle>"
	}
	keys := Keys(table)
	if len(keys) == 0 {
		return "{}"
	}
	if len(p.open) == prettyDepth {
		return "{ ... }"
	}
	p.open = append(p.open, table)
	var parts []string
	for i, key := range keys {
		if p.left <= 0 {
			parts = append(parts, fmt.Sprintf("... %d more", len(keys)-i))
			break
		}
		label := ""
		if isName(key) {
			label = key.String() + " = "
		} else if key != lua.LNumber(i+1) {
			label = "[" + p.value(key) + "] = "
		}
		parts = append(parts, label+p.value(table.RawGet(key)))
	}
	p.open = p.open[:len(p.open)-1]
	if line := strings.Join(parts, ", "); len(line)+2*len(p.open) <= prettyWidth-4 && !strings.Contains(line, "\n") {
		return "{ " + line + " }"
	}
	return "{\n  " + strings.ReplaceAll(strings.Join(parts, ",\n"), "\n", "\n  ") + ",\n}"
}

// Keys lists a table's keys: numbers in order, then the rest by type and text.
func Keys(table *lua.LTable) []lua.LValue {
	var keys []lua.LValue
	table.ForEach(func(key, _ lua.LValue) { keys = append(keys, key) })
	slices.SortFunc(keys, func(a, b lua.LValue) int {
		x, aNumber := a.(lua.LNumber)
		y, bNumber := b.(lua.LNumber)
		switch {
		case aNumber && bNumber:
			return cmp.Compare(x, y)
		case aNumber:
			return -1
		case bNumber:
			return 1
		}
		return cmp.Or(cmp.Compare(a.Type(), b.Type()), cmp.Compare(a.String(), b.String()))
	})
	return keys
}

func isName(key lua.LValue) bool {
	text, _ := key.(lua.LString)
	for i, c := range []byte(text) {
		if c != '_' && (c|0x20)-'a' >= 26 && (i == 0 || c-'0' >= 10) {
			return false
		}
	}
	return text != "" && len(text) <= prettyWidth
}

var escapes = map[rune]string{'"': `\"`, '\\': `\\`, '\n': `\n`, '\r': `\r`, '\t': `\t`}

func escape(text string) string {
	var out strings.Builder
	for text != "" && out.Len() < prettyText {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case escapes[r] != "":
			out.WriteString(escapes[r])
		case r == utf8.RuneError || !unicode.IsPrint(r):
			for _, c := range []byte(text[:size]) {
				fmt.Fprintf(&out, `\%03d`, c)
			}
		default:
			out.WriteRune(r)
		}
		text = text[size:]
	}
	if text != "" {
		fmt.Fprintf(&out, "... %d more bytes", len(text))
	}
	return out.String()
}
