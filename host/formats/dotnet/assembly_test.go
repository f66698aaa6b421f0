package dotnet

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func load(name string) []byte { return must(os.ReadFile(filepath.Join("../../../testdata/dll", name))) }

func parse(dll []byte) (*Assembly, error) { return Parse(bytes.NewReader(dll), int64(len(dll))) }

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestFourByteIndexes(t *testing.T) {
	a := must(parse(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(load("Large.dll.gz"))))))))
	// Names, blobs, a coded index and a plain one are all wide.
	equal(t, a.offsets[typeDef][:5], []int{0, 4, 8, 12, 16})
	equal(t, a.offsets[methodDef][4:], []int{12, 16, 20})
	equal(t, len(a.Types()), 129*128+4)
	equal(t, a.Err(), nil)
}
