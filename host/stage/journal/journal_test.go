package journal

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// begin locks a user folder that does not exist, as before the game's first start.
func begin(t *testing.T) (userData string, lock *Lock, j *Journal) {
	userData = filepath.Join(t.TempDir(), "Valheim")
	run := Run{ID: "run-1", Name: "vtlua test"}
	lock = must(Acquire(t.Context(), userData, run))
	j = must(lock.Begin(t.TempDir(), run))
	t.Cleanup(func() { j.Close(); _ = lock.file.Unlock() })
	return userData, lock, j
}

func reread(lock *Lock) (kinds []string, err error) {
	journals, err := lock.Unfinished()
	for _, j := range journals {
		j.Close()
		for _, e := range j.Entries() {
			kinds = append(kinds, fmt.Sprint(e.Kind, e.Undone))
		}
	}
	return kinds, err
}

func TestASecondRunIsRefusedByName(t *testing.T) {
	userData, lock, j := begin(t)
	_, err := Acquire(t.Context(), userData, Run{ID: "run-2"})
	if want := fmt.Sprintf("vtlua test (run run-1, PID %d)", os.Getpid()); err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want %s", err, want)
	}
	check(t, j.Finish())
	check(t, lock.Release())
	if left := must(os.ReadDir(filepath.Dir(userData))); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestRunsThatComeAndGoNeverShareTheLock(t *testing.T) {
	userData := filepath.Join(t.TempDir(), "Valheim")
	var holders, turns atomic.Int32
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for turns.Load() < 40 {
				lock, err := Acquire(t.Context(), userData, Run{})
				if err != nil {
					continue
				}
				holders.Add(1)
				if _, err := lock.Unfinished(); err != nil || holders.Add(-1) != 0 {
					t.Errorf("the lock was not this run's alone: %v", err)
				}
				turns.Add(1)
				if err := lock.Release(); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
}

func TestConcurrentIntentsAndMarksAllArrive(t *testing.T) {
	_, lock, j := begin(t)
	var group sync.WaitGroup
	for i, kind := range []string{"a", "b", "c", "d"} {
		group.Go(func() {
			if entry := must(j.Append(kind, "two\nlines")); i%2 == 1 && j.MarkUndone(entry) != nil {
				t.Error("no mark")
			}
		})
	}
	group.Wait()
	if got := slices.Sorted(slices.Values(must(reread(lock)))); !slices.Equal(got, []string{"a0", "b1", "c0", "d1"}) {
		t.Errorf("read %v", got)
	}
}

func TestEveryTruncationKeepsTheWholeLines(t *testing.T) {
	_, _, j := begin(t)
	must(j.Append("a", 1))
	must(j.Append("b", 2))
	text := must(os.ReadFile(j.Path()))
	for n := range len(text) + 1 {
		var read Journal
		check(t, read.parse(text[:n]))
		if want := max(0, strings.Count(string(text[:n]), "\n")-1); len(read.entries) != want {
			t.Fatalf("%d bytes gave %d entries, want %d", n, len(read.entries), want)
		}
	}
}

func TestUnreadableJournalsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"{\"version\":2}\n":                         "has version 2",
		"{\"version\":1}\nx\n{\"undone\":0}\n":      "line 2 of the journal is damaged",
		"{\"version\":1}\n{\"kind\":\"profile\"}\n": "line 2 of the journal is damaged",
	} {
		_, lock, j := begin(t)
		check(t, os.WriteFile(j.Path(), []byte(text), 0o600))
		if _, err := reread(lock); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestATornPointerRemovesNoOtherFolder(t *testing.T) {
	_, lock, j := begin(t)
	check(t, os.WriteFile(j.pointer, []byte(filepath.Dir(j.Dir)), 0o600))
	check(t, must(lock.Unfinished())[0].Finish())
	must(os.Stat(j.Path()))
}

func TestAnIntentThatCannotBeWrittenIsRefused(t *testing.T) {
	_, lock, j := begin(t)
	j.Close()
	if _, err := j.Append("a", 1); err == nil || !strings.Contains(err.Error(), "cannot write the journal") || len(j.Entries()) > 0 {
		t.Errorf("got %v", err)
	}
	if _, err := lock.Begin(j.Path(), Run{ID: "run-2"}); err == nil || !strings.Contains(err.Error(), "VTLUA_HOME") {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("{\"version\":1}\n{\"undone\":0,\"kind\":\"a\",\"data\":1}\n{\"und"))
	f.Fuzz(func(t *testing.T, text []byte) {
		var j Journal
		_ = j.parse(text)
		for _, e := range j.entries {
			if !strings.HasPrefix(string(text[e.offset:]), `{"undone":`) {
				t.Errorf("a mark at %d would damage the line", e.offset)
			}
		}
	})
}
