package vm

import (
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/lua/vm/pattern"
)

func (v *VM) openString() {
	meta := v.L.CreateTable(0, 8)
	meta.RawSetString("__index", v.library("string", map[string]lua.LGFunction{
		"byte":    stringByte,
		"char":    stringChar,
		"find":    stringFind,
		"format":  stringFormat,
		"gfind":   stringGmatch,
		"gmatch":  stringGmatch,
		"gsub":    stringGsub,
		"len":     func(L *lua.LState) int { return push(L, lua.LNumber(len(checkString(L, 1)))) },
		"lower":   rewriter(shiftLetters('A', 'a')),
		"match":   stringMatch,
		"rep":     stringRep,
		"reverse": rewriter(slices.Reverse[[]byte]),
		"sub":     func(L *lua.LState) int { return push(L, lua.LString(substring(L, checkInt(L, 2), optInt(L, 3, -1)))) },
		"upper":   rewriter(shiftLetters('a', 'A')),
	}))
	v.L.SetMetatable(lua.LString(""), meta)
}

// fromStart turns a position that may count from the end into one from the start.
func fromStart(position int, text string) int {
	if position < 0 {
		return max(position+len(text)+1, 0)
	}
	return position
}

func substring(L *lua.LState, first, last int) string {
	text := checkString(L, 1)
	first, last = max(fromStart(first, text), 1), min(fromStart(last, text), len(text))
	if first > last {
		return ""
	}
	return text[first-1 : last]
}

func rewriter(change func([]byte)) lua.LGFunction {
	return func(L *lua.LState) int {
		out := buffer{L: L}
		out.add(checkString(L, 1))
		change(out.bytes)
		return push(L, out.value())
	}
}

func shiftLetters(from, to byte) func([]byte) {
	return func(text []byte) {
		for i, c := range text {
			if c-from < 26 {
				text[i] = c - from + to
			}
		}
	}
}

func stringByte(L *lua.LState) int {
	first := optInt(L, 2, 1)
	text := substring(L, first, optInt(L, 3, first))
	for i := range len(text) {
		L.Push(lua.LNumber(text[i]))
	}
	return len(text)
}

func stringChar(L *lua.LState) int {
	text := make([]byte, L.GetTop())
	for i := range text {
		c := checkInt(L, i+1)
		if c < 0 || c > 255 {
			L.ArgError(i+1, "invalid value")
		}
		text[i] = byte(c)
	}
	return push(L, lua.LString(text))
}

func stringRep(L *lua.LState) int {
	text, count := checkString(L, 1), max(checkInt(L, 2), 0)
	reserve(L, int(math.Min(float64(len(text))*float64(count), 1<<53)))
	return push(L, lua.LString(strings.Repeat(text, count)))
}

func newMatcher(L *lua.LState, text, expression string) *pattern.Matcher {
	v := Of(L)
	return &pattern.Matcher{Text: text, Pattern: expression, Stop: func() error { return v.running.ended() }}
}

func find(L *lua.LState, m *pattern.Matcher, from int) bool {
	found, err := m.Find(from)
	if err != nil {
		Poll(L)
		L.RaiseError("%s", err)
	}
	return found
}

// captures are the match's captures, or else the whole match.
func captures(m *pattern.Matcher) []lua.LValue {
	if len(m.Captures) == 0 {
		return []lua.LValue{lua.LString(m.Text[m.Start:m.End])}
	}
	values := make([]lua.LValue, len(m.Captures))
	for i, c := range m.Captures {
		if c.End == pattern.Position {
			values[i] = lua.LNumber(c.Start + 1)
		} else {
			values[i] = lua.LString(m.Text[c.Start:c.End])
		}
	}
	return values
}

// offset is where a search from Lua's position init starts.
func offset(init int, text string) int { return min(max(fromStart(init, text)-1, 0), len(text)) }

// Match is string.match for bindings; it returns nil where there is no match.
// With plain, expression is a text to find.
func Match(L *lua.LState, text, expression string, init int, plain bool) []lua.LValue {
	if plain {
		if strings.Contains(text[offset(init, text):], expression) {
			return []lua.LValue{lua.LString(expression)}
		}
	} else if m := newMatcher(L, text, expression); find(L, m, offset(init, text)) {
		return captures(m)
	}
	return nil
}

func stringMatch(L *lua.LState) int {
	if values := Match(L, checkString(L, 1), checkString(L, 2), optInt(L, 3, 1), false); values != nil {
		return push(L, values...)
	}
	return push(L, lua.LNil)
}

func stringFind(L *lua.LState) int {
	text, expression := checkString(L, 1), checkString(L, 2)
	from := offset(optInt(L, 3, 1), text)
	if L.ToBool(4) || !strings.ContainsAny(expression, "^$*+?.([%-") {
		if at := strings.Index(text[from:], expression); at >= 0 {
			return push(L, lua.LNumber(from+at+1), lua.LNumber(from+at+len(expression)))
		}
	} else if m := newMatcher(L, text, expression); find(L, m, from) {
		return push(L, lua.LNumber(m.Start+1), lua.LNumber(m.End)) + push(L, captures(m)[:len(m.Captures)]...)
	}
	return push(L, lua.LNil)
}

func stringGmatch(L *lua.LState) int {
	m, from := newMatcher(L, checkString(L, 1), checkString(L, 2)), 0
	if strings.HasPrefix(m.Pattern, "^") { // no anchor here, in Lua 5.1
		m.Pattern = "%" + m.Pattern
	}
	return push(L, L.NewFunction(func(L *lua.LState) int {
		if !find(L, m, from) {
			return 0
		}
		from = max(m.End, m.Start+1)
		return push(L, captures(m)...)
	}))
}

func stringGsub(L *lua.LState) int {
	m := newMatcher(L, checkString(L, 1), checkString(L, 2))
	L.CheckTypes(3, lua.LTString, lua.LTNumber, lua.LTTable, lua.LTFunction)
	most := optInt(L, 4, math.MaxInt)
	if strings.HasPrefix(m.Pattern, "^") {
		most = min(most, 1)
	}
	out, copied, count := buffer{L: L}, 0, 0
	for from := 0; count < most && find(L, m, from); from = max(m.End, m.Start+1) {
		out.add(m.Text[copied:m.Start])
		replace(&out, m, L.Get(3))
		copied = m.End
		count++
	}
	out.add(m.Text[copied:])
	return push(L, out.value(), lua.LNumber(count))
}

func replace(out *buffer, m *pattern.Matcher, with lua.LValue) {
	L := out.L
	switch with.Type() {
	case lua.LTTable:
		with = L.GetTable(with, captures(m)[0])
	case lua.LTFunction:
		with = call1(L, with, captures(m)...)
	default:
		expand(out, m, ToString(L, with))
		return
	}
	text, ok := asString(with)
	if lua.LVIsFalse(with) {
		text = m.Text[m.Start:m.End]
	} else if !ok {
		L.RaiseError("invalid replacement value (a %s)", with.Type())
	}
	out.add(text)
}

func expand(out *buffer, m *pattern.Matcher, template string) {
	for {
		before, after, _ := strings.Cut(template, "%")
		if after == "" {
			out.add(template)
			return
		}
		out.add(before)
		switch c := after[0]; {
		case c == '0':
			out.add(m.Text[m.Start:m.End])
		case c < '1' || c > '9':
			out.add(after[:1])
		case int(c-'0') > max(len(m.Captures), 1):
			out.L.RaiseError("invalid capture index")
		default:
			out.add(ToString(out.L, captures(m)[c-'1']))
		}
		template = after[1:]
	}
}
