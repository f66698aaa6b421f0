package bepinex

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"vtlua/host/base/fault"
	"vtlua/host/formats/dotnet"
)

var le = binary.LittleEndian

func fixture(name string) string { return filepath.Join("../../../testdata/dll", name) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func load(name string) []byte { return must(os.ReadFile(fixture(name))) }

func parse(dll []byte) (*Assembly, error) { return parseSized(dll, int64(len(dll))) }

func parseSized(dll []byte, size int64) (*Assembly, error) {
	read, err := dotnet.Parse(bytes.NewReader(dll), size)
	if err != nil {
		return nil, err
	}
	return Describe(read)
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// nativeDLL is a real PE file without its pointer to .NET's header.
func nativeDLL() []byte {
	dll := load("Plain.dll")
	clear(dll[le.Uint32(dll[0x3c:])+24+96+8*14:][:8])
	return dll
}

func TestSeveralPluginsWithEveryAttributeForm(t *testing.T) {
	a := must(Read(fixture("Several.dll")))
	equal(t, fmt.Sprint(a.Name, a.Version, a.References), "Several1.2.3.4 [BepInEx mscorlib]")
	equal(t, a.Plugins, []Plugin{{
		GUID: "test.first", Name: "First", Version: Version{1, 2},
		Dependencies:      []Dependency{{"test.plain", true, nil}, {"test.absent", false, nil}, {"test.library", true, Version{2, 15}}},
		Incompatibilities: []string{"test.rival"},
		Processes:         []string{"valheim.exe", "valheim_server.exe"},
	}, {
		GUID: "test.second", Name: "Second", Version: Version{1, 2, 3, 4},
		Dependencies: []Dependency{{"test.plain", true, nil}, {"test.first", true, Version{1, 2}}},
		Processes:    []string{"Valheim"},
	}})
}

func TestAttributesAreInheritedAcrossAssemblies(t *testing.T) {
	derived := must(Read(fixture("Derived.dll")))
	equal(t, len(derived.Plugins[0].Dependencies), 0)
	for range 2 {
		Link([]*Assembly{derived, must(Read(fixture("Framework.dll")))})
		equal(t, derived.Plugins[0].Dependencies, []Dependency{{"test.library", true, Version{2, 20, 0}}})
		equal(t, derived.Plugins[0].Incompatibilities, []string{"test.rival"})
	}
}

func TestNonASCIINamesInA64BitDLL(t *testing.T) {
	a := must(Read(fixture("Unicode.dll")))
	if name := a.Plugins[0].Name; !strings.HasPrefix(name, "Þórr's 鍛冶場 🔨") || !strings.HasSuffix(name, "ᛊ \x1b[31m") || len(name) < 128 {
		t.Errorf("name %q", name)
	}
	equal(t, a.declarers[0].name, "Größe.Ære")
}

func TestFourByteIndexes(t *testing.T) {
	dll := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(load("Large.dll.gz"))))))
	a := must(parse(dll))
	equal(t, a.Plugins, []Plugin{{GUID: "test.large", Name: "Large", Version: Version{1, 0, 0},
		Dependencies: []Dependency{{"test.library", true, Version{1, 0, 0}}}}})
	equal(t, a.NetworkVersion, uint32(77))
}

func TestTypesModuleIDAndResources(t *testing.T) {
	a := must(Read(fixture("Embedding.dll")))
	equal(t, a.Types, []string{"Pack.Outer", "Pack.Outer/Inner"})
	equal(t, a.ModuleID, "293adae2003a42c5ad86e13722946e7f") // as Mono prints Module.ModuleVersionId
	equal(t, a.Resources, []string{"Pack.Helper.dll"})
}

func TestTheGamesConstants(t *testing.T) {
	equal(t, must(Read(fixture("old/assembly_valheim.dll"))).NetworkVersion, uint32(39))
	equal(t, must(Read(fixture("Plain.dll"))).NetworkVersion, uint32(0))
}

func TestEveryTruncationIsRefusedAsOne(t *testing.T) {
	dll := load("Several.dll")
	for size := 1; size < len(dll); size++ {
		if a, err := parse(dll[:size]); a != nil || !strings.Contains(fmt.Sprint(err), "a truncated DLL") {
			t.Fatalf("%d of %d bytes: %v, %v", size, len(dll), a, err)
		}
	}
}

func TestOtherFilesAreRefusedAsWhatTheyAre(t *testing.T) {
	for content, want := range map[string]string{
		"": "an empty file",
		"version https://git-lfs.github.com/spec/v1\noid sha256:": "a Git LFS pointer",
		"PK\x03\x04":                       "a zip archive",
		"<html>":                           "does not begin with MZ",
		"MZ" + strings.Repeat("\x00", 200): "no PE header",
		"\x7fELF\x02":                      "a native library",
		string(nativeDLL()):                "a native library",
		strings.Replace(string(load("Plain.dll")), "BSJB", "????", 1):               "no signature",
		strings.Replace(string(load("Plain.dll")), "\x0atest.pl", "\x7ftest.pl", 1): "[BepInPlugin] attribute cannot be read",
	} {
		path := filepath.Join(t.TempDir(), "Mod.dll")
		equal(t, os.WriteFile(path, []byte(content), 0o644), nil)
		_, err := Read(path)
		if text := fmt.Sprint(err); !strings.HasPrefix(text, path) || !strings.Contains(text, want) || !strings.Contains(text, "fix: ") {
			t.Errorf("want %q, got %v", want, err)
		}
		equal(t, errors.Is(err, ErrNative), want == "a native library")
	}
}

func TestOnlyTheMetadataIsRead(t *testing.T) {
	dll := load("Plain.dll")
	const size = 300 << 20 // claimed only: a read of the assets would fail
	firstSection := le.Uint32(dll[0x3c:]) + 24 + 224
	le.PutUint32(dll[firstSection+16:], size-4096)
	equal(t, must(parseSized(dll, size)).Plugins[0].GUID, "test.plain")
}

func TestVersionsOrderAsInDotNet(t *testing.T) {
	for _, bad := range []string{"", "1", "v1.2", "1.2.3-beta", "1.2.3.4.5", "1..2", "1.-2", "1.2147483648"} {
		equal(t, ParseVersion(bad), Version(nil))
	}
	ordered := []string{"1.2", "1.2.0", "1.2.0.0", "1.9", " 1. 10", "2.0"}
	for i := 1; i < len(ordered); i++ {
		older, newer := ParseVersion(ordered[i-1]), ParseVersion(ordered[i])
		equal(t, []bool{older.Less(newer), newer.Less(older), newer.Less(newer)}, []bool{true, false, false})
	}
}

func TestProcessFilterMatchesAsBepInExDoes(t *testing.T) {
	for filter, want := range map[string]bool{"valheim.exe": true, "Valheim": true, "valheim.EXE": false, "valheim.x86_64": false, "valheim_server": false} {
		equal(t, Plugin{Processes: []string{filter}}.RunsIn("valheim"), want)
	}
}

func FuzzParse(f *testing.F) {
	for _, name := range []string{"Several.dll", "Derived.dll", "Unloadable.dll", "Unicode.dll", "old/assembly_valheim.dll"} {
		f.Add(load(name))
	}
	f.Fuzz(func(t *testing.T, dll []byte) {
		a, err := parse(dll)
		if (a == nil) == (err == nil) || err != nil && !fault.Is(err, fault.Invalid) {
			t.Fatalf("%v, %v", a, err)
		}
		if a != nil {
			Link([]*Assembly{a})
			(&checker{}).checkPlugins([]DLL{{Assembly: a}})
		}
	})
}
