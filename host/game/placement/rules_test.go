package placement

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
)

func refusal(code, text string) error {
	return fault.New(fault.Refused, "%s", text).WithData("code", code)
}

func TestSlicesFillTheDeadlineAndKeepTheLastReason(t *testing.T) {
	notReady := refusal("teleport_ready_timeout", "the game refused it:\n    ERROR: code=teleport_ready_timeout pending=player moving ms=5000")
	notStanding := refusal("support_timeout", "the game refused it: support_timeout: not grounded after 5000 ms at (1,2,3)")
	for _, c := range []struct {
		wait   wait
		limit  time.Duration
		answer error
		slices []float32
		ending string
	}{
		{readyWait, 12500 * time.Millisecond, notReady, []float32{5, 5, 2.5}, "within 12.5 s; the game would not take a teleport: player moving"},
		{supportWait, 5200 * time.Millisecond, notStanding, []float32{5}, "not grounded after 5000 ms at (1,2,3)"},
		{supportWait, 200 * time.Millisecond, notStanding, nil, "no time was left to wait"},
		{traceWait, time.Minute, notReady, []float32{5}, "ms=5000"},
		{traceWait, time.Minute, fault.New(fault.Timeout, "no reply").WithData("code", traceWait.ranOut), []float32{5}, "no reply"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var sent []float32
			j := journey{limit: c.limit, deadline: time.Now().Add(c.limit)}
			err := j.sliced(c.wait, func(seconds float32, limit console.Timeout) error {
				sent = append(sent, seconds)
				<-time.After(time.Duration(limit) - replyTime) // on the test's own clock
				return c.answer
			})
			if !slices.Equal(sent, c.slices) || err == nil || !strings.HasSuffix(err.Error(), c.ending) {
				t.Errorf("%s: sent %v, got %v", c.wait.ranOut, sent, err)
			}
		})
	}
}

func TestProtectionMustBeReadBack(t *testing.T) {
	const line = "OK: playerSafety enabled=True god=True ghost=True debugMode=True cheats=True ghostReplicated=True"
	for _, c := range []struct {
		old, new   string
		targetable bool
		want       string
	}{
		{" ghostReplicated=True", "", false, "does not report ghostReplicated"},
		{"ghostReplicated=True", "ghostReplicated=False", false, "did not read back ghostReplicated=True"},
		{"god=True", "god=False", false, "did not read back god=True"},
		{"", "", true, "did not read back ghost=False"},
	} {
		if err := checkModes(strings.Replace(line, c.old, c.new, 1), c.targetable); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestSeveralPlayersAreRefused(t *testing.T) {
	if _, err := only([]peer{{number: 1}, {number: 3}}); !fault.Is(err, fault.Refused) || !strings.Contains(err.Error(), "2 players are connected") {
		t.Errorf("got %v", err)
	}
}
