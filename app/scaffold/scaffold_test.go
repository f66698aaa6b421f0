package scaffold

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
)

// repositoryOf makes a folder of files. A content that ends in .dll names a test DLL.
func repositoryOf(t *testing.T, files map[string]string) string {
	t.Helper()
	dir, contents := t.TempDir(), fstest.MapFS{}
	for name, content := range files {
		contents[name] = &fstest.MapFile{Data: []byte(content)}
		if strings.HasSuffix(content, ".dll") {
			var err error
			if contents[name].Data, err = os.ReadFile("../../testdata/dll/" + content); err != nil {
				t.Fatal(err)
			}
		}
	}
	if err := os.CopyFS(dir, contents); err != nil {
		t.Fatal(err)
	}
	return dir
}

func manifestOf(dependencies ...string) string {
	return `{"name": "Package", "version_number": "1.0.0", "dependencies": ["` + strings.Join(dependencies, `", "`) + `"]}`
}

func TestFindingTheMod(t *testing.T) {
	type files = map[string]string
	for name, c := range map[string]struct {
		files   files
		hint    string
		want    Mod
		refusal string
	}{
		"a dependency is not the mod, and one that is new enough is taken": {
			files: files{"bin/Debug/Dependant.dll": "Dependant.dll", "bin/Debug/Library.dll": "old/Library.dll", "libs/Library.dll": "Library.dll", "bin/Debug/native.dll": "MZ"},
			want:  Mod{Path: "bin/Debug/Dependant.dll", Name: "Dependant", Plugins: []string{"libs/Library.dll"}}},
		"a plain library comes along": {
			files: files{"out/HelperUser.dll": "HelperUser.dll", "out/Helper.dll": "Helper.dll"},
			want:  Mod{Path: "out/HelperUser.dll", Name: "HelperUser", Plugins: []string{"out/Helper.dll"}}},
		"the game's copies do not": {
			files: files{"bin/Typical.dll": "Typical.dll", "bin/assembly_valheim.dll": "old/assembly_valheim.dll"},
			want:  Mod{Path: "bin/Typical.dll", Name: "Typical"}},
		"a missing dependency": {
			files: files{"Dependant.dll": "Dependant.dll"},
			want:  Mod{Path: "Dependant.dll", Name: "Dependant", Missing: []string{"test.library 2.20.0 or newer"}}},
		"the .csproj's name": {
			files: files{"src/ServerOnly.csproj": "", "bin/ServerOnly.dll": "ServerOnly.dll", "bin/Plain.dll": "Plain.dll"},
			want:  Mod{Build: []string{"dotnet", "build", "src/ServerOnly.csproj", "-c", "Release"}, Path: "bin/ServerOnly.dll", Name: "ServerOnly", ServerOnly: true}},
		"a named DLL": {
			files: files{"bin/Plain.dll": "Plain.dll", "bin/Rival.dll": "Rival.dll"}, hint: "bin/Rival.dll",
			want: Mod{Path: "bin/Rival.dll", Name: "Rival"}},
		"a named folder": {
			files: files{"bin/Release/Plain.dll": "Plain.dll", "bin/Debug/Plain.dll": "Plain.dll"}, hint: "bin/Debug",
			want: Mod{Path: "bin/Debug/Plain.dll", Name: "Plain"}},
		"assets make the mod its folder": {
			files: files{"out/HelperUser.dll": "HelperUser.dll", "out/Helper.dll": "Helper.dll", "out/Translations/de.json": ""},
			want:  Mod{Path: "out", Name: "HelperUser", Plugins: []string{}}},
		"assets among a build's copies are listed": {
			files: files{"bin/Plain.dll": "Plain.dll", "bin/assembly_valheim.dll": "old/assembly_valheim.dll", "bin/bundle": "", "bin/Sounds/horn.wav": ""},
			want:  Mod{Path: "bin/Plain.dll", Name: "Plain", Assets: []string{"bin/Sounds", "bin/bundle"}}},
		"symbols, documentation and a listing are no assets": {
			files: files{"bin/Plain.dll": "Plain.dll", "bin/Plain.pdb": "", "bin/Plain.xml": "", "bin/Plain.dll.mdb": "", "bin/icon.png": "", "bin/README.md": ""},
			want:  Mod{Path: "bin/Plain.dll", Name: "Plain"}},
		"nor are sources": {
			files: files{"Plain.dll": "Plain.dll", "Plain.csproj": "", "art/horn.blend": ""},
			want:  Mod{Build: []string{"dotnet", "build", "Plain.csproj", "-c", "Release"}, Path: "Plain.dll", Name: "Plain"}},
		"the manifest's dependencies": {
			files: files{"bin/Dependant.dll": "Dependant.dll", "web/manifest.json": `{"name": "Dependant"}`,
				"package/manifest.json": "\ufeff" + manifestOf("denikson-BepInExPack_Valheim-5.4.2360", "A-Library-2.20.0")},
			want: Mod{Path: "bin/Dependant.dll", Name: "Dependant", Packages: []string{"A-Library-2.20.0"}, Missing: []string{}}},
		"but not those that are here": {
			files: files{"bin/Dependant.dll": "Dependant.dll", "libs/Library.dll": "Library.dll", "manifest.json": manifestOf("A-Library-2.20.0", "A-Hooks-1.0.0")},
			want:  Mod{Path: "bin/Dependant.dll", Name: "Dependant", Plugins: []string{"libs/Library.dll"}, Packages: []string{"A-Hooks-1.0.0"}}},
		"nor another mod's": {
			files: files{"bin/Plain.dll": "Plain.dll", "libs/Library.dll": "Library.dll", "libs/manifest.json": manifestOf("A-Hooks-1.0.0")},
			want:  Mod{Path: "bin/Plain.dll", Name: "Plain"}},
		"not built":     {files: files{"Mine.csproj": "", "libs/Library.dll": "Library.dll", "obj/Plain.dll": "Plain.dll"}, refusal: "found no built mod here"},
		"several":       {files: files{"bin/Plain.dll": "Plain.dll", "bin/Rival.dll": "Rival.dll"}, refusal: "found several mods"},
		"no plugin":     {files: files{"Helper.dll": "Helper.dll"}, hint: "Helper.dll", refusal: "Helper.dll declares no BepInEx plugin"},
		"unloadable":    {files: files{"bin/Unloadable.dll": "Unloadable.dll"}, refusal: "BepInEx would not load"},
		"a wrong place": {hint: "gone", refusal: "does not exist"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := repositoryOf(t, c.files)
			if c.hint != "" {
				c.hint = filepath.Join(dir, c.hint)
			}
			got, err := FindMod(t.Context(), dir, c.hint)
			if c.refusal != "" && (err == nil || !strings.Contains(err.Error(), c.refusal)) {
				t.Fatalf("got %+v, %v; want the refusal %q", got, err, c.refusal)
			} else if c.refusal == "" && (err != nil || !reflect.DeepEqual(*got, c.want)) {
				t.Fatalf("got %+v, %v; want %+v", got, err, c.want)
			}
		})
	}
}

func TestTheIgnoreLineFollowsTheFile(t *testing.T) {
	for before, added := range map[string]string{
		"": ".vtlua/\n", "bin/": "\n.vtlua/\n", "bin/\r\nobj/": "\r\n.vtlua/\r\n", "bin/\r\n": ".vtlua/\r\n", "# .vtlua/\n": ".vtlua/\n",
		"\uFEFF/.vtlua\r\n": "", "**/.vtlua/": "", "\xff\xfeb\x00\n\x00": "",
	} {
		dir := repositoryOf(t, map[string]string{ignoreFile: before, "vtlua.lua": ""})
		for range 2 {
			if err := Write(t.Context(), Options{Dir: dir, Definitions: fstest.MapFS{}, Say: func(string) {}}); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := os.ReadFile(filepath.Join(dir, ignoreFile)); string(got) != before+added {
			t.Errorf("%q became %q (%v)", before, got, err)
		}
	}
}

func TestWithoutAModNothingIsWritten(t *testing.T) {
	dir := t.TempDir()
	err := Write(t.Context(), Options{Dir: dir, Definitions: fstest.MapFS{}, Say: func(string) {}})
	if entries, _ := os.ReadDir(dir); err == nil || len(entries) > 0 {
		t.Fatalf("got %v and %v", err, entries)
	}
}

func TestAnyPathIsALuaString(t *testing.T) {
	if got, want := luaString("é \"a\"\\\n1"), `"é \"a\"\\\0101"`; got != want {
		t.Fatalf("got %s; want %s", got, want)
	}
}
