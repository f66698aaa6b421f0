package bridge

import (
	"bytes"
	"os"
	"testing"
)

func TestTheDLLIsBuiltFromThisSource(t *testing.T) {
	hash, err := SourceHash(os.DirFS("src"))
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Contains(DLL, []byte(hash)) {
		t.Errorf("%s was built from another source: run `go run ./tools/dlls bridge/`", File)
	}
}
