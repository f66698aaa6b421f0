package vm

import (
	"iter"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// frame is one level of the call stack. Its line is 0 for a Go function, and
// its function nil for a level that a tail call has replaced.
type frame struct {
	function *lua.LFunction
	source   string
	line     int
	debug    *lua.Debug
	thread   *lua.LState
}

func (f frame) String() string { return f.source + ":" + strconv.Itoa(f.line) }

// maxLevels bounds a walk of the stack, in which each level costs its depth.
const maxLevels = 200

// frames yields the stack from level 0, the running function, outwards through
// protected calls.
func (s *scope) frames() iter.Seq[frame] {
	return func(yield func(frame) bool) {
		for at := s; at != nil; at = at.caller {
			for level := range maxLevels {
				debug, _ := at.thread.GetStack(level)
				// A thread's last level is the trampoline, which is not the script's.
				if _, ok := at.thread.GetStack(level + 1); !ok {
					break
				}
				f := frame{debug: debug, thread: at.thread}
				if fn, _ := at.thread.GetInfo("Slf", debug, lua.LNil); fn != lua.LValue(s.vm.trampoline) {
					f.function, f.source, f.line = fn.(*lua.LFunction), debug.Source, max(debug.CurrentLine, 0)
				}
				if !yield(f) {
					return
				}
			}
		}
	}
}

func (s *scope) frame(level int) (frame, bool) {
	for f := range s.frames() {
		if level--; level < 0 {
			return f, true
		}
	}
	return frame{}, false
}

// position is the "file:line: " that Lua puts before a message raised at level.
func (s *scope) position(level int) string {
	if f, _ := s.frame(level); f.line > 0 {
		return f.String() + ": "
	}
	return ""
}

// LibraryPrefix begins the name of a chunk that is part of vtlua. An error in one is placed at the script's call.
const LibraryPrefix = "vtlua:"

// trace lists the innermost lines of the script that led here.
func (s *scope) trace(skip int) []string {
	var lines []string
	for f := range s.frames() {
		if skip--; skip >= 0 || f.line == 0 || strings.HasPrefix(f.source, LibraryPrefix) || len(lines) > 0 && lines[len(lines)-1] == f.String() {
			continue
		}
		if lines = append(lines, f.String()); len(lines) == 10 {
			break
		}
	}
	return lines
}

// Caller is the file and line of the Lua code that called the running binding.
func Caller(L *lua.LState) (file string, line int) {
	for f := range scopeOf(L).frames() {
		if f.line > 0 {
			return f.source, f.line
		}
	}
	return "", 0
}

func debugTraceback(L *lua.LState) int {
	s := scopeOf(L)
	if thread, ok := L.Get(1).(*lua.LState); ok {
		s = &scope{vm: s.vm, thread: thread}
		L.Remove(1)
	}
	text, ok := asString(L.Get(1))
	if ok {
		text += "\n"
	} else if L.Get(1) != lua.LNil {
		return push(L, L.Get(1))
	}
	lines := append([]string{"stack traceback:"}, s.trace(optInt(L, 2, 0))...)
	return push(L, lua.LString(text+strings.Join(lines, "\n\t")))
}

func debugGetinfo(L *lua.LState) int {
	var f frame
	name := lua.LNil
	if fn, ok := L.Get(1).(*lua.LFunction); ok {
		f.function = fn
	} else if f, ok = scopeOf(L).frame(checkInt(L, 1)); !ok {
		return push(L, lua.LNil)
	} else if _, err := f.thread.GetInfo("n", f.debug, lua.LNil); err == nil && f.function != nil {
		name = lua.LString(f.debug.Name)
	}
	info := map[string]any{"what": "C", "source": "=[C]", "short_src": "[C]", "currentline": -1, "linedefined": -1, "lastlinedefined": -1, "name": name}
	if f.function != nil && !f.function.IsG {
		proto := f.function.Proto
		info["what"], info["source"], info["short_src"] = "Lua", "@"+proto.SourceName, proto.SourceName
		info["linedefined"], info["lastlinedefined"], info["func"] = proto.LineDefined, proto.LastLineDefined, f.function
		if proto.LineDefined == 0 {
			info["what"] = "main"
		}
	}
	if f.line > 0 {
		info["currentline"] = f.line
	}
	return push(L, Value(L, info))
}
