package app

import (
	"context"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"

	"vtlua/host/base/fault"
)

// Interrupts are the two stages of Ctrl-C.
type Interrupts struct {
	// Work ends at the first, after which the cleanup runs as usual.
	Work context.Context
	// Cleanup ends at the second, which kills the games and leaves the rest to the journal.
	Cleanup context.Context

	diverted atomic.Pointer[chan struct{}]
}

// CatchInterrupts takes over Ctrl-C and the requests to terminate.
func CatchInterrupts() *Interrupts {
	work, endWork := context.WithCancelCause(context.Background())
	cleanup, endCleanup := context.WithCancelCause(context.Background())
	i := &Interrupts{Work: work, Cleanup: cleanup}
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// Without this, `vtlua test | head` would end the process with its games running.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		for i.passOn(<-signals) {
		}
		endWork(fault.New(fault.Interrupted, "interrupted"))
		// `timeout` and a closing terminal signal twice, which is nobody's impatience.
		for <-signals != os.Interrupt {
		}
		endCleanup(fault.New(fault.Interrupted, "interrupted again, so the games were killed").WithFix("run vtlua recover"))
	}()
	return i
}

// Divert sends Ctrl-C to the channel, and ends nothing for it, until restore is
// called. A request to terminate and a closed terminal still end the work.
func (i *Interrupts) Divert() (pressed <-chan struct{}, restore func()) {
	presses := make(chan struct{}, 1)
	before := i.diverted.Swap(&presses)
	return presses, func() { i.diverted.Store(before) }
}

func (i *Interrupts) passOn(s os.Signal) bool {
	presses := i.diverted.Load()
	if presses == nil || s != os.Interrupt {
		return false
	}
	select {
	case *presses <- struct{}{}:
	default:
	}
	return true
}
