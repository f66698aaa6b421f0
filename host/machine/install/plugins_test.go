package install

import (
	"crypto/md5"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vtlua/host/base/files"
	"vtlua/internal/fixture"
)

type pins = map[string]string

const (
	newerPlain = "@testdata/dll/v2/Plain.dll"
	engineDLL  = "@testdata/dll/ScriptEngine.dll"
)

func md5Of(t *testing.T, content string) string {
	return fmt.Sprintf("%x", md5.Sum(fixture.Bytes(t, content)))
}

// installed reads a loader folder with these files under BepInEx.
func installed(t *testing.T, under tree) *Plugins {
	t.Helper()
	dir := fixture.Dir(t)
	fixture.Write(t, filepath.Join(dir, "BepInEx"), under)
	p, err := Loader(dir).Plugins(t.Context())
	fixture.Must(t, err)
	return p
}

func TestObservePinsWhatBepInExLoads(t *testing.T) {
	p := installed(t, tree{
		"plugins/a/Plain.dll": fixture.Plain, "plugins/b/Plain.DLL": newerPlain, "plugins/c/Plain.dll": fixture.Plain,
		"plugins/Server.dll": "@testdata/dll/ServerOnly.dll", "scripts/cli.dll": fixture.CLI,
		"plugins/Helper.dll": "@testdata/dll/Helper.dll", "plugins/native.dll": "MZ", "plugins/._Library.dll": "@testdata/dll/Library.dll",
	})
	want := pins{"test.plain": md5Of(t, newerPlain), CLIGUID: md5Of(t, fixture.CLI)}
	if got := p.Observe(open(t, "linux client")); !maps.Equal(got, want) {
		t.Error(got)
	}
	want["test.serveronly"] = md5Of(t, "@testdata/dll/ServerOnly.dll")
	if got := p.Observe(open(t, "windows server")); !maps.Equal(got, want) {
		t.Error(got)
	}
	if cli, err := p.CLI(); cli.Relative != "BepInEx/scripts/cli.dll" {
		t.Error(cli, err)
	}
}

func TestLinkedPluginFoldersAreFollowedOnce(t *testing.T) {
	loader := installed(t, tree{"plugins/readme.txt": ""}).Loader
	build := fixture.Dir(t, tree{"Plain.dll": fixture.Plain})
	if err := os.Symlink(build, loader.path(pluginsDir+"/mine")); err != nil || !files.IsDir(loader.path(pluginsDir+"/mine")) {
		t.Skip("this user cannot make links:", err)
	}
	fixture.Must(t, os.Symlink(loader.path(pluginsDir), filepath.Join(build, "loop")))
	p, err := loader.Plugins(t.Context())
	if err != nil || names(p.DLLs) != "BepInEx/plugins/mine/Plain.dll" {
		t.Error(p, err)
	}
}

func TestPinnedBuildsMustBeInstalledOnce(t *testing.T) {
	p := installed(t, tree{"plugins/Plain.dll": fixture.Plain, "plugins/a.dll": fixture.CLI, "scripts/b.dll": fixture.CLI})
	fixture.Problems(t, p.CheckPins(pins{"test.plain": strings.ToUpper(md5Of(t, fixture.Plain)), "other": "absent", "worlduid": "7"}))
	fixture.Problems(t, p.CheckPins(pins{"other": strings.Repeat("0", 32), "test.plain": md5Of(t, newerPlain), CLIGUID: md5Of(t, fixture.CLI)}),
		"pins: other: the pinned build 0000 ... is not installed in BepInEx/plugins",
		"is not installed: BepInEx/plugins/Plain.dll is "+md5Of(t, fixture.Plain),
		"is installed 2 times (BepInEx/plugins/a.dll, BepInEx/scripts/b.dll)")
	_, err := p.CLI()
	fixture.Problems(t, err, "has ValheimCLI 2 times")
}

func TestInPlaceNeedsBepInExAndValheimCLI(t *testing.T) {
	fixture.Problems(t, installed(t, tree{"plugins/Plain.dll": fixture.Plain}).CheckInPlace(),
		"has no BepInEx ... --in-place ... vtlua setup --loader", "has no ValheimCLI ... --in-place ... vtlua setup --cli ... github.com/tvongaza/valheimCLI")
	fixture.Problems(t, installed(t, tree{"core/BepInEx.Preloader.dll": "", "plugins/renamed.dll": fixture.CLI}).CheckInPlace())
}

func TestScriptsNeedScriptEngineAtTheStart(t *testing.T) {
	const config = "config/" + scriptEngine + ".cfg"
	const on = "[General]\nLoadOnStart = true\n"
	script := pins{"test.plain": md5Of(t, fixture.Plain)}
	both := pins{"test.plain": md5Of(t, fixture.Plain), scriptEngine: md5Of(t, engineDLL)}
	good := installed(t, tree{"scripts/P.dll": fixture.Plain, "plugins/E.dll": engineDLL, config: on})
	fixture.Problems(t, good.CheckScripts(both))
	fixture.Problems(t, good.CheckScripts(script), "only ScriptEngine loads BepInEx/scripts/P.dll, and it is not pinned")
	fixture.Problems(t, installed(t, tree{"scripts/P.dll": fixture.Plain, "scripts/E.dll": engineDLL, config: on}).CheckScripts(both), "it is not in BepInEx/plugins")
	unset := installed(t, tree{"scripts/P.dll": fixture.Plain, "plugins/E.dll": engineDLL})
	fixture.Problems(t, unset.CheckScripts(both), "LoadOnStart = true")
	fixture.Problems(t, unset.CheckScripts(pins{"test.plain": "absent"}))
}

func TestStandingExpectations(t *testing.T) {
	planned := pins{"My Mod": "ABCDEF0123456789abcdef0123456789", "gone": "absent"}
	for _, c := range []struct {
		setting, text string
		want          []string
	}{
		{"", "nonsense", nil},
		{"pins.txt\nStrict = true", "# all\r\nmy_mod=abcdef01 # ours\r\ngone=absent\r\nother=ABSENT\r\nWORLD=my_meadow\r\nworlduid=-7\r\nseed=a#b", nil},
		{"pins.txt\nStrict = true", "world=any\nmy_mod=any", nil},
		{"pins.txt\nStrict = true", "my_mod=any", []string{"is strict and names no world ... world=any"}},
		{"../../../pins.txt", "", []string{"is outside the install"}},
		{`Q:\pins.txt`, "", []string{"is outside the install"}},
		{"other.txt", "", []string{"other.txt is missing"}},
		{"pins.txt", "a=absent b=absent\nc=abc\nworlduid=x\nworldfiles=1\nd=absent\nD=absent",
			[]string{"line 1: ... is not one key=value", "line 2: ... any or absent", "line 3: ... an integer", "line 4: ... hex digits", "line 6: ... repeats the key of line 5"}},
		{"pins.txt", "world=Other\nworlduid=8\nmy_mod=abcdef02\ngone=any\nnew=any",
			[]string{"world=Other, but the run's world is My Meadow", "has UID -7", "but the plan pins abcdef0123", "gone=any, but the plan pins absent", "does not pin that plugin"}},
		{"pins.txt", "my_mod=absent", []string{"my_mod=absent, but the plan pins abcdef"}},
	} {
		loader := installed(t, tree{"config/" + CLIConfigFile: "[Expectations]\nFile = " + c.setting, "config/pins.txt": c.text}).Loader
		fixture.Problems(t, loader.CheckStanding(planned, WorldIdentity{"My Meadow", "-7"}), c.want...)
	}
}

func FuzzStanding(f *testing.F) {
	f.Add("# c\na=abcdef01 # d\nworld=any\r\nworlduid=-1\nA=any")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, _ := parseStanding(text)
		var lines []string
		for _, pin := range parsed {
			lines = append(lines, pin.text)
		}
		if again, problems := parseStanding(strings.Join(lines, "\n")); len(again) != len(parsed) || problems != nil {
			t.Errorf("accepted lines %q are refused: %v", lines, problems)
		}
	})
}

func readManifest(t *testing.T, text string) (*Manifest, error) {
	return ReadManifest(filepath.Join(fixture.Dir(t, tree{ManifestFile: text}), ManifestFile))
}

func TestManifestMustMatchTheInstalledBuild(t *testing.T) {
	m, err := readManifest(t, fmt.Sprintf(`{"Schema":1,"build":"b1","files":[{"file":"valheimCLI.dll","sha256":"%X","plugins":["valheimCLI.valheimCLI"],
		"extensions":{"valheim.session":{"state":1,"join":2}}}]}`, sha256.Sum256(fixture.Bytes(t, fixture.CLI))))
	fixture.Must(t, err)
	good := installed(t, tree{"plugins/x/renamed.dll": fixture.CLI, "plugins/Plain.dll": fixture.Plain})
	fixture.Problems(t, good.CheckManifest(m, "valheim.session/state", "my.mod/count"))
	fixture.Problems(t, good.CheckManifest(m, "valheim.session/join", "cli.x/y", "cli.x/y"), "(b1) lacks cli.x/y ... vtlua setup --cli", "result version 2")
	fixture.Problems(t, installed(t, tree{"plugins/a.dll": fixture.CLI, "scripts/b.dll": fixture.CLI}).CheckManifest(m), "is installed 2 times")
	other := installed(t, tree{"plugins/ValheimCLI.dll": fixture.Plain, "plugins/old.dll": string(fixture.Bytes(t, fixture.CLI)) + "x"})
	fixture.Problems(t, other.CheckManifest(m), "ValheimCLI.dll: is a ValheimCLI file that the manifest of b1 does not list", "old.dll: is a ValheimCLI file", "valheimCLI.dll (b1) is not installed")

	replaced, err := other.WithCLI(t.Context(), good.DLLs[1].Path)
	fixture.Must(t, err)
	fixture.Problems(t, replaced.CheckManifest(m))
}

func TestMalformedManifests(t *testing.T) {
	entry := `{"file":"a.dll","sha256":"` + strings.Repeat("a", 64) + `","plugins":["g"],"extensions":{"o":{"c":1}}}`
	for text, want := range map[string][]string{
		fixture.Gone:    {"manifest is missing ... vtlua setup --cli"},
		`{"schemas":1}`: {"did you mean schema"},
		`{"schema":2}`:  {"schema: must be 1", "build: must name", "files: must list"},
		`{"schema":1,"build":"b","files":[{"file":"x/a.dll","sha256":"a"}]}`:               {"without a folder", "64 hex digits", "must list the DLL's GUID", "extensions: is required"},
		`{"schema":1,"build":"b","files":[` + entry + "," + entry + `]}`:                   {`file: "a.dll" is empty or listed twice`, "sha256:", "plugins:", "extensions:"},
		`{"schema":1,"build":"b","files":[` + strings.Replace(entry, ":1", ":0", 1) + `]}`: {"extensions.o.c: must be a result version"},
	} {
		_, err := readManifest(t, text)
		fixture.Problems(t, err, want...)
	}
}
