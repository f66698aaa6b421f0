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
	if found, dir, live := Live(userData); !live || found != run || dir != j.Dir {
		t.Errorf("the holder is %v in %s, live: %v", found, dir, live)
	}
	killed, _ := json.Marshal(holder{run, process.Identity{PID: os.Getpid()}}) // the PID, started at another time
	if err := os.WriteFile(filepath.Join(lock.dir, holderFile), killed, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, _, live := Live(userData); live {
		t.Error("a run that was killed counts as live")
	}
}
