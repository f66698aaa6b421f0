package changes

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestBelowLeavesOutEditorsFiles(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.cfg", "deep/b é.cfg", ".a.cfg.swp", "#a.cfg#", "a.cfg~", "a.cfg.TMP", "skipped/c.cfg"} {
		write(t, filepath.Join(dir, name), "")
	}
	got := Below(dir, func(dir string) bool { return filepath.Base(dir) == "skipped" })
	if want := []string{filepath.Join(dir, "a.cfg"), filepath.Join(dir, "deep", "b é.cfg")}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAChangeIsNotAtRestAtOnce(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), "a.lua"), "old")
	w := Watch(time.Hour, func() []string { return []string{path} })
	if !w.Poll() {
		t.Error("an unchanged file is not at rest")
	}
	write(t, path, "newer")
	w.Refresh()
	if before, now := w.Compare(); w.Poll() || before[path].Sum == now[path].Sum {
		t.Error("the change is at rest already, or was not seen")
	}
}

func TestAChangeThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), "a.lua"), "old")
	saved := time.Now().Add(-time.Minute).Truncate(2 * time.Second)
	stamp := func() {
		if err := os.Chtimes(path, saved, saved); err != nil {
			t.Fatal(err)
		}
	}
	stamp()
	known, _ := inspect(path, File{})
	known.read = saved // as if it had been read at once
	write(t, path, "new")
	stamp()
	if now, _ := inspect(path, known); now.Sum == known.Sum {
		t.Error("the change was not seen")
	}
}

func TestAnAdoptedFileCountsAsChangedIfItIsNewer(t *testing.T) {
	dir := t.TempDir()
	older, newer := write(t, filepath.Join(dir, "older.lua"), ""), write(t, filepath.Join(dir, "newer.lua"), "")
	w := Watch(0, func() []string { return nil })
	w.Adopt([]string{older}, time.Now().Add(time.Hour))
	w.Adopt([]string{newer}, time.Now().Add(-time.Hour))
	w.Refresh()
	if before, now := w.Compare(); len(before) != 1 || before[older].Time.IsZero() || len(now) != 2 {
		t.Errorf("before: %v\nnow: %v", before, now)
	}
}

func TestEveryPartOfADLLIsUnfinished(t *testing.T) {
	whole, err := os.ReadFile("../../../testdata/dll/Plain.dll")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "Plain.DLL")
	for _, size := range []int{0, 1, 200, len(whole) / 2, len(whole) - 1, len(whole)} {
		if file, _ := inspect(write(t, path, string(whole[:size])), File{}); (file.Unfinished == nil) != (size == len(whole)) {
			t.Errorf("%d of %d bytes: %v", size, len(whole), file.Unfinished)
		}
	}
}
