package logs

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
)

const (
	nullReference = "NullReferenceException: Object reference not set to an instance of an object"
	unityThrew    = "[Error  : Unity Log] " + nullReference + "\nStack trace:\n"
	loadingDoors  = "[Info   :   BepInEx] Loading [Oak Doors 2.0.1]\n"
	loaded        = "[Message:   BepInEx] Chainloader startup complete\n"
	serverBanner  = "[Message:   BepInEx] BepInEx 5.4.23.5 - valheim_server (01/02/2027 03:04:05)\n"
	noSwing       = "[Warning:  HarmonyX] AccessTools.DeclaredMethod: Could not find method for type Gate+Leaf and name Swing and parameters \n"
	undefined     = "ArgumentException: Undefined target method for patch method static bool OakDoors.Plugin+SwingPatch::Prefix(Gate __instance)\n"
	noGrain       = "[Warning:Jotunn.Managers.MockManager] Mock Material 'oak_grain' could not be resolved. Nothing has that name.\n"
	noParty       = "DllNotFoundException: libParty.so assembly:<unknown assembly>\n  at PlayFab.Party.Manager.Start () [0x00000] in <1a>:0\n"
)

// outcome lists a log's incidents as "pattern/mod", or else "ok" and its warnings.
func outcome(result *Result) string {
	var parts []string
	for _, incident := range Incidents(result) {
		parts = append(parts, incident.Pattern+"/"+incident.Mod)
	}
	if !result.Failed {
		parts = append(parts, "ok")
		for _, f := range result.Findings {
			parts = append(parts, f.Pattern)
		}
	}
	return strings.Join(parts, " ")
}

func TestVerdictAndBlame(t *testing.T) {
	r := compile(t, nil)
	for name, c := range map[string]struct{ log, want string }{
		"an RPC handler's exception at Info": {"[Info   : Unity Log] 01/02/2027 03:04:05: Exception in ZRpc::HandlePackage: System.Reflection.TargetInvocationException: a ---> System.FormatException: b\n" +
			"  at ZPackage.ReadLong () [0x00000] in <1a>:0 \n  at Ferry.Net.OnFare (ZPackage p) [0x00001] in <2b>:0 \n   --- End of inner exception stack trace ---", "logged-exception/Ferry"},
		"a Jotunn event's exception at Warning": {"[Warning:Jotunn.Extensions] Exception thrown at event Invoke in Plugin.Add:\nSystem." + nullReference +
			"\n  at Jotunn.Entities.CustomPiece..ctor () [0x0] in <3c>:0\n  at Ferry.Plugin.Add () [0x0] in <2b>:0", "logged-exception/Ferry"},
		"an exception that a mod logs at Debug": {"[Debug  :     Ferry] gave up: System.IO.IOException: shut", "logged-exception/Ferry"},
		"words that are no exception":           {"[Info   :     Ferry] LogException: true\n[Info   :     Ferry] last Exception: none\n[Info   :     Ferry] no IOException here", "ok"},
		"a rethrow":                             {"FormatException: a\n  at Ferry.Plugin.Add ()\nRethrow as HarmonyException: b\n  at HarmonyLib.Harmony.PatchAll ()", "unity-exception/Ferry"},
		"a mock on a client":                    {noGrain, "jotunn-mock/"},
		"a material's mock on a server":         {serverBanner + noGrain, "ok jotunn-mock-headless"},
		"a prefab's mock on a server":           {serverBanner + strings.Replace(noGrain, "Material", "GameObject", 1), "jotunn-mock/"},
		"a clone while a mod loads":             {loadingDoors + "[Warning:Jotunn.Managers.PrefabManager] Failed to clone prefab, name already exists: gate", "jotunn-clone/Oak Doors"},
		"a piece that Jotunn skips":             {"[Warning:Jotunn.Managers.PieceManager] [Oak Doors] Skipping piece gate: no table", "jotunn-content-dropped/Oak Doors"},
		"a character that does not load":        {"[Warning: Unity Log] Error loading player data: /c/ann.fch, error: too short", "save-not-loaded/"},
		"a dropped item and a dropped object": {"[Info   : Unity Log] 01/02/2027 03:04:05: Failed to find item prefab Oar\n" +
			"[Info   : Unity Log] 01/02/2027 03:04:05: Destroyed invalid predab ZDO:4:2", "content-dropped/ content-dropped/"},
		"settings that ServerSync drops": {"[Warning: Unity Log] Got invalid type Ferry.Fare, abort reading of received configs", "config-not-synced/"},
		"a patch far below the game's frames": {unityThrew + strings.Repeat("Humanoid.Tick (System.Single dt) (at <1a>:0)\n", 40) +
			"ZNet+<Save>d__3.MoveNext () (at <1a>:0)\nValheim.UI.Radial.Open () (at <1a>:0)\nList`1[T].Add () (at <1a>:0)\nFerry.Patches.Postfix () (at <2b>:0)", "unknown-error/Ferry"},
		"the game's frames alone":                   {loadingDoors + loaded + unityThrew + "Gate..ctor () (at <1a>:0)\n(wrapper dynamic-method) Gate.DMD<Gate::Use>(Gate)", "unknown-error/"},
		"one exception after another mod's hundred": {strings.Repeat(unityThrew+"Atlas.Pins.Draw ()\n", 100) + unityThrew + "Ferry.Boat.Row ()", "unknown-error/Atlas unknown-error/Ferry"},
		"a merged library's caller":                 {unityThrew + "ServerSync.ConfigSync.Send () (at <2b>:0)\nFerry.Plugin:Awake()", "unknown-error/Ferry"},
		"an undefined patch target":                 {noSwing + "[Error  : Unity Log] " + undefined + "Stack trace:\nHarmonyLib.PatchClassProcessor.Patch () (at <4d>:0)", "harmony-undefined-target/OakDoors"},
		"the plugin's own name":                     {loadingDoors + loaded + "[Error  : Unity Log] " + undefined, "harmony-undefined-target/Oak Doors"},
		"an Awake without its frame":                {loadingDoors + "[Error  : Unity Log] MissingFieldException: m_key\nStack trace:\nUnityEngine.GameObject:AddComponent(Type)", "missing-field/Oak Doors"},
		"a plugin that is not loaded":               {loadingDoors + "[Error  :   BepInEx] Could not load [Ferry 1.0] because it has missing dependencies: boats", "unknown-error/Ferry"},
		"a target in the base class": {noSwing + "[Warning:  HarmonyX] Could not find method Swing with 0 parameters in type Leaf, but it was found in base class of this type Plank",
			"ok unknown-warning unknown-warning"},
		"another target in the base class": {noSwing + "[Warning:  HarmonyX] Could not find method Shut with 0 parameters in type Leaf, but it was found in base class of this type Plank",
			"accesstools-not-found/"},
		"a class for an optional mod": {"[Warning:  HarmonyX] AccessTools.GetTypesFromAssembly: assembly Ferry, Version=1.0.0.0 => System.Reflection.ReflectionTypeLoadException: a\n" +
			"System.IO.FileNotFoundException: Boats", "ok harmony-unloadable-type"},
		"an old loader":                 {"[Error  :   BepInEx] Unable to start Unity log writer", "ok unity-log-writer"},
		"a server without PulseAudio":   {noParty, "ok linux-party-library"},
		"Debug.LogError in Unity's log": {"no oar\nUnityEngine.Logger:Log(LogType, Object)\nUnityEngine.Debug:LogError(Object)\nFerry.Boat:Row()", "unity-error/Ferry"},
		"Debug.Log in Unity's log":      {"an oar\nUnityEngine.Debug:Log(Object)\nFerry.Boat:Row()", "ok"},
	} {
		for _, prefix := range []string{"", "Feb 11 20:00:01 supervisord: valheim-server ", "game-1  | Feb  1 20:00:01 supervisord: valheim-server ", "2027-01-02T03:04:05.678Z "} {
			log := prefix + strings.ReplaceAll(c.log, "\n", "\n"+prefix)
			if got := outcome(scan(t, r, Options{}, log)); got != c.want {
				t.Errorf("%s, after %q: got %q, want %q", name, prefix, got, c.want)
			}
		}
	}
}

func TestCrossplayNeedsThePartyLibrary(t *testing.T) {
	r := compile(t, nil)
	wantError(t, r.Verdict(scan(t, r, Options{Crossplay: true}, noParty)), "install the packages libpulse0 and libpulse-mainloop-glib0")
}

func TestAFindingNamesItsExceptionAndWhatIsMissing(t *testing.T) {
	for line, want := range map[string]string{
		"MissingMethodException: Method not found: System.Collections.Generic.List`1<int> .Gate.Keys(int,bool)": "MissingMethodException Gate::Keys",
		"System.MissingMethodException: Method not found: 'Void Oak.Gate..ctor(Int32)'.":                        "MissingMethodException Oak.Gate::.ctor",
		"MissingFieldException: Field 'Gate/Leaf.m_key' not found.":                                             "MissingFieldException Gate/Leaf::m_key",
		"MissingFieldException: Field not found: int .Gate.m_key Due to: Could not find field in class":         "MissingFieldException Gate::m_key",
		"[Error  :a] System.AggregateException: a ---> System.TypeLoadException: Could not load type 'Gate' b":  "TypeLoadException Gate",
		noSwing + "[Error  : Unity Log] " + undefined:                                                           "ArgumentException Gate/Leaf::Swing",
	} {
		f := Incidents(scan(t, compile(t, nil), Options{}, line))[0]
		if got := fmt.Sprint(f.Exception, " ", f.Missing); got != want {
			t.Errorf("%s: got %s", line, got)
		}
	}
}

func TestASecondLineOfTheMessageIsNoFrame(t *testing.T) {
	for _, head := range []string{"", "[Error  : Unity Log] "} {
		f := scan(t, compile(t, nil), Options{}, head+"ArgumentNullException: Value cannot be null.", "Parameter name: key", "  at Gate.Use ()").Findings[0]
		if got := fmt.Sprint(f.Details, f.Frames, f.Source); got != "[Parameter name: key] [  at Gate.Use ()]Gate.Use ()" {
			t.Error(got)
		}
	}
}

func TestAnIncidentIsShownOnceForAllTheLogs(t *testing.T) {
	r := compile(t, nil)
	frames := strings.Repeat("HarmonyLib.Harmony.PatchAll () (at <4d>:0)\n", 5) + "OakDoors.Plugin.Awake () (at <2b>:0)\n"
	both := func(r *Rules) error {
		bepinex := scan(t, r, Options{}, loadingDoors+noSwing+"[Error  : Unity Log] "+undefined+"Stack trace:\n"+frames)
		return r.Verdict(bepinex, scan(t, r, Options{BepInEx: bepinex}, loadingDoors+noSwing+undefined+frames))
	}
	err := both(r)
	wantError(t, err, "harmony-undefined-target from Oak Doors: a Harmony patch names a method that does not exist", "...\n    OakDoors.Plugin.Awake ()")
	if strings.Count(err.Error(), " from ") != 1 || strings.Contains(err.Error(), "more, repeats") {
		t.Error(err)
	}
	if err := both(compile(t, paste(t, err.Error()))); err != nil {
		t.Errorf("after pasting the entry: %v", err)
	}
}

func TestAPrintedEntryExcusesOneCause(t *testing.T) {
	const dropped = "[Info   : Unity Log] 01/02/2027 03:04:05: Failed to find item prefab Oar"
	missing := "[Error  : Unity Log] MissingFieldException: m_key\n"
	for _, c := range []struct{ harmless, other, want string }{
		{unityThrew + "Atlas.Pins.Draw ()\n", unityThrew + "Ferry.Boat.Row ()\n", "unknown-error/Ferry"},
		{unityThrew + "Ferry.Boat.Draw ()\n", unityThrew + "Ferry.Boat.DrawAll ()\n", "unknown-error/Ferry"},
		{nullReference + "\n  at Gate.Use ()\n", nullReference + "\n  at Gate.Shut ()\n", "unity-exception/"},
		{loadingDoors + missing, "[Info   :   BepInEx] Loading [Ferry 1.0]\n" + missing, "missing-field/Ferry"},
		{dropped, dropped + "lock", "content-dropped/"},
	} {
		r := compile(t, nil)
		r = compile(t, paste(t, r.Fix(Incidents(scan(t, r, Options{}, c.harmless, c.other))[0].All...)))
		again := strings.Replace(c.harmless, "03:04:05", "09:09:09", 1)
		if result := scan(t, r, Options{}, again, c.other, again); outcome(result) != c.want || len(result.Findings) != 1 {
			t.Errorf("%s: found %s", c.harmless, asJSON(result.Findings))
		}
	}
}

func TestEntriesForTheCatchAllsAndOwnPatternsComeFirst(t *testing.T) {
	const warned = "[Warning:     Ferry] no fare\nSystem.FormatException: x\n  at Ferry.Fare.Read ()"
	for _, c := range []struct {
		name string
		rule Rule
		log  string
	}{
		{unknownWarning, Rule{Expected: []string{"no fare"}}, warned},
		{unityException, Rule{Expected: []string{"Fare.Read"}}, warned},
		{"fare", Rule{Line: "no fare", Severity: Warning}, warned},
		{"jotunn-mock", Rule{Line: "could not be resolved", Severity: Warning}, noGrain},
		{unknownError, Rule{Expected: []string{"[Error  :a] Failed to find item prefab Oar"}}, "[Error  :a] Failed to find item prefab Oar"},
		{unknownError, Rule{Expected: []string{"[Error  : Unity Log] no fare"}}, "[Error  : Unity Log] no fare\ncaught FormatException: x"},
	} {
		c.rule.Reason = "harmless"
		r := compile(t, map[string]Rule{c.name: c.rule})
		bepinex := scan(t, r, Options{}, c.log)
		unity := scan(t, r, Options{BepInEx: bepinex}, strings.TrimPrefix(c.log, "[Error  : Unity Log] "))
		if err := cmp.Or(r.Verdict(bepinex), r.Verdict(unity)); err != nil {
			t.Errorf("%s: %v", c.name, err)
		}
	}
}

func TestAUnityLogThatBepInExLacksIsUnleveled(t *testing.T) {
	const line = "01/02/2027 03:04:05: Zonesystem Start"
	r := compile(t, nil)
	for bepinex, want := range map[string]bool{loaded: true, loaded + "[Info   : Unity Log] " + line: false} {
		if got := scan(t, r, Options{BepInEx: scan(t, r, Options{}, bepinex)}, line).Unleveled; got != want {
			t.Errorf("beside %q: %v", bepinex, got)
		}
	}
}
