package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"vtlua/host/fault"
)

// interrupts are the two stages of Ctrl-C.
type interrupts struct {
	// work ends at the first, after which the cleanup runs as usual.
	work context.Context
	// cleanup ends at the second, which kills the games and leaves the rest to the journal.
	cleanup context.Context
}

func catchInterrupts() *interrupts {
	work, endWork := context.WithCancelCause(context.Background())
	cleanup, endCleanup := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// Without this, `vtlua test | head` would end the process with its games running.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		<-signals
		endWork(fault.New(fault.Interrupted, "interrupted"))
		<-signals
		endCleanup(fault.New(fault.Interrupted, "interrupted again, so the games were killed").WithFix("run vtlua recover"))
	}()
	return &interrupts{work, cleanup}
}
