package vm

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// directive is one %-item of a format; precision is -1 when absent.
type directive struct {
	flags            string
	width, precision int
	verb             byte
}

func stringFormat(L *lua.LState) int {
	out, rest := buffer{L: L}, checkString(L, 1)
	for arg := 2; ; {
		before, after, found := strings.Cut(rest, "%")
		out.add(before)
		switch {
		case !found:
			return push(L, out.value())
		case strings.HasPrefix(after, "%"):
			out.add("%")
			rest = after[1:]
		default:
			var d directive
			d, rest = cutDirective(L, after)
			out.add(d.format(L, arg))
			arg++
		}
	}
}

func cutDirective(L *lua.LState, text string) (directive, string) {
	cut := func(set string) string {
		rest := strings.TrimLeft(text, set)
		head := text[:len(text)-len(rest)]
		text = rest
		return head
	}
	number := func() int {
		digits := cut("0123456789")
		if len(digits) > 2 {
			L.RaiseError("invalid format (width or precision too long)")
		}
		n, _ := strconv.Atoi("0" + digits)
		return n
	}
	d := directive{flags: cut("-+ #0"), width: number(), precision: -1}
	if strings.HasPrefix(text, ".") {
		text = text[1:]
		d.precision = number()
	}
	if text == "" {
		L.RaiseError("invalid option '%s' to 'format'", "%")
	}
	d.verb = text[0]
	return d, text[1:]
}

func (d directive) format(L *lua.LState, arg int) string {
	switch d.verb {
	case 'c':
		return d.pad(string([]byte{byte(checkInt(L, arg))}))
	case 'd', 'i':
		return d.printf('d', wholeNumber(L, arg))
	case 'u', 'o', 'x', 'X':
		d.flags = strings.NewReplacer("+", "", " ", "").Replace(d.flags)
		n := uint64(wholeNumber(L, arg))
		if n == 0 {
			d.flags = strings.ReplaceAll(d.flags, "#", "")
		}
		if d.verb == 'u' {
			return d.printf('d', n)
		}
		return d.printf(d.verb, n)
	case 'e', 'E', 'f', 'g', 'G':
		n := checkNumber(L, arg)
		if math.IsInf(n, 0) || math.IsNaN(n) {
			return d.pad(formatNumber(n))
		}
		if d.precision < 0 {
			d.precision = 6
		}
		return d.printf(d.verb, n)
	case 'q':
		text := checkString(L, arg)
		reserve(L, 4*len(text))
		return `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`).Replace(text) + `"`
	case 's':
		text := ToString(L, L.CheckAny(arg))
		if d.precision >= 0 {
			text = text[:min(d.precision, len(text))]
		}
		return d.pad(text)
	}
	L.RaiseError("invalid option '%%%c' to 'format'", d.verb)
	return ""
}

func wholeNumber(L *lua.LState, arg int) int64 {
	n := checkNumber(L, arg)
	if !(n >= math.MinInt64 && n < math.MaxInt64) {
		L.ArgError(arg, "number has no integer representation")
	}
	return int64(n)
}

func (d directive) printf(verb byte, value any) string {
	format := "%" + d.flags
	if d.width > 0 {
		format += strconv.Itoa(d.width)
	}
	if d.precision >= 0 {
		format += "." + strconv.Itoa(d.precision)
	}
	return fmt.Sprintf(format+string(verb), value)
}

// pad counts bytes, as C does; Go's fmt counts runes.
func (d directive) pad(text string) string {
	padding := strings.Repeat(" ", max(d.width-len(text), 0))
	if strings.Contains(d.flags, "-") {
		return text + padding
	}
	return padding + text
}
