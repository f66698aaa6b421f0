package inspect

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vtlua/host/base/fault"
	"vtlua/host/formats/saves"
)

func write(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// expect looks for each part in the JSON followed by the readable form.
func expect(t *testing.T, path string, parts ...string) {
	t.Helper()
	result, err := Path(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	object, err := json.Marshal(result)
	if err != nil {
		t.Fatal(err)
	}
	both := string(object) + "\n" + result.Text()
	for _, part := range parts {
		if !strings.Contains(both, part) {
			t.Errorf("no %q in:\n%s", part, both)
		}
	}
	if strings.ContainsAny(both, "\x1b\r") {
		t.Errorf("a control character in %q", both)
	}
}

func TestAssembly(t *testing.T) {
	const dlls = "../../testdata/dll/"
	expect(t, dlls+"Several.dll", `{"kind":"assembly","assembly":"Several",`, `"sha256":"`, `"md5":"`, `"references":["BepInEx","mscorlib"]`,
		`{"guid":"test.first","name":"First","version":"1.2","dependencies":[{"guid":"test.plain","hard":true,"minimum":null},`+
			`{"guid":"test.absent","hard":false,"minimum":null},{"guid":"test.library","hard":true,"minimum":"2.15"}],`+
			`"incompatibilities":["test.rival"],"processes":["valheim.exe","valheim_server.exe"]}`,
		"  needs         test.library 2.15 or newer\n")
	expect(t, dlls+"Plain.dll", `"dependencies":[],"incompatibilities":[],"processes":[]`)
	expect(t, dlls+"Helper.dll", `"plugins":[]`, "plugins         none")
	expect(t, dlls+"Unloadable.dll", `does not load   Beta: its version "1.2.3-beta"`)
	expect(t, dlls+"Unicode.dll", "Þórr's 鍛冶場", `\x1b[31m`)
}

func TestWorldFromEachOfItsPaths(t *testing.T) {
	save := t.TempDir()
	if _, err := saves.WriteSeeded(filepath.Join(save, "worlds_local"), "Meadow", "UFpb0JbRZB", -9007199254740993); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"", "worlds_local", "worlds_local/Meadow", "worlds_local/Meadow/_main.0.fwl2"} {
		expect(t, filepath.Join(save, path),
			`{"kind":"world","name":"Meadow","seedName":"UFpb0JbRZB","seed":301358575,"uid":"-9007199254740993","version":41}`)
	}
	world := filepath.Join(save, "worlds_local/Meadow")
	if err := os.Rename(filepath.Join(world, "_main.0.fwl2"), filepath.Join(world, "_main.1.fwl2")); err != nil {
		t.Fatal(err)
	}
	expect(t, world, `"problem":"the world Meadow lacks Meadow/_main.1.db2`)
}

func TestLog(t *testing.T) {
	const failing = "[Info   :   BepInEx] Loading [Doors 1.0]\r\n[Error  :     Doors] stuck\x1b[2J\r\n"
	dir := write(t, map[string]string{"LogOutput.log.1": "", "pasted.txt": failing,
		"redirected.txt": "\xff\xfe" + strings.Join(strings.Split(failing, ""), "\x00") + "\x00"})
	expect(t, filepath.Join(dir, "LogOutput.log.1"), `{"kind":"log","failed":false,`, `"unknown-error":0`, `"findings":[]`)
	for _, name := range []string{"pasted.txt", "redirected.txt"} {
		expect(t, filepath.Join(dir, name), `"failed":true`, `"unknown-error":1`, `line 2: [Error  :     Doors] stuck\x1b[2J`)
	}
}

func TestInstallOfAnySystem(t *testing.T) {
	expect(t, write(t, map[string]string{"valheim.exe": "", "valheim_Data/Managed/assembly_valheim.dll": "", "BepInEx/core/BepInEx.dll": ""}),
		`{"kind":"install","role":"client","platform":"windows","pins":{"game":"`, `"loader":"`, `"patchers":"e3b0c442`)
	expect(t, write(t, map[string]string{"valheim_server/Valheim": "", "valheim_server/Data/Managed/assembly_valheim.dll": ""}),
		`"role":"server","platform":"macos"`, `"loader":null`, "BepInEx is not installed")
}

func TestUnknownAndDamagedInputNamesTheCause(t *testing.T) {
	dir := write(t, map[string]string{"notes.txt": "hello", "binary.log": "\x00\x01", "Half.dll": "MZ", "Mod.dll": "version https://git-lfs.github.com",
		"Meadow.fwl": "\x30", "Meadow.db": "", "empty/readme": "", "game/valheim.exe": "", "two/A.fwl": "", "two/B.fwl": ""})
	for name, want := range map[string]string{
		"absent": "no such file", "notes.txt": "not a DLL, a world or a log", "binary.log": "not a DLL, a world or a log",
		"Half.dll": "truncated", "Mod.dll": "Git LFS", "Meadow.fwl": "cut short", "Meadow.db": "name the .fwl2 or .fwl file",
		"empty": "neither a world nor", "game": "assembly_valheim.dll", "two": "several worlds",
	} {
		if result, err := Path(t.Context(), filepath.Join(dir, name)); result != nil || err == nil || !strings.Contains(err.Error(), want) || fault.From(err).Fix == "" {
			t.Errorf("%s: want %q with a fix, got %v", name, want, err)
		}
	}
}
