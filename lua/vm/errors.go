package vm

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
)

// Raise throws err into Lua as an error object, placed at the calling line
// unless it came from Call and so has its place. It does not return; its result
// is for `return vm.Raise(L, err)`.
func Raise(L *lua.LState, err error) int {
	throw(scopeOf(L).errorValue(err))
	return 0
}

// NewError is the object that Raise would throw, for Lua's `error`.
func NewError(L *lua.LState, err error) lua.LValue { return scopeOf(L).errorValue(err) }

// Check raises err unless it is nil.
func Check(L *lua.LState, err error) {
	if err != nil {
		Raise(L, err)
	}
}

// ErrorOf is the error that a Lua error object holds, or nil.
func ErrorOf(value lua.LValue) *fault.Error {
	if u, ok := value.(*lua.LUserData); ok {
		e, _ := u.Value.(*fault.Error)
		return e
	}
	return nil
}

func (s *scope) errorValue(err error) lua.LValue {
	return &lua.LUserData{Value: s.vm.maskError(s.locate(err)), Metatable: s.vm.errorMeta}
}

func (s *scope) locate(err error) *fault.Error {
	e := fault.From(err)
	if _, located := e.Data[fault.Traceback]; located {
		return e
	}
	trace := s.trace(0)
	if len(trace) > 0 {
		e = fault.From(fault.At(trace[0], e))
	}
	return e.WithData(fault.Traceback, strings.Join(trace, "\n"))
}

var positioned = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^([^\n]*?(?:\.lua|"\]|^[^\s:]+):\d+): (.*)$`) })

// fault turns what was raised in s into the host's error.
func (s *scope) fault(raised lua.LValue) *fault.Error {
	if e := ErrorOf(raised); e != nil {
		return e
	}
	if err := s.ended(); err != nil {
		return s.locate(err)
	}
	text, isText := asString(raised)
	kind := fault.Script
	if last, ok := s.vm.asserted.(lua.LString); raised == s.vm.asserted || ok && strings.HasSuffix(text, string(last)) {
		kind = fault.Assertion
	}
	if !isText {
		text = Pretty(raised)
		if show := metafield(raised, "__tostring"); show != lua.LNil {
			if shown, _ := s.vm.protect(s.Context, show, []lua.LValue{raised}, func(*scope, lua.LValue) {}); len(shown) > 0 {
				text = shown[0].String()
			}
		}
	}
	e := s.locate(fault.New(kind, "%s", text))
	if m := positioned().FindStringSubmatch(text); m != nil {
		e.Where, e.Message = m[1], m[2]
	}
	// C# joins strings with +. The library's errors have no type to go by.
	if e.Message == "attempt to perform arithmetic on a string value" {
		return e.WithFix(`to join strings write .., as in "Wood x" .. 10`)
	}
	return e
}

// Message is an error's text without the script's position and the fix.
func Message(e *fault.Error) string {
	trace, _ := e.Data[fault.Traceback].(string)
	first, _, _ := strings.Cut(trace, "\n")
	if inner, ok := strings.CutPrefix(e.Where, first+": "); ok {
		return inner + ": " + e.Message
	}
	return e.Message
}

// errorFields are those that an error object may have.
var errorFields = []string{"kind", "message", "where", "fix", fault.Traceback, "code", "reason", "readings", "status", "data", "exception", "stack"}

func (v *VM) openErrors() {
	strs := v.L.GetGlobal("string").(*lua.LTable)
	v.errorMeta = v.L.SetFuncs(v.L.CreateTable(0, 4), map[string]lua.LGFunction{
		"__tostring": func(L *lua.LState) int { return push(L, lua.LString(checkString(L, 1))) },
		"__concat":   func(L *lua.LState) int { return push(L, lua.LString(ToString(L, L.Get(1))+ToString(L, L.Get(2)))) },
		"__index": func(L *lua.LState) int {
			e, key := ErrorOf(L.Get(1)), L.Get(2).String()
			fields := map[string]string{"kind": string(e.Kind), "message": Message(e), "where": e.Where, "fix": e.Fix}
			if text := fields[key]; text != "" {
				return push(L, lua.LString(text))
			}
			if data, ok := e.Data[key]; ok {
				return push(L, Value(L, data))
			}
			if strs.RawGetString(key) == lua.LNil && !slices.Contains(errorFields, key) {
				// Only a near name is refused: libraries ask any error for fields of their own.
				if nearest := fault.Nearest(key, errorFields); nearest != "" {
					Raise(L, Mistake("an error has no field %q", key).WithFix("did you mean %s?", nearest))
				}
			}
			return push(L, strs.RawGetString(key))
		},
	})
	v.errorMeta.RawSetString("__metatable", lua.LString("error"))
}

func baseError(L *lua.LState) int {
	value := L.Get(1)
	if level := optInt(L, 2, 1); level > 0 && lua.LVCanConvToString(value) {
		value = lua.LString(scopeOf(L).position(level) + checkString(L, 1))
	}
	throw(value)
	return 0
}

// Assert is Lua's own assert. What it raises comes out of Call as fault.Assertion.
func Assert(L *lua.LState) int {
	if lua.LVAsBool(L.CheckAny(1)) {
		if SpellsFalse(L.Get(1)) && L.ResultsDropped() {
			return Raise(L, FalseAsText(L.Get(1)))
		}
		NoteAssertion(L)
		return L.GetTop()
	}
	value := L.Get(2)
	if lua.LVIsFalse(value) {
		value = lua.LString("assertion failed!")
	}
	if lua.LVCanConvToString(value) {
		value = lua.LString(scopeOf(L).position(1) + ToString(L, value))
	}
	Of(L).asserted = value
	throw(value)
	return 0
}

// reword improves an error that the library raises.
func reword(L *lua.LState, raised lua.LValue) lua.LValue {
	text, ok := raised.(lua.LString)
	if !ok {
		return raised
	}
	message := string(text)
	// The library's own position is wrong after a tail call.
	if rest, ok := strings.CutPrefix(message, libraryPosition(L)+" "); ok {
		message = rest
		if file, line := Caller(L); line > 0 {
			message = file + ":" + strconv.Itoa(line) + ": " + rest
		}
	}
	// These are the words that authors know and search for.
	if before, after, ok := strings.Cut(message, "attempt to index a non-table object("); ok {
		message = before + "attempt to index a " + strings.Replace(after, ")", " value", 1)
	}
	if before, ok := strings.CutSuffix(message, "registry overflow"); ok {
		message = before + "stack overflow"
	}
	message = strings.TrimPrefix(message, " ")
	if before, ok := strings.CutSuffix(message, "a non-function object"); ok {
		message = before + callees(scopeOf(L)) + "a nil or other non-function value"
	}
	return lua.LString(message)
}

func libraryPosition(L *lua.LState) string {
	for level := 0; ; level++ {
		if where := L.Where(level); where != "[G]:" || level > maxLevels {
			return where
		}
	}
}

// callees names what the running line calls: the library does not tell which call failed.
func callees(s *scope) string {
	f, _ := s.frame(0)
	if f.line == 0 {
		return ""
	}
	var names []string
	for _, call := range f.function.Proto.DbgCalls {
		name := "'" + call.Name + "'"
		if f.function.Proto.DbgSourcePositions[call.Pc] == f.line && call.Name != "?" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return strings.Join(names, " or ") + ", "
}
