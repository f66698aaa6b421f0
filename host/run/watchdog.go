package run

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/sirupsen/logrus"

	"vtlua/host/fault"
)

// How long a script may go on once its time is up. After a test's timeout its
// after_each and finally hooks still run.
const (
	interruptGrace = 3 * time.Second
	timeoutGrace   = time.Minute
)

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
		select {
		case <-back:
		case <-time.After(grace):
			select {
			case r.stuck <- why:
			default:
			}
		}
	})
	return func() { stop(); close(back) }
}
