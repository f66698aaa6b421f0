package bepinex

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vtlua/host/base/fault"
)

func write(t *testing.T, path string, content []byte) string {
	t.Helper()
	equal(t, os.MkdirAll(filepath.Dir(path), 0o755), nil)
	equal(t, os.WriteFile(path, content, 0o644), nil)
	return path
}

// labelled turns "A.dll B.dll>C.dll" into fixtures, the second staged as C.dll.
func labelled(field, names string) (list []File) {
	for i, name := range strings.Fields(names) {
		name, as, _ := strings.Cut(name, ">")
		list = append(list, File{Label: fmt.Sprintf("%s[%d]", field, i+1), Shown: name, Path: fixture(name), InstallAs: as})
	}
	return list
}

func client(t *testing.T) Set {
	dir := t.TempDir()
	for _, name := range []string{"Managed/mscorlib.dll", "Managed/UnityEngine.CoreModule.DLL", "Managed/deeper/Helper.dll", "core/BepInEx.dll",
		"Managed/UnityEngine.VideoModule.dll", "core/0Harmony20.dll"} {
		write(t, filepath.Join(dir, name), nil)
	}
	return Set{Managed: filepath.Join(dir, "Managed"), Core: filepath.Join(dir, "core"), Process: "valheim"}
}

// expect checks that the set has exactly these problems, each with a fix.
func expect(t *testing.T, set Set, want ...string) []DLL {
	t.Helper()
	dlls, err := Check(t.Context(), set)
	problems := fault.Split(err)
	if len(problems) != len(want) {
		t.Fatalf("want %d problems, got: %v", len(want), err)
	}
	for i, problem := range problems {
		if !strings.Contains(problem.Error(), want[i]) || fault.From(problem).Fix == "" {
			t.Errorf("want %q with a fix, got: %v", want[i], problem)
		}
	}
	return dlls
}

func TestPinnedInputsAreJudgedStrictly(t *testing.T) {
	for name, c := range map[string]struct {
		plugins, patchers, optional string
		want                        []string
	}{
		"satisfied":             {plugins: "Several.dll Plain.dll Library.dll Dependant.dll"},
		"inherited attributes":  {plugins: "Derived.dll Framework.dll Library.dll"},
		"library as a patcher":  {plugins: "HelperUser.dll", patchers: "Helper.dll Patcher.dll"},
		"patcher's references":  {patchers: "HelperUser.dll"},
		"optional reference":    {plugins: "HelperUser.dll", optional: "helper"},
		"plugin under any name": {plugins: "Dependant.dll Library.dll>Other.dll"},
		"missing dependency":    {plugins: "Dependant.dll", want: []string{"plugins[1]: Dependant.dll needs test.library 2.20.0 or newer, which no staged DLL declares"}},
		"dependency as patcher": {plugins: "Dependant.dll", patchers: "Library.dll", want: []string{"which no staged DLL declares"}},
		"incompatible":          {plugins: "Plain.dll Rival.dll", want: []string{"plugins[2]: Rival.dll is incompatible with test.plain, which Plain.dll declares"}},
		"other process":         {plugins: "ServerOnly.dll", want: []string{"ServerOnly.dll runs only in valheim_server.exe, and this game is valheim"}},
		"twice":                 {plugins: "Plain.dll v2/Plain.dll", want: []string{"plugins[2]: test.plain is declared twice: by Plain.dll (1.0.0) and by v2/Plain.dll (2.0.0)"}},
		"soft cycle":            {plugins: "Plain.dll CycleA.dll CycleB.dll", want: []string{"no plugin at all: test.cycle.a -> test.cycle.b -> test.cycle.a"}},
		"missing reference":     {plugins: "HelperUser.dll", want: []string{"plugins[1]: HelperUser.dll references the assembly Helper, which neither"}},
		"renamed library":       {plugins: "HelperUser.dll Helper.dll>Helper-1.0.dll", want: []string{"staged as Helper-1.0.dll\n  fix: name the file Helper.dll"}},
		"file name is no proof": {plugins: "HelperUser.dll Patcher.dll>Helper.dll", want: []string{"references the assembly Helper, which neither"}},
		"optional base class":   {plugins: "Derived.dll", optional: "Framework", want: []string{"derives from a class of the assembly Framework"}},
		"bad minimum":           {plugins: "BadMinimum.dll", want: []string{`minimum version "v2" is not valid, which drops every plugin`}},
		"missing file":          {patchers: "Absent.dll", want: []string{"patchers[1]: Absent.dll: file does not exist"}},
		"old dependency": {plugins: "Dependant.dll old/Library.dll", want: []string{
			"plugins[2]: Dependant.dll needs test.library 2.20.0 or newer, and old/Library.dll is 2.15.0\n  fix: update old/Library.dll"}},
		"inherited problems": {plugins: "Derived.dll Framework.dll Rival.dll", want: []string{
			"Derived.dll is incompatible with test.rival", "Derived.dll needs test.library"}},
		"unloadable classes": {plugins: "Unloadable.dll", want: []string{
			"plugins[1]: BepInEx would not load Abstract of Unloadable.dll: it is abstract", "does not derive from BepInEx.BaseUnityPlugin",
			`GUID "test bad guid" is not valid`, "its name is null", `version "1.2.3-beta" is not valid`, "Outer/Nested of Unloadable.dll: it is a nested class"}},
	} {
		t.Run(name, func(t *testing.T) {
			set := client(t)
			set.Plugins, set.Patchers, set.Optional = labelled("plugins", c.plugins), labelled("patchers", c.patchers), strings.Fields(c.optional)
			set.Strict = true
			expect(t, set, c.want...)
		})
	}
}

// folder is one folder that holds the fixtures; "A.dll>B.dll" is A under another name.
func folder(t *testing.T, names string) []File {
	dir := t.TempDir()
	for _, f := range labelled("", names) {
		write(t, filepath.Join(dir, cmp.Or(f.InstallAs, f.Shown)), load(f.Shown))
	}
	return []File{{Label: "plugins[1]", Shown: "pack", Path: dir}}
}

func TestOnlyWhatWouldNotLoadIsRefused(t *testing.T) {
	for name, c := range map[string]struct {
		plugins, inFolder, patchers string
		warning, refusal, loads     string
	}{
		"missing library":      {plugins: "HelperUser.dll", warning: "references the assembly Helper, which neither", loads: "HelperUser.dll"},
		"embedded library":     {plugins: "HelperUser.dll Embedding.dll", loads: "HelperUser.dll"},
		"generated hooks":      {plugins: "HookUser.dll", patchers: "MonoMod.RuntimeDetour.HookGen.dll", loads: "HookUser.dll"},
		"no hook generator":    {plugins: "HookUser.dll", warning: "add HookGenPatcher", loads: "HookUser.dll"},
		"missing base class":   {plugins: "Derived.dll", refusal: "derives from a class of the assembly Framework"},
		"a spare copy":         {plugins: "Plain.dll Plain.dll>Copy.dll", warning: "declared twice", loads: "Plain.dll"},
		"an old build inside":  {inFolder: "Plain.dll v2/Plain.dll", warning: "declared twice", loads: "pack/v2/Plain.dll"},
		"an old build by name": {plugins: "Plain.dll v2/Plain.dll", refusal: "declared twice"},
		"a server's part":      {inFolder: "Plain.dll ServerOnly.dll", warning: "runs only in", loads: "pack/Plain.dll"},
		"only a server's part": {inFolder: "Helper.dll ServerOnly.dll", refusal: "runs only in"},
		"a renamed library":    {inFolder: "HelperUser.dll Helper.dll>H.dll", warning: "name the file Helper.dll", loads: "pack/HelperUser.dll"},
	} {
		t.Run(name, func(t *testing.T) {
			set, warned := client(t), ""
			set.Plugins, set.Patchers = labelled("plugins", c.plugins), labelled("patchers", c.patchers)
			if c.inFolder != "" {
				set.Plugins = folder(t, c.inFolder)
			}
			set.Warn = func(err error) { warned += err.Error() }
			if c.refusal != "" {
				expect(t, set, c.refusal)
				return
			}
			var loads []string
			for _, d := range expect(t, set) {
				if len(d.Loads) > 0 {
					loads = append(loads, d.Shown)
				}
			}
			equal(t, loads, []string{c.loads})
			if !strings.Contains(warned, c.warning) || c.warning == "" && warned != "" {
				t.Errorf("want the warning %q, got %q", c.warning, warned)
			}
		})
	}
}

func TestTwoBuildsWithOneVersionAreRefused(t *testing.T) {
	set := client(t)
	set.Plugins = folder(t, "Plain.dll")
	write(t, filepath.Join(set.Plugins[0].Path, "Rebuilt.dll"), append(load("Plain.dll"), 0))
	expect(t, set, "declared twice")
}

func TestEmbeddedAssembliesAreKnownByTheirResources(t *testing.T) {
	a := Assembly{Resources: []string{"costura.yamldotnet.dll.compressed", "Mod.Libs.Newtonsoft.Json.dll", "Mod.Assets.icon.png"}}
	equal(t, []bool{a.Embeds("YamlDotNet"), a.Embeds("Newtonsoft.Json"), a.Embeds("Newtonsoft"), a.Embeds("icon")}, []bool{true, true, false, false})
}

func TestGUIDsAreExact(t *testing.T) {
	set := client(t)
	upper := write(t, filepath.Join(t.TempDir(), "Upper.dll"), bytes.ReplaceAll(load("Library.dll"), []byte("test.library"), []byte("test.LIBRARY")))
	set.Plugins = append(labelled("plugins", "Dependant.dll"), File{Shown: "Upper.dll", Path: upper})
	expect(t, set, "needs test.library 2.20.0 or newer, and Upper.dll declares test.LIBRARY")
	set.Plugins = append(labelled("plugins", "Library.dll"), set.Plugins[1])
	expect(t, set, "differ only in case")
}

func TestAModMustDeclareAPlugin(t *testing.T) {
	set := client(t)
	set.Plugins = []File{{Label: "mod", Shown: "Helper.dll", Path: fixture("Helper.dll"), Plugin: true}}
	expect(t, set, "mod: Helper.dll declares no BepInEx plugin")
}

func TestNativeDLLsPassOnlyInsideAFolder(t *testing.T) {
	set, dir := client(t), t.TempDir()
	write(t, filepath.Join(dir, "HelperUser.dll"), load("HelperUser.dll"))
	write(t, filepath.Join(dir, "libs/Helper.dll"), load("Helper.dll"))
	write(t, filepath.Join(dir, "._HelperUser.dll"), []byte("Finder"))
	native := write(t, filepath.Join(dir, "sqlite3.dll"), nativeDLL())
	set.Plugins = []File{{Label: "mod", Shown: "out", Path: dir, Plugin: true}}
	dlls := expect(t, set)
	equal(t, []any{len(dlls), dlls[0].Plugins[0].GUID, dlls[1].Shown}, []any{2, "test.helperuser", "out/libs/Helper.dll"})

	write(t, filepath.Join(dir, "Half.dll"), load("Plain.dll")[:1000])
	expect(t, set, "mod: out/Half.dll: a truncated DLL")
	set.Plugins = []File{{Label: "mod", Shown: "sqlite3.dll", Path: native, Plugin: true}}
	expect(t, set, "mod: sqlite3.dll: a native library")
}

func TestAnInstallWithoutDLLsIsOneProblem(t *testing.T) {
	set := client(t)
	set.Managed, set.Plugins = t.TempDir(), labelled("plugins", "Plain.dll Library.dll")
	expect(t, set, "holds no DLL")
}

func TestCheckEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Check(ctx, Set{Plugins: labelled("plugins", "Plain.dll")})
	equal(t, fault.KindOf(err), fault.Interrupted)
}

func BenchmarkCheckAChainOf1000Plugins(b *testing.B) {
	dir, dll := b.TempDir(), string(load("Dependant.dll"))
	for i := range 1000 {
		chained := strings.NewReplacer("test.dependant", fmt.Sprintf("%014d", i), "\x0ctest.library\x062.20.0", fmt.Sprintf("\x0e%014d\x040.01", i+1)).Replace(dll)
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".dll")), []byte(chained), 0o644); err != nil {
			b.Fatal(err)
		}
	}
	for b.Loop() {
		if dlls, err := Check(b.Context(), Set{Plugins: []File{{Path: dir}}}); len(dlls) != 1000 || len(fault.Split(err)) != 1 {
			b.Fatalf("only the last lacks its dependency: %v", err)
		}
	}
}
