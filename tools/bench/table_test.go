package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestRewriteChangesOnlyTheMeasuredRows(t *testing.T) {
	path := filepath.Join(t.TempDir(), "speed.md")
	page := func(rows string) string { return "Before.\n\n" + scaleHeader + rows + "\n| b | in another table |\n" }
	if err := os.WriteFile(path, []byte(page("| a | old |\n| ab | kept |\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := rewrite(path, []row{scaled("a", time.Millisecond, 2*time.Second), scaled("b", time.Second/2, time.Second)}); err != nil {
		t.Fatal(err)
	}
	want := page("| a | 1.0 ms | 2.0 s | 2000.0x |\n| ab | kept |\n| b | 500 ms | 1.0 s | 2.0x |\n")
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if err := rewrite(path, []row{faster("c", 1, 1, "", 1)}); err == nil {
		t.Error("a page without that table was accepted")
	}
}
