package compat_test

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/binary"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"vtlua/host/base/fault"
	"vtlua/host/compat"
	"vtlua/internal/fixture"
)

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// findings has a line for each finding and user, of all mods.
func findings(r *compat.Report) (lines []string) {
	for _, m := range r.Mods {
		for _, f := range m.Findings {
			lines = append(lines, brief(f)+" "+strings.Join(f.UsedBy, " "))
		}
	}
	return lines
}

func onNewGame(t *testing.T, mods ...string) *compat.Report {
	t.Helper()
	for i := range mods {
		mods[i] = dll(mods[i])
	}
	return check(t, compat.Input{Mods: mods, Against: []string{dll("new")}})
}

func content(t testing.TB, name string) string {
	raw, err := os.ReadFile(dll(name))
	fixture.Must(t, err)
	return string(raw)
}

// folder writes files, each name followed by its content.
func folder(t testing.TB, namesAndContents ...string) string {
	dir := t.TempDir()
	for pair := range slices.Chunk(namesAndContents, 2) {
		path := filepath.Join(dir, pair[0])
		fixture.Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		fixture.Must(t, os.WriteFile(path, []byte(pair[1]), 0o644))
	}
	return dir
}

func TestALambdasUseIsItsMethods(t *testing.T) {
	for _, f := range onNewGame(t, "Cases.dll").Mods[0].Findings {
		if f.Kind == compat.MissingMethod && f.Target == "Oven::Stoke" {
			equal(t, f.UsedBy, []string{"MethodGone::Run", "MethodGoneInLambda::Run"})
			return
		}
	}
	t.Error("Oven.Stoke was not missed")
}

func TestAFindingSaysWhatTheGameHasInstead(t *testing.T) {
	advice := map[string]string{}
	for _, f := range onNewGame(t, "Cases.dll").Mods[0].Findings {
		advice[string(f.Kind)+" "+f.Target] = f.Advice
	}
	for target, want := range map[string]string{
		"missing-type Utils.Moved":   "the game has Utils.Moved in assembly_utils: a rebuild with that reference is enough",
		"missing-field Oven::m_ash":  "the game has int Oven.m_ash { get; set; }: a rebuild is enough",
		"missing-field Oven::m_fuel": "the game has long Oven.m_fuel",
		"missing-method Oven::Clean": "the game has static Oven.Clean()",
		"missing-method Oven::Weigh": "the game has long Oven.Weigh()",
		"missing-method Oven::Stack": "the game has Oven.Stack<T, U>()",
		"missing-method Oven::Stoke": "",
		"patch-target Oven::Repair":  "the game has Building.Repair(): patch that class",
		"patch-parameter Oven::Open": "the game has void Oven.Open(int width)",
	} {
		if got, found := advice[target]; !found || got != want {
			t.Errorf("%s: got %q, want %q", target, got, want)
		}
	}
}

func TestAPatchClassThatIsNeverAppliedIsOnlyAWarning(t *testing.T) {
	equal(t, findings(onNewGame(t, "Selective.dll")), []string{
		"error patch-target Oven::Stoke Named::Postfix",
		"error patch-target Oven::Stoke Library/Nested::Postfix",
		"warning patch-target Oven::Stoke Forgotten::Postfix",
	})
}

func TestAModBuiltWithUnsafeCodeMayUsePrivateMembers(t *testing.T) {
	equal(t, findings(onNewGame(t, "Unsafe.dll")), []string(nil))
}

func TestHooksAreJudgedByTheGameAndNotByAnOldCopyOfThem(t *testing.T) {
	hooks := folder(t, "MMHOOK/MMHOOK_assembly_valheim.dll", content(t, "MMHOOK_assembly_valheim.dll"))
	report := check(t, compat.Input{Mods: []string{dll("Hooked.dll"), hooks}, Against: []string{dll("new")}})
	equal(t, len(report.Mods), 1)
	equal(t, findings(report), []string{
		"warning lookup Oven::Stoke Hooked::Gone",
		"warning lookup Oven::Turn Hooked::Overloaded",
		"warning lookup Oven::Fuel Hooked::Changed",
	})
	equal(t, findings(check(t, compat.Input{Mods: []string{dll("Hooked.dll")}, Against: []string{dll("old")}})), []string(nil))
}

func TestAMemberThatAPreloaderPatcherMayAddIsOnlyAWarning(t *testing.T) {
	all := findings(onNewGame(t, "Bakery.dll", "Preloader.dll"))
	equal(t, all[len(all)-1], "warning missing-method Oven::Fuel BakeryPlugin::Feed")
}

func TestOnlyATranspilersChangedTargetIsAWarning(t *testing.T) {
	in := compat.Input{Mods: []string{dll("Miller.dll")}, Against: []string{dll("new")}}
	equal(t, findings(check(t, in)), []string(nil))
	// Door.Swing has other tokens, and Glow's iterator another number, but their code is the same.
	in.Since = dll("old")
	equal(t, findings(check(t, in)), []string{
		"warning changed-body Oven::Smoulder Smoulder::Transpiler",
		"warning changed-body Oven::Tick Tick::Transpiler",
	})
}

func TestOverlapsAreTwoTranspilersOrAPrefixThatCanSkip(t *testing.T) {
	equal(t, onNewGame(t, "Miller.dll", "Smith.dll").Overlaps, []compat.Overlap{
		{Target: "Oven::Spare", Method: "Oven.Spare()", Patches: []compat.OverlapPatch{

			{Mod: "Miller", GUID: "test.miller", Kind: "prefix", Method: "Skips::Prefix", Skips: true},
			{Mod: "Smith", GUID: "test.smith", Kind: "postfix", Method: "Spare::Postfix", Skips: false}}},
		{Target: "Oven::Tick", Method: "Oven.Tick()", Patches: []compat.OverlapPatch{

			{Mod: "Miller", GUID: "test.miller", Kind: "transpiler", Method: "Tick::Transpiler", Skips: false},
			{Mod: "Smith", GUID: "test.smith", Kind: "transpiler", Method: "Tick::Transpiler", Skips: false}}},
	})
	twice := folder(t, "a/Miller.dll", content(t, "Miller.dll"), "b/Miller.dll", content(t, "Miller.dll"))
	equal(t, check(t, compat.Input{Mods: []string{twice}, Against: []string{dll("new")}}).Overlaps, []compat.Overlap{})
}

func TestModsAreCheckedAgainstEachOther(t *testing.T) {
	equal(t, findings(onNewGame(t, "Guest.dll", "pantry1")), []string(nil))
	equal(t, findings(onNewGame(t, "Guest.dll", "pantry2")), []string{"error missing-method Pantry::Stock Guest::Awake"})
}

func TestWhatWasNotSuppliedIsUnchecked(t *testing.T) {
	report := onNewGame(t, "Guest.dll")
	equal(t, findings(report), []string(nil))
	equal(t, slices.Contains(report.Unchecked, compat.Unchecked{Assembly: "Pantry", References: 2, Reason: "not supplied"}), true)

	// The forwarder leads to an assembly that is not there.
	alone := findings(check(t, compat.Input{Mods: []string{dll("Cases.dll")}, Against: []string{dll("new/assembly_valheim.dll")}}))
	equal(t, alone, findings(onNewGame(t, "Cases.dll")))
}

func TestTheSimulatorsStubsAreNoGame(t *testing.T) {
	report := check(t, compat.Input{Mods: []string{dll("Cases.dll")}, Against: []string{filepath.Join(fixture.Repository(), "host/sim/stubs")}})
	equal(t, report.HasGame, false)
	equal(t, findings(report), []string(nil))
}

func TestAnAssemblyIsKnownByTheNameInsideIt(t *testing.T) {
	old, updated := content(t, "old/assembly_valheim.dll"), content(t, "new/assembly_valheim.dll")
	for want, against := range map[string][]string{
		"0.221.10": {folder(t, "libs/Game_publicized.DLL", updated)},
		"0.217.38": {folder(t, "b.dll", old), folder(t, "assembly_valheim.dll", updated)},
	} {
		equal(t, check(t, compat.Input{Against: against}).Game, want)
	}
	both := check(t, compat.Input{Against: []string{folder(t, "a.dll", old, "b.dll", updated)}})
	if len(both.Notes) != 1 || !strings.Contains(both.Notes[0], "a.dll") || !strings.Contains(both.Notes[0], "b.dll") {
		t.Errorf("two builds in one folder give the notes %q", both.Notes)
	}
}

func TestAnInstallsPluginsAreModsAndItsManagedFolderIsTheGame(t *testing.T) {
	install := folder(t, "valheim_server.exe", "", "valheim_server_Data/Managed/assembly_valheim.dll", content(t, "new/assembly_valheim.dll"),
		"UnityPlayer.dll", "not read", "BepInEx/plugins/Pack/Bakery.dll", content(t, "Bakery.dll"), "BepInEx/plugins/Old.dll.old", "not read")
	report := check(t, compat.Input{Mods: []string{install}, Against: []string{install}})
	equal(t, []any{report.Game, len(report.Mods), len(findings(report))}, []any{"0.221.10", 1, 5})
}

func TestTheGamesDLLsInABuildsFolderAreNeitherModsNorTheGame(t *testing.T) {
	release := folder(t, "Bakery.dll", content(t, "Bakery.dll"), "assembly_valheim.dll", content(t, "old/assembly_valheim.dll"))
	report := check(t, compat.Input{Mods: []string{release, filepath.Join(release, "Bakery.dll")}, Against: []string{dll("new")}})
	equal(t, []any{len(report.Mods), len(findings(report))}, []any{1, 5})
}

func zipOf(t *testing.T, namesAndContents ...string) string {
	var raw bytes.Buffer
	w := zip.NewWriter(&raw)
	for pair := range slices.Chunk(namesAndContents, 2) {
		file, err := w.Create(pair[0])
		fixture.Must(t, err)
		_, err = file.Write([]byte(pair[1]))
		fixture.Must(t, err)
	}
	fixture.Must(t, w.Close())
	return raw.String()
}

func TestAZipIsAMod(t *testing.T) {
	archive := filepath.Join(folder(t, "Mod.ZIP", zipOf(t, "manifest.json", "{}", `plugins\Bakery.dll`, content(t, "Bakery.dll"), "__MACOSX/._Bakery.dll", "Finder's")), "Mod.ZIP")
	report := check(t, compat.Input{Mods: []string{archive}, Against: []string{dll("new")}})
	equal(t, []any{report.Mods[0].File, len(findings(report))}, []any{filepath.Join(archive, "plugins", "Bakery.dll"), 5})
}

func TestAFileThatCannotBeReadDoesNotStopTheOthers(t *testing.T) {
	bakery := content(t, "Bakery.dll")
	const feed = "\x03\x17\x6f" // oven.Fuel(1)
	native := []byte(bakery)
	clear(native[binary.LittleEndian.Uint32(native[0x3c:])+24+96+8*14:][:8])
	dir := folder(t, "Bakery.dll", bakery, "Cut.dll", bakery[:2000], "Scrambled.dll", strings.Replace(bakery, feed, "\x03\x24\x6f", 1), "sqlite3.dll", string(native),
		"Half.zip", zipOf(t, "a.dll", bakery)[:100], "Escape.zip", zipOf(t, "../a.dll", bakery))
	report, err := compat.Check(t.Context(), compat.Input{Against: []string{dll("new")},
		Mods: []string{dir, filepath.Join(dir, "Half.zip"), filepath.Join(dir, "Escape.zip"), filepath.Join(dir, "Absent.dll")}})
	fixture.Must(t, err)
	equal(t, []any{len(report.Mods), len(findings(report))}, []any{1, 5})
	fixture.Problems(t, report.Problems, "Half.zip: this is no zip archive", "Escape.zip: the archive's entry", "Cut.dll: a truncated DLL",
		"Absent.dll: file does not exist", "Scrambled.dll: its code cannot be read: it is obfuscated or damaged")
	equal(t, slices.Contains(report.Unchecked, compat.Unchecked{File: filepath.Join(dir, "sqlite3.dll"), Reason: "a native library, not a .NET assembly"}), true)
}

func TestDamageInTheGameIsNotBlamedOnAMod(t *testing.T) {
	const fuel = "\x20\x02\x01\x08\x02" // void (int, bool)
	game := folder(t, "assembly_valheim.dll", strings.Replace(content(t, "new/assembly_valheim.dll"), fuel, "\x20\x02\x01\x08\x7f", 1))
	report, err := compat.Check(t.Context(), compat.Input{Mods: []string{dll("Bakery.dll")}, Against: []string{game}})
	fixture.Must(t, err)
	fixture.Problems(t, report.Problems, "assembly_valheim.dll: a damaged DLL")
	equal(t, []any{report.HasGame, findings(report)}, []any{false, []string(nil)})
}

func TestAFindingExplainsOnlyItsOwnException(t *testing.T) {
	fuel := onNewGame(t, "Bakery.dll").Mods[0].Findings[0]
	for record, want := range map[string]bool{
		"MissingMethodException: Method not found: void .Oven.Fuel(int)":     true,
		"MissingMethodException: Method not found: void .Oven.Fuelled(int)":  false,
		"MissingMethodException: Method not found: void .CoalOven.Fuel(int)": false,
		"NullReferenceException\nOven.Fuel (System.Int32 amount)":            false,
	} {
		equal(t, []any{record, fuel.Explains(record)}, []any{record, want})
	}
}

func TestAnInterruptedCheckGivesNoReport(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	report, err := compat.Check(ctx, compat.Input{Mods: []string{dll("Bakery.dll")}})
	equal(t, []any{report == nil, fault.KindOf(err)}, []any{true, fault.Interrupted})
}

// Mods that work together have no error among themselves, and the game's own assemblies have none in each other.
func TestRealCodeThatWorksHasNoError(t *testing.T) {
	managed, err := filepath.Glob(filepath.Join(fixture.RealManaged(t), "*.dll"))
	fixture.Must(t, err)
	for _, in := range []compat.Input{{Mods: managed}, {Mods: []string{fixture.RealMods(t)}, Against: []string{fixture.RealLoader(t)}}} {
		for _, line := range findings(check(t, in)) {
			if strings.HasPrefix(line, "error") {
				t.Error(line)
			}
		}
	}
}

func FuzzCheck(f *testing.F) {
	game := []byte(content(f, "new/assembly_valheim.dll"))
	for _, name := range []string{"Cases.dll", "Miller.dll", "Hooked.dll", "Selective.dll"} {
		f.Add([]byte(content(f, name)), game)
	}
	f.Fuzz(func(t *testing.T, mod, game []byte) {
		dir := folder(t, "Mod.dll", string(mod), "Game.dll", string(game))
		report, err := compat.Check(t.Context(), compat.Input{Mods: []string{filepath.Join(dir, "Mod.dll")}, Against: []string{filepath.Join(dir, "Game.dll")}, Since: dll("old")})
		fixture.Must(t, err)
		for _, problem := range fault.Split(report.Problems) {
			if !fault.Is(problem, fault.Invalid) {
				t.Error(problem)
			}
		}
		report.Lines()
	})
}
