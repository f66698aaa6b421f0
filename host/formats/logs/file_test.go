package logs

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAPositionIsFoundInARedactedCopy(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kept.log")
	if err := os.WriteFile(path, []byte("password ***\r\nsecond\nthird\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for line, want := range []int64{0, 14, 21, 27, 27} {
		if got := (Position{Offset: 99, Line: line, Echo: 7}).In(path); got != (Position{Offset: want, Line: line, Echo: 7}) {
			t.Errorf("after line %d: %+v; want the offset %d", line, got, want)
		}
	}
}
