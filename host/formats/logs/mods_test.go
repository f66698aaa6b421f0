package logs

import (
	"os"
	"path/filepath"
	"testing"

	"vtlua/host/formats/dotnet"
)

func TestFramesAreMatchedAgainstTheStagedDLLs(t *testing.T) {
	// Both builds of Marker have the same types, as mods with a merged library do.
	dir, modules := t.TempDir(), map[string]string{}
	for name, source := range map[string]string{
		"Marker": "examples/marker/builds/candidate/Marker.dll", "old/Marker": "examples/marker/builds/parent/Marker.dll",
		"Plain": "testdata/dll/Plain.dll", "Several": "testdata/dll/Several.dll", "Framework": "testdata/dll/Framework.dll",
	} {
		source, target := filepath.Join("../../..", source), filepath.Join(dir, "plugins", name+".dll")
		content, _ := os.ReadFile(source)
		assembly, err := dotnet.Read(source)
		if err != nil || os.MkdirAll(filepath.Dir(target), 0o777) != nil {
			t.Fatal(name, err)
		}
		write(t, target, string(content))
		modules[name] = assembly.ModuleID()
	}
	in := func(module string) string { return " () (at <" + module + ">:0)\n" }
	game := in("00112233445566778899aabbccddeeff")
	for frames, want := range map[string]string{
		"Gate.Use" + game + "Plain.Awake" + in(modules["Plain"]):      "Plain test.plain",
		"Mods.First+<Start>d__2:MoveNext()":                           "First test.first",
		"ServerSync.ConfigSync.Send" + in(modules["Several"]):         "First test.first",
		"Framework.Root.Awake ()\nPlain.Start ()":                     "Plain test.plain",
		"Framework.Root.Awake ()":                                     "Framework ",
		"Plain.Awake" + game:                                          " ",
		"NewPartOfTheGame.Gate.Use" + game + "Mods.Second.Start ()\n": "First test.first",
	} {
		f := scan(t, compile(t, nil), Options{Mods: ModsIn(dir)}, unityThrew+frames).Findings[0]
		if got := f.Mod + " " + f.GUID; got != want {
			t.Errorf("%s: blamed %q, want %q", frames, got, want)
		}
	}
	index, shared := ModsIn(dir).read(), frame{method: "Marker.Commands.Run"}
	if dll := index.owner(shared); dll != nil {
		t.Errorf("a type of two DLLs went to %s", dll.name)
	}
	if shared.module = modules["old/Marker"]; index.owner(shared) == nil {
		t.Error("the module id did not decide")
	}
}
