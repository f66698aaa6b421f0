package bridge

import (
	"bytes"
	"os"
	"testing"

	"vtlua/host/formats/dotnet"
	"vtlua/internal/fixture"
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

// BepInEx warns of a plugin that was built against a later version than its own.
func TestItIsBuiltAgainstTheFirstBepInExOfItsSeries(t *testing.T) {
	dll, err := dotnet.Parse(bytes.NewReader(DLL), int64(len(DLL)))
	fixture.Must(t, err)
	if got := dll.ReferenceVersion("BepInEx"); got != [4]int{5, 4} {
		t.Errorf("it is built against BepInEx %v", got)
	}
}
