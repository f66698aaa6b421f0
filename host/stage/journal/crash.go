package journal

import (
	"fmt"
	"os"
	"strconv"
	"sync/atomic"
)

// CrashVariable is the hook of the crash sweep. Set to n, it makes this process
// kill itself at its nth Point. A process that outlives it, as with 0, prints
// "vtlua: passed <count> crash points" to stderr when it releases the lock.
const CrashVariable = "VTLUA_CRASH_AT"

var points atomic.Int64

// Point marks a moment between two steps of an effect or of its undo.
func Point() {
	if at := os.Getenv(CrashVariable); at != "" && at == strconv.FormatInt(points.Add(1), 10) {
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
		select {}
	}
}

func reportPoints() {
	if os.Getenv(CrashVariable) != "" {
		fmt.Fprintf(os.Stderr, "vtlua: passed %d crash points\n", points.Load())
	}
}
