package vm

import (
	"bytes"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
)

// MaxMemory is how much memory scripts may hold.
const MaxMemory = 1 << 30

const (
	maxFrames    = 16384            // nested calls on one thread
	maxThreads   = 200              // nested protected calls and coroutines
	maxRegisters = 1 << 19          // values on one thread's stack
	maxGoStack   = 200 << 20        // Go kills the process at five times this
	maxValues    = decode.MaxValues // in one conversion from Lua, and in one list

	// What one outermost call, such as a test, may put out.
	maxPrintedBytes = 64 << 20
	maxPrintedLines = 1_000_000
	maxWrittenBytes = 1 << 30

	// A check costs about as much as twenty instructions.
	instructionsPerCheck = 512
)

func init() {
	// The library fills a table's array up to any index below this one.
	lua.MaxArrayIndex = 1 << 18
}

type limits struct {
	instructions int
	reserved     int
	samples      []metrics.Sample
	// heap is the last measure, and inherited the last one of an earlier outermost call.
	heap, inherited int
	// abort ends the outermost call, whatever catches it on the way.
	abort error
	// printed and written count within the outermost call.
	printed, printedLines, written int
}

// reset ends an outermost call.
func (l *limits) reset() {
	l.abort, l.inherited = nil, l.heap
	l.printed, l.printedLines, l.written = 0, 0, 0
}

// exceeded ends the outermost call, whatever would catch the error.
func exceeded(L *lua.LState, format string, args ...any) {
	Of(L).limits.abort = fault.New(fault.Script, format, args...).WithFix("look for a loop that never ends")
	Poll(L)
}

// put writes a script's output to a file, which is the terminal if it has no closer.
func put(L *lua.LState, f *file, text []byte) {
	l := &Of(L).limits
	if f.closer != nil {
		if l.written += len(text); l.written > maxWrittenBytes {
			exceeded(L, "too much output: a test or script may write %d MiB to files", maxWrittenBytes>>20)
		}
	} else {
		l.printed += len(text)
		if l.printedLines += bytes.Count(text, []byte("\n")); l.printed > maxPrintedBytes || l.printedLines > maxPrintedLines {
			exceeded(L, "too much output: a test or script may print %d MiB and %d lines", maxPrintedBytes>>20, maxPrintedLines)
		}
	}
	_, err := f.writer.Write(text)
	Check(L, err) // few scripts look at the result, and lost evidence must not pass
}

// listLength is the length, for what appends. A list that grows for ever would reach
// the limit of memory too, but a quarter of a minute later.
func listLength(L *lua.LState, table *lua.LTable) int {
	n := table.Len()
	if n > maxValues {
		exceeded(L, "not enough memory: a list may hold %d items", maxValues)
	}
	return n
}

// collectLess spares a heap on its way to the limit a collection at each doubling.
var collectLess = sync.OnceFunc(func() {
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(MaxMemory * 3 / 2)
})

// usage measures the whole process: Go cannot tell a script's objects from the
// host's, which are few.
func (l *limits) usage() (heap, stacks int) {
	if l.samples == nil {
		l.samples = []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	}
	metrics.Read(l.samples)
	l.heap = int(l.samples[0].Value.Uint64())
	return l.heap, int(l.samples[1].Value.Uint64())
}

// checkMemory aborts unless there is room for more bytes.
func (v *VM) checkMemory(more int) {
	limit := v.options.Memory
	heap, stacks := v.limits.usage()
	if heap > MaxMemory/4 {
		collectLess()
	}
	// The margin keeps a script just below the limit from collecting at every check.
	if v.limits.abort != nil || more <= limit && heap+more <= limit+limit/8 && stacks <= maxGoStack {
		return
	}
	// Spare threads, and the library's pool of frames until a second collection,
	// still point to what earlier calls used. A collection of a full heap takes seconds.
	v.idle = nil
	for range 2 {
		runtime.GC()
		if heap, stacks = v.limits.usage(); more <= limit-heap || v.limits.inherited < limit/8 {
			break
		}
	}
	switch {
	case more > limit-heap:
		v.limits.abort = fault.New(fault.Script, "not enough memory: scripts may use %d MiB", limit>>20).
			WithFix("look for a loop that never ends, or keep less")
	case stacks > maxGoStack:
		v.limits.abort = fault.New(fault.Script, "stack overflow").WithFix("look for a recursion that never ends")
	}
}

// reserve precedes an allocation whose size a script chooses.
func reserve(L *lua.LState, bytes int) {
	v := Of(L)
	if v.limits.reserved += min(bytes, MaxMemory); v.limits.reserved > 1<<20 {
		v.limits.reserved = 0
		v.checkMemory(bytes)
		Poll(L)
	}
}

// Poll raises once the call must end. Long loops in Go call it, since only
// Lua's own instructions notice a deadline.
func Poll(L *lua.LState) { Check(L, scopeOf(L).ended()) }

// buffer builds a string within the memory limit.
type buffer struct {
	L     *lua.LState
	bytes []byte
}

func (b *buffer) add(text string) {
	if need := len(b.bytes) + len(text); need > cap(b.bytes) {
		reserve(b.L, need+need/4)
	}
	b.bytes = append(b.bytes, text...)
}

func (b *buffer) value() lua.LValue {
	reserve(b.L, len(b.bytes))
	return lua.LString(b.bytes)
}

func (b *buffer) Write(p []byte) (int, error) {
	b.add(string(p))
	return len(p), nil
}
