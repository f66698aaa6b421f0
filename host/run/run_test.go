package run

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/run/evidence"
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

func TestAFatalErrorFailsExactlyOneScope(t *testing.T) {
	ctx, _, err := Start(t.Context(), Options{Evidence: evidence.Options{Dir: t.TempDir()}})
	if err != nil {
		t.Fatal(err)
	}
	_, first := Enter(ctx)
	_, second := Enter(ctx)
	exited, other := fault.New(fault.Exited, "it exited"), fault.New(fault.Assertion, "not equal")
	first.Charge(exited, other)
	second.Charge(exited)
	for range 2 { // asking changes nothing
		if all := fault.Split(first.Verdict(errors.Join(other, fault.At("a.lua:1", exited)))); len(all) != 2 || all[0].Error() != "a.lua:1: it exited" {
			t.Errorf("the verdict is %v", all)
		}
	}
	if !errors.Is(first.Verdict(nil), exited) || second.Verdict(nil) != nil {
		t.Errorf("the scopes have %v and %v", first.Verdict(nil), second.Verdict(nil))
	}
}
