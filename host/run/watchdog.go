package run

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/sirupsen/logrus"

	"vtlua/host/base/fault"
)

// How long a script may go on once its time is up. After a test's timeout its
// after_each and finally hooks still run.
const (
	interruptGrace = 3 * time.Second
	timeoutGrace   = time.Minute
)

// watchdog is what a run knows of a script that may be stuck.
type watchdog struct {
	stuck       chan error
	abandoned   atomic.Bool
	held, freed atomic.Int32 // how many holds have begun and ended
}

// Hold keeps the watchdog from giving up until the returned function is called.
// A game takes far longer to quit than a script may, and is bounded by itself.
func (w *watchdog) Hold() (release func()) {
	w.held.Add(1)
	return func() { w.freed.Add(1) }
}

// Abandoned reports whether Supervise has returned without the script, which
// may then still be using whatever it holds.
func (w *watchdog) Abandoned() bool { return w.abandoned.Load() }

// Supervise runs the script side of a run, and returns without it if it is stuck
// where no context reaches it, so that the games are still torn down.
func (r *Run) Supervise(ctx context.Context, body func() error) error {
	done := make(chan error, 1)
	go func() {
		defer func() {
			if p := recover(); p != nil {
				logrus.Debug(string(debug.Stack()))
				done <- fault.New(fault.Failed, "vtlua itself failed: %s", fmt.Sprint(p)).WithFix("run again with -v and report the output")
			}
		}()
		done <- body()
	}()
	defer r.Watch(ctx)()
	select {
	case err := <-done:
		if err == nil {
			return fault.Ended(ctx)
		}
		return err
	case err := <-r.stuck:
		r.abandoned.Store(true)
		return err
	}
}

// Watch makes Supervise give up if the returned function has not been called
// soon after ctx ends.
func (r *Run) Watch(ctx context.Context) (returned func()) {
	back := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		why, grace := fault.Ended(ctx), timeoutGrace
		if fault.Is(why, fault.Interrupted) {
			grace = interruptGrace
		}
		for freed := int32(-1); freed != r.held.Load(); { // until a whole grace has passed without a hold
			freed = r.freed.Load()
			select {
			case <-back:
				return
			case <-time.After(grace):
			}
		}
		select {
		case r.stuck <- why:
		default:
		}
	})
	return func() { stop(); close(back) }
}
