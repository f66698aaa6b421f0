package run

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"vtlua/host/base/fault"
)

// The clock of these tests is synctest's, so they take no time.
func TestAScriptIsAbandonedOnlyOutsideATeardown(t *testing.T) {
	for _, tearsDown := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			r := &Run{watchdog: watchdog{stuck: make(chan error, 1)}}
			ctx, interrupt := context.WithCancelCause(t.Context())
			err := r.Supervise(ctx, func() error {
				interrupt(fault.New(fault.Interrupted, "interrupted"))
				if tearsDown {
					defer r.Hold()()
				}
				time.Sleep(10 * interruptGrace)
				return nil
			})
			if !fault.Is(err, fault.Interrupted) || r.Abandoned() == tearsDown {
				t.Errorf("with a teardown %v: %v, abandoned %v", tearsDown, err, r.Abandoned())
			}
			time.Sleep(10 * interruptGrace) // for the script to end
		})
	}
}

func TestRule4AFatalErrorGetsExactlyOneVerdict(t *testing.T) {
	var r Run
	exited, other := fault.New(fault.Exited, "it exited"), fault.New(fault.Assertion, "not equal")
	r.Fatal(exited)
	if all := fault.Split(r.Verdict(errors.Join(other, fault.At("a.lua:1", exited)))); len(all) != 2 || all[0].Error() != "a.lua:1: it exited" {
		t.Errorf("the verdict is %v", all)
	}
	r.Fatal(exited)
	if r.Claim(other) || !r.Claim(exited) || r.Verdict(nil) != nil {
		t.Error("a claimed error was left for the next step")
	}
}
