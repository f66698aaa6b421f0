package journal

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"vtlua/host/machine/process"
)

func TestOnlyARunningHolderIsLive(t *testing.T) {
	userData, run := filepath.Join(t.TempDir(), "user"), Run{ID: "one", Name: "vtlua test"}
	lock, err := Acquire(t.Context(), userData, run)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = lock.Release() }()
	j, err := lock.Begin(t.TempDir(), run)
	if err != nil {
		t.Fatal(err)
	}
	defer j.Close()
	if live := Live(userData); len(live) != 1 || live[0] != (LiveRun{run, j.Dir}) {
		t.Errorf("the live runs are %v", live)
	}
	killed, _ := json.Marshal(holder{run, process.Identity{PID: os.Getpid()}}) // the PID, started at another time
	if err := os.WriteFile(filepath.Join(lock.dir, holderFile), killed, 0o600); err != nil {
		t.Fatal(err)
	}
	if len(Live(userData)) > 0 {
		t.Error("a run that was killed counts as live")
	}
}
