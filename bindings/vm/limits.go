package vm

import (
	"runtime"
	"runtime/metrics"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/fault"
)

// MaxMemory is how much memory scripts may hold.
const MaxMemory = 1 << 30

const (
	maxFrames    = 16384     // nested calls on one thread
	maxThreads   = 200       // nested protected calls and coroutines
	maxRegisters = 1 << 19   // values on one thread's stack
	maxGoStack   = 200 << 20 // Go kills the process at five times this
	maxValues    = 2_000_000 // in one conversion from Lua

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
	// abort ends the outermost call, whatever catches it on the way.
	abort error
}

// usage measures the whole process: Go cannot tell a script's objects from the
// host's, which are few.
func (l *limits) usage() (heap, stacks int) {
	if l.samples == nil {
		l.samples = []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	}
	metrics.Read(l.samples)
	return int(l.samples[0].Value.Uint64()), int(l.samples[1].Value.Uint64())
}

// checkMemory aborts unless there is room for more bytes.
func (v *VM) checkMemory(more int) {
	limit := v.options.Memory
	heap, stacks := v.limits.usage()
	// The margin keeps a script just below the limit from collecting at every check.
	if v.limits.abort != nil || more <= limit && heap+more <= limit+limit/8 && stacks <= maxGoStack {
		return
	}
	// Spare threads, and the library's pool of frames until a second collection,
	// still point to what earlier calls used.
	v.idle = nil
	for range 2 {
		runtime.GC()
		if heap, stacks = v.limits.usage(); more <= limit-heap {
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
