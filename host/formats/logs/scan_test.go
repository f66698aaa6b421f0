package logs

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
	"golang.org/x/text/encoding/unicode"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
)

func compile(t testing.TB, table map[string]Rule) *Rules {
	t.Helper()
	r, err := Compile(table)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func scan(t *testing.T, r *Rules, o Options, lines ...string) *Result {
	t.Helper()
	path := filepath.Join(t.TempDir(), "Log é.log")
	write(t, path, strings.Join(lines, "\n"))
	return r.Scan(t.Context(), path, o)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func echo(id int, command string) string {
	return fmt.Sprintf("[Info   :valheimCLI] Queued CLI command #%d (timeout 30s): %s", id, command)
}

func testAt(echo int) Test { return Test{Name: []string{"", "opens", "opens", "closes"}[min(echo, 3)]} }

func wantFindings(t *testing.T, r *Result, want ...string) {
	t.Helper()
	var got []string
	for _, f := range r.Findings {
		got = append(got, strings.TrimSpace(fmt.Sprint(f.Line, " ", f.Pattern, " ", f.Test)))
	}
	if !slices.Equal(got, want) {
		t.Errorf("findings:\n got %q\nwant %q", got, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("want an error with %q, got %v", part, err)
		}
	}
}

func TestEveryBuiltInPattern(t *testing.T) {
	r := compile(t, nil)
	for name, log := range map[string]string{
		"harmony-unpatch-all":        "[Warning:  HarmonyX] UnpatchAll has been called - This will remove ALL HARMONY PATCHES",
		"harmony-undefined-target":   "[Error  : Unity Log] ArgumentException: Undefined target method for patch method static void P()",
		"accesstools-not-found":      "[Warning:  HarmonyX] AccessTools.Field: Could not find field for type Door",
		"missing-method":             "MissingMethodException: Method not found: Door.Open",
		"missing-field":              "[Error  :     Doors] failed\nSystem.MissingFieldException: m_key",
		"type-load":                  "TypeLoadException: Could not load type",
		"nre-remove-objects":         "NullReferenceException: no\n  at ZNetScene.RemoveObjects (List a)",
		"unity-exception":            "NullReferenceException: no\n\n  at ZNetScene.RemoveObjects (List a)",
		"unknown-error":              "[Fatal  :     Doors] no hinge\nIOException: once only",
		"unknown-warning":            "[Warning:     Doors] creaks",
		"rpc-method-missing":         "01/02/2027 03:04:05: Failed to find rpc method 12",
		"missing-prefab-hash":        "[Warning: Unity Log] Missing prefab hash: -5",
		"missing-script":             "The referenced script on this Behaviour (Game Object 'a') is missing!",
		"shader-unsupported":         "Desired shader compiler platform 15 is not available in shader blob",
		"macos-apple-plugin-missing": "DllNotFoundException: GameKitWrapper\n  at Apple.GameKit.Init ()",
		"headless-server-graphics":   "[Error  : Unity Log] Could not find video decode shader pass YCbCr_To_RGB1 in shader <not found>\r\n",
	} {
		result := scan(t, r, Options{}, log)
		warns := slices.Contains(strings.Fields("unknown-warning rpc-method-missing missing-prefab-hash missing-script "+
			"shader-unsupported macos-apple-plugin-missing headless-server-graphics"), name)
		if len(result.Findings) != 1 || result.Findings[0].Pattern != name || result.Failed == warns {
			t.Errorf("%s: failed %v with %+v", name, result.Failed, result.Findings)
		}
	}
}

func TestResultHasTheShapeOfResultJSON(t *testing.T) {
	r := compile(t, map[string]Rule{"own": {Severity: "warning", Line: "creak", Expected: []string{"twice"}, Reason: "old"}})
	result := scan(t, r, Options{Role: "client"}, "creak twice", "IOException: "+strings.Repeat("é", 500), "  at System.IO.Open ()", "  at Doors.Load ()")
	result.Path, result.Counts = "p", result.Counts[len(builtIn):]
	const unset = `"Reason":null,"Count":0,"FirstLine":null,"First":null,"Expected":0,"FirstExpected":null,"FirstFrame":null}`
	want := `{"Role":"client","Path":"p","Present":true,"Problem":null,"Counts":[` +
		`{"Pattern":"own","Severity":"Warning","Reason":"old","Count":0,"FirstLine":null,"First":null,"Expected":1,"FirstExpected":"creak twice","FirstFrame":null},` +
		`{"Pattern":"unity-exception","Severity":"Failure","Reason":null,"Count":1,"FirstLine":2,"First":"IOException: ` + strings.Repeat("é", 487) +
		` [truncated]","Expected":0,"FirstExpected":null,"FirstFrame":"at Doors.Load ()"},` +
		`{"Pattern":"unknown-warning","Severity":"Warning",` + unset + `,{"Pattern":"unknown-error","Severity":"Failure",` + unset + `],"Failed":true}`
	if got := asJSON(result); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestALogThatCannotBeJudgedFails(t *testing.T) {
	r, dir := compile(t, nil), t.TempDir()
	absent := filepath.Join(dir, "no", "log")
	if result := r.Scan(t.Context(), absent, Options{}); r.Verdict(result) != nil || !strings.HasSuffix(asJSON(result), `"Present":false,"Problem":null,"Counts":[],"Failed":false}`) {
		t.Errorf("an optional log: %s", asJSON(result))
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for want, result := range map[string]*Result{
		"client: the log was never written": r.Scan(t.Context(), absent, Options{Role: "client", Required: true}),
		dir:                                 r.Scan(t.Context(), dir, Options{}),
		"canceled":                          r.Scan(ended, scan(t, r, Options{}).Path, Options{}),
		"line 2 is longer than 1 MiB":       scan(t, r, Options{}, "", strings.Repeat("x", maxLineBytes), "fine"),
		"line 1 is longer than 1 MiB":       scan(t, r, Options{}, strings.Repeat("x", maxBufferBytes+1)),
	} {
		if wantError(t, r.Verdict(result), want); !result.Failed {
			t.Errorf("%s: did not fail", want)
		}
	}
}

func TestTheLongestLinesHideNothing(t *testing.T) {
	filler := strings.Repeat(" ", maxLineBytes-len("TypeLoadException\n"))
	result := scan(t, compile(t, nil), Options{}, "NullReferenceException", filler+"x", filler+"TypeLoadException", "ZNetScene.RemoveObjects")
	wantFindings(t, result, "1 nre-remove-objects", "3 type-load")
}

func TestEncodingsGiveTheCleanResult(t *testing.T) {
	const clean = "[Error  :a] é\n\nIOException\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, log := range []string{utf8BOM + clean, strings.ReplaceAll(clean, "\n", "\r\n"), utf16, strings.ReplaceAll(clean, "é", "\xe9")} {
		wantFindings(t, scan(t, compile(t, nil), Options{}, log), "1 unknown-error", "3 unity-exception")
	}
}

func TestFindingsAreBoundedAndCountsAreNot(t *testing.T) {
	var lines []string
	for i := range 3000 {
		lines = append(lines, echo(1+i/30, "x"), "[Warning:a] creak")
	}
	result := scan(t, compile(t, nil), Options{TestAt: func(echo int) Test { return Test{Name: fmt.Sprint(echo)} }}, append(lines, "[Error  :a] no hinge")...)
	if n := len(result.Findings); n != maxPerPattern+1 || result.Findings[maxPerTest].Test != "2" || result.Findings[n-1].Pattern != unknownError {
		t.Errorf("%d findings, the last %+v", n, result.Findings[n-1])
	}
	if c := result.Counts[len(builtIn)+1]; c.Count != 3000 {
		t.Errorf("counted %+v", c)
	}
}

func TestVanillaRules(t *testing.T) {
	r := compile(t, map[string]Rule{"missing-prefab-hash": {Expected: []string{"hash: 7"}, Reason: "the game's own"}})
	for log, fails := range map[string]bool{"Missing prefab hash: 1": true, "Failed to find rpc method": true, "Missing prefab hash: 7": false} {
		if scan(t, r.Vanilla(), Options{}, log).Failed != fails || scan(t, r, Options{}, log).Failed {
			t.Errorf("%s: wrong verdict", log)
		}
	}
}

func TestInvalidScanRulesAreRefusedByName(t *testing.T) {
	for table, want := range map[string]string{
		`{"own":{"line":"a(?=b)","severity":"Failure","reason":"r"}}`:             "own: line: Go cannot compile this pattern",
		`{"own":{"line":"a","frame":"(a)\\1","severity":"Failure","reason":"r"}}`: "own: frame: Go cannot compile this pattern",
		`{"own":{"line":"a","reason":"r"}}`:                                       "own: severity: is required for a new pattern",
		`{"typeload":{"severity":"Warning","reason":"r"}}`:                        "did you mean type-load?",
		`{" ":{"line":"a","severity":"Warning","reason":"r"}}`:                    "a pattern needs a name",
		`{"type-load":{"severity":"Warning","reason":" "}}`:                       "type-load: reason: is required",
		`{"type-load":{"severity":"Off","reason":"r"}}`:                           `severity: is "Off"`,
		`{"type-load":{"reason":"r","expected":[]}}`:                              "type-load: changes nothing",
		`{"type-load":{"frame":"a","severity":"Warning","reason":"r"}}`:           "line and frame are fixed",
		`{"type-load":{"expected":[""],"reason":"r"}}`:                            "expected: an empty text would expect every line",
		`{"type-load":{"expected":["a\nb"],"reason":"r"}}`:                        "several lines",
		`{"unknown-error":{"severity":"warning","reason":"r"}}`:                   "cannot become warnings",
		`{"unknown-error":{"expected":["no hinge"],"reason":"r"}}`:                "is not the whole first line",
	} {
		var rules map[string]Rule
		value, _ := decode.JSON([]byte(table))
		if err := decode.Into(value, &rules); err != nil {
			t.Fatal(err)
		}
		_, err := Compile(rules)
		if wantError(t, err, want); !fault.Is(err, fault.Invalid) {
			t.Errorf("%s: kind %s", table, fault.KindOf(err))
		}
	}
	for want, args := range map[string][3]string{
		"did you mean type-load?": {"type_load", "a", "r"}, "needs a reason": {"type-load", "a", ""}, "empty text": {"type-load", "", "r"},
	} {
		_, err := compile(t, nil).Expect(args[0], args[1], args[2])
		wantError(t, err, want)
	}
}

func TestAFindingBelongsToTheTestOfTheEchoBeforeIt(t *testing.T) {
	r := compile(t, nil)
	const thrown = "[Error  : Unity Log] MissingFieldException: m_key"
	log := []string{
		thrown, echo(2, "say TypeLoadException"), echo(1, "late"), thrown,
		"[Info   :valheimCLI] Executing CLI command #3: say TypeLoadException", thrown,
		"[Warning:valheimCLI] CLI command #2 timed out after 30s: say TypeLoadException",
	}
	o := Options{TestAt: testAt}
	wantFindings(t, scan(t, r, o, log...), "1 missing-field", "4 missing-field opens", "6 missing-field closes", "7 unknown-warning closes")

	e, _ := r.Expect("missing-field", "m_key", "on purpose")
	e.FromEcho, e.ToEcho = 1, 2
	o.Expected = []Expectation{e}
	bepinex := scan(t, r, o, log...)
	wantFindings(t, bepinex, "1 missing-field", "6 missing-field closes", "7 unknown-warning closes")
	if c := bepinex.Counts[4]; c.Expected != 1 || *c.Reason != "on purpose" {
		t.Errorf("counted %s", asJSON(c))
	}

	// The fourth never reached BepInEx's log, so nothing says that it was expected.
	unity := slices.Repeat([]string{"MissingFieldException: m_key"}, 4)
	o.BepInEx = bepinex
	wantFindings(t, scan(t, r, o, unity...), "1 missing-field", "3 missing-field closes", "4 missing-field")
	o.BepInEx, o.Marks = nil, []Position{{Line: 1, Echo: 1}, {Line: 3, Echo: 3}}
	wantFindings(t, scan(t, r, o, unity...), "1 missing-field", "4 missing-field closes")
	wantFindings(t, scan(t, r, o, append([]string{echo(1, "mirrored")}, unity...)...))
}

func TestTheErrorNamesThePluginAndTheTest(t *testing.T) {
	r := compile(t, nil)
	result := scan(t, r, Options{Role: "client", TestAt: testAt}, echo(1, "x"), "[Error  :   Windows] no glass",
		"[Error  : Unity Log] IOException: shut", "Stack trace:", "System.IO.Open ()", "Doors.Hinge.Load () (at <1>:0)",
		"[Info   :  Innocent] hello", "IOException: shut", "  at Roofs.Beam.Load ()")
	wantError(t, r.Verdict(result), `client, line 2: unknown-error from Windows during "opens"`,
		"unknown-error from Doors during", "unity-exception from Roofs during")
	wantError(t, r.Verdict(result), `expected = { "[Error  :   Windows] no glass" }`)
}

func TestTheSuggestedEntriesWorkWhenPasted(t *testing.T) {
	r := compile(t, map[string]Rule{
		"own":        {Severity: Failure, Line: `hinge \d+`, Frame: `\bDoors\.`, Reason: `it's "ours"`},
		unknownError: {Expected: []string{"[Error  :a] known"}, Reason: "harmless"},
	})
	log := []string{
		"[Error  :a] known", "[Error  :a] \"C:\\new\"\t]] \x1b[31m \xff\x001 é\u00a0 ", "[Error  :b] " + strings.Repeat("long ", 200),
		"01/02/2027 03:04:05: hinge 4", "Doors.Open", "", "IOException: " + strings.Repeat("é", 600), "[Warning:c] TypeLoadException",
	}
	pasted := paste(t, r.Verdict(scan(t, r, Options{}, log...)).Error())
	log[3] = "02/02/2027 09:09:09: hinge 4"
	if result := scan(t, compile(t, pasted), Options{}, log...); result.Failed || pasted["own"].Frame != `\bDoors\.` {
		t.Errorf("with %v\nfound %+v", pasted, result.Findings)
	}
}

// paste reads the `log_scan` table that a failure printed.
func paste(t *testing.T, printed string) (table map[string]Rule) {
	t.Helper()
	_, entry, _ := strings.Cut(printed, "vtlua.lua:")
	state := lua.NewState()
	defer state.Close()
	if err := state.DoString("return ({" + entry + "}).log_scan"); err != nil {
		t.Fatal(err, entry)
	}
	if err := decode.Into(plain(state.Get(-1)), &table); err != nil {
		t.Fatal(err)
	}
	return table
}

func plain(value lua.LValue) any {
	table, ok := value.(*lua.LTable)
	if !ok {
		return value.String()
	}
	var list []any
	var object decode.Object
	table.ForEach(func(key, item lua.LValue) {
		list, object = append(list, plain(item)), append(object, decode.Member{Key: key.String(), Value: plain(item)})
	})
	if table.Len() > 0 {
		return list
	}
	return object
}

func TestUnitysOwnLineIsNotBlamedOnThePluginBeforeIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "Player.log")
	text := "[Info   :valheimCLI] CLI client connected\nThe referenced script on this Behaviour is missing!\n"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	found := compile(t, nil).Scan(t.Context(), path, Options{BepInEx: &Result{}}).Findings
	if len(found) != 1 || found[0].Source != "" {
		t.Errorf("found %s, want one finding without a source", asJSON(found))
	}
}
