//go:build !windows

package game

import (
	"os"
	"os/signal"
	"syscall"
)

// listenForStop takes only the signal on which that role quits cleanly: the other one kills it.
func listenForStop(stop chan os.Signal, dedicated bool) {
	if !dedicated {
		signal.Notify(stop, syscall.SIGTERM)
	} else if !signal.Ignored(os.Interrupt) {
		signal.Notify(stop, os.Interrupt)
	}
}
