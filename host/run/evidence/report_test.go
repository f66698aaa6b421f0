package evidence

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/formats/logs"
)

func scan(t *testing.T, r *Report, text string) (*logs.Rules, *logs.Result) {
	rules, _ := logs.Compile(nil)
	result := rules.Scan(t.Context(), written(t, filepath.Join(t.TempDir(), "LogOutput.log"), text),
		logs.Options{Role: "client BepInEx log", TestAt: func(int) logs.Test { return logs.Test{Name: "opens"} }})
	r.Scanned(rules, result)
	return rules, result
}

func TestOnlyACompleteAndCleanRunPasses(t *testing.T) {
	const pass, skip fault.Kind = "pass", "skip"
	type step struct {
		Phase
		fault.Kind
	}
	for _, c := range []struct {
		exit  int
		steps []step
	}{
		{0, []step{{Scenario, pass}}},
		{0, []step{{Setup, pass}, {Scenario, pass}, {Scenario, skip}, {Cleanup, pass}}},
		{1, nil},
		{1, []step{{Setup, pass}, {Cleanup, pass}}},
		{1, []step{{Scenario, skip}}},
		{1, []step{{Scenario, fault.Assertion}}},
		{1, []step{{Scenario, fault.Refused}}},
		{1, []step{{Scenario, fault.Invalid}}},
		{1, []step{{Scenario, fault.Exited}}},
		{1, []step{{Scenario, pass}, {Cleanup, fault.Failed}}},
		{1, []step{{Setup, fault.Exited}, {Scenario, fault.Refused}}},
		{1, []step{{Setup, fault.Timeout}, {Scenario, fault.Timeout}}},
		{2, []step{{Scenario, fault.Assertion}, {Scenario, fault.Syntax}}},
		{2, []step{{Preflight, fault.Syntax}}},
		{2, []step{{Setup, fault.Usage}}},
		{3, []step{{Preflight, fault.Failed}}},
		{3, []step{{Setup, fault.Invalid}, {Scenario, fault.Invalid}}},
		{3, []step{{Setup, fault.Refused}}},
		{3, []step{{Scenario, fault.Pins}, {Scenario, fault.Syntax}}},
		{3, []step{{Scenario, fault.UnknownOutcome}}},
		{3, []step{{Scenario, pass}, {Cleanup, fault.Interrupted}}},
	} {
		r := open(t)
		for _, s := range c.steps {
			switch step := r.Begin(s.Phase, "step", StepOptions{}); s.Kind {
			case pass:
				_ = step.End(nil)
			case skip:
				step.Skip("pending")
			default:
				_ = step.End(fault.New(s.Kind, "no"))
			}
		}
		result := r.Finish(nil)
		failures := strings.Contains(content(t, r.Dir(), JUnitFile), "<failure")
		if result.ExitCode != c.exit || r.Result().ExitCode != c.exit || result.Passed != (c.exit == 0) || failures == result.Passed {
			t.Errorf("%v: exit %d, passed %v, JUnit has failures %v", c.steps, result.ExitCode, result.Passed, failures)
		}
	}
}

func TestTheWorstOfJoinedErrorsGivesTheExitCode(t *testing.T) {
	r := open(t)
	_ = r.Begin(Scenario, "a", StepOptions{}).End(errors.Join(fault.New(fault.Assertion, "no"), fault.New(fault.Pins, "drift")))
	if code := r.Finish(nil).ExitCode; code != 3 {
		t.Error(code)
	}
}

func TestAKilledRunnerLeavesNoPass(t *testing.T) {
	r := open(t)
	for range 2 {
		stored, err := Read(r.Dir())
		if err != nil || stored.Passed || stored.ScenarioPassed || stored.Finished || stored.ExitCode != 3 ||
			!strings.Contains(content(t, r.Dir(), JUnitFile), "the run did not finish") {
			t.Errorf("%v, %+v", err, stored)
		}
		_ = r.Begin(Scenario, "a", StepOptions{}).End(nil)
		_ = r.Write()
	}
}

func TestFinishFailsWhatIsStillRunning(t *testing.T) {
	r := open(t)
	_ = r.Begin(Scenario, "a", StepOptions{}).End(nil)
	late := r.Begin(Scenario, "b", StepOptions{})
	r.Finish(nil)
	if _ = late.End(nil); r.Result().ExitCode != 3 {
		t.Errorf("%+v", r.Result().Steps)
	}
}

func TestAFailureOutsideAnyStepIsRecordedOnce(t *testing.T) {
	r := open(t)
	known := fault.New(fault.Timeout, "no menu")
	_ = r.Begin(Setup, "launch", StepOptions{}).End(fault.At("client", known))
	steps := r.Finish(errors.Join(known, errors.New("a panic"))).Steps
	if len(steps) != 2 || steps[1].Name != "runner failed" || steps[1].Phase != Setup || steps[1].Error != "a panic" {
		t.Errorf("%+v", steps)
	}
}

func TestAFailedScanIsNoPassAndIsExplainedOnce(t *testing.T) {
	for _, withStep := range []bool{false, true} {
		r := open(t)
		_ = r.Begin(Scenario, "opens", StepOptions{}).End(nil)
		rules, scanned := scan(t, r, "[Error  :     Doors] hinge missing\n")
		if withStep {
			_ = r.Begin(Cleanup, ScanStep, StepOptions{Purpose: LogScan}).End(rules.Verdict(scanned))
		}
		result := r.Finish(nil)
		if result.ExitCode != 1 || len(result.Steps) != 2 || !strings.Contains(result.Steps[1].Error, "hinge missing") || len(result.Logs) != 1 {
			t.Errorf("%+v", result)
		}
		if f := result.Findings[0]; !f.Failed || f.Test != "opens" || f.Plugin != "Doors" || !strings.Contains(f.Fix, "log_scan") {
			t.Errorf("%+v", f)
		}
	}
}

func TestTheResultKeepsValheimTestingsShape(t *testing.T) {
	r := open(t)
	r.Plugins("client", map[string]string{"ex.doors": "aa"})
	r.PinOrigin("client.installPins", "plan")
	r.Provenance("role", "host")
	step := r.Begin(Scenario, "opens", StepOptions{Test: true, File: "a_spec.lua", Line: 3})
	_ = r.Attach(Attachment{Kind: "terrain", File: written(t, r.Reserve("evidence/terrain-001.json"), "abc")})
	_ = step.End(nil)
	r.Finish(nil)
	got := strings.Join(strings.Fields(content(t, r.Dir(), ResultFile)), "")
	for _, want := range []string{
		`{"Schema":5,"Name":"doors","Provenance":{"role":"host"},"Toolkit":{"Packages":[{"Id":"vtlua",`,
		`"Plugins":{"client":{"ex.doors":"aa"}},"Steps":[{"Name":"opens","Passed":true,"Seconds":`,
		`"Error":"","Phase":"Scenario","Test":true,"File":"a_spec.lua","Line":3,`,
		`"Logs":[],"Evidence":[{"Kind":"terrain","Site":"","WorldUid":"","File":"evidence/terrain-001.json","Sha256":"ba7816bf8f01cfea`,
		`"Passed":true,"PreflightPassed":true,"RuntimeReady":true,"ScenarioPassed":true,"CleanupVerified":false,"Pinning":"strict",`,
		`"PinOrigins":{"client.installPins":"plan"}`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
}

func TestReadRefusesWhatIsNoResultOfOurs(t *testing.T) {
	for text, want := range map[string]string{"{": "is no result of a run", `{"Schema":5}`: "has format 0"} {
		dir := t.TempDir()
		written(t, filepath.Join(dir, ResultFile), text)
		if _, err := Read(dir); !fault.Is(err, fault.Invalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestJUnitKeepsAnyTextAsText(t *testing.T) {
	const text, shown = "</testcase>]]>\"&\x1b[2J\x00\xff\u202e\nend", `</testcase>]]>"&\x1b[2J\x00\xff\u{202e}` + "\nend"
	r := open(t)
	_ = r.Begin(Scenario, text, StepOptions{File: text}).End(errors.New(text))
	r.Begin(Scenario, "later", StepOptions{}).Skip(text)
	r.Finish(nil)
	var got struct {
		Suites []struct {
			Name    string `xml:"name,attr"`
			Skipped int    `xml:"skipped,attr"`
			Cases   []struct {
				Name    string    `xml:"name,attr"`
				Failure string    `xml:"failure"`
				Skipped *struct{} `xml:"skipped"`
			} `xml:"testcase"`
		} `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(content(t, r.Dir(), JUnitFile)), &got); err != nil || len(got.Suites) != 4 {
		t.Fatal(err, got)
	}
	if s := got.Suites[2]; s.Name != "doors / scenario" || s.Skipped != 1 || s.Cases[0].Name != shown || s.Cases[0].Failure != shown || s.Cases[1].Skipped == nil {
		t.Errorf("%+v", s)
	}
}

func TestTraceLines(t *testing.T) {
	r := open(t)
	trace := r.Trace("client", "client-commands.jsonl")
	identity := "OK: steamId=76561198000000001, playFabId=A1B2C3D4E5F60718, backend=PlayFab, connectionStatus=Connected, server=steam/76561198000000002/10.0.0.1:2456"
	reply := &Reply{Ok: true, Output: []string{identity}}
	trace.Record(Command{Text: "cli_multiplayer_identity", Reply: reply})
	r.Begin(Scenario, "opens", StepOptions{})
	trace.Record(Command{Text: "pos", Err: errors.New("lost"), Duration: time.Second / 4})
	got := regexp.MustCompile(`"\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z"`).ReplaceAllString(content(t, r.Dir(), "client-commands.jsonl"), "T")
	want := `{"utc":T,"command":"cli_multiplayer_identity","reply":{"Command":"cli_multiplayer_identity","Ok":true,"ErrorCode":"","Message":"",` +
		`"Output":["OK: steamId=[redacted], playFabId=[redacted], backend=PlayFab, connectionStatus=Connected, server=[redacted]"]},"seconds":0}
{"utc":T,"command":"pos","error":"lost","step":"opens","seconds":0.25}
`
	if got != want || reply.Output[0] != identity {
		t.Errorf("got %s and the caller's %s", got, reply.Output)
	}
}

func TestParallelStepsKeepTheEndOfTheirOwnCommands(t *testing.T) {
	r := open(t)
	test := r.Begin(Scenario, "opens", StepOptions{Test: true})
	var boots sync.WaitGroup
	for _, actor := range []string{"client", "server"} {
		step := r.Begin(Setup, actor, StepOptions{Actor: actor})
		boots.Go(func() {
			trace := r.Trace(actor, "commands.jsonl")
			for i := range 100 {
				trace.Record(Command{Text: "cli_expect", Routine: true})
				trace.Record(Command{Text: fmt.Sprint(actor, i), Reply: &Reply{Message: strings.Repeat("x", 2000)}})
				r.Result()
			}
			_ = step.End(nil)
		})
	}
	boots.Wait()
	_ = test.End(nil)
	steps := r.Finish(nil).Steps
	for _, s := range steps[:2] {
		last := s.Commands[len(s.Commands)-1]
		if s.CommandCount != 100 || len(s.Commands) != tailCommands || last.Command != s.Name+"99" || len(last.Answer) > 600 || s.Parent != steps[2].ID {
			t.Errorf("%+v", s)
		}
	}
	if steps[2].CommandCount != 200 {
		t.Errorf("%+v", steps[2])
	}
}

func TestNoSinkHoldsThePassword(t *testing.T) {
	const password = `hunter"<2`
	r := open(t, password)
	var events strings.Builder
	r.Subscribe(func(e Event) { _ = json.NewEncoder(&events).Encode(e) })
	step := r.Begin(Scenario, password, StepOptions{File: password, Tags: []string{password}})
	r.Print(password)
	r.Progress("", password, NoFraction)
	r.Note(password, password)
	r.Provenance("arguments", "-password "+password)
	r.Trace("server", "connection-1.jsonl").Record(Command{Text: password, Reply: &Reply{Output: []string{strings.Repeat("x", tailBytes-7) + password}}})
	step.Log("server", "game-0.log", []string{password})
	_, _ = r.WriteJSON(password, map[string]any{password: `{"p":"hunter\"<2"}`})
	file, _ := r.Create("split.log")
	_, _ = io.WriteString(file, password[:3])
	_, _ = io.WriteString(file, password[3:])
	_, _ = r.Keep("kept.log", written(t, filepath.Join(t.TempDir(), "a.log"), password))
	scan(t, r, "[Error  :     Doors] "+password+"\n")
	_ = step.End(fault.At(password, errors.New(password)))
	result := r.Finish(nil)

	if strings.Contains(fmt.Sprint(events.String(), result.Steps[0].Logs), "hunter") || r.Err() != nil {
		t.Error(events.String(), r.Err())
	}
	_ = filepath.WalkDir(r.Dir(), func(path string, entry fs.DirEntry, _ error) error {
		if entry.IsDir() || entry.Name() == claimFile {
			return nil
		}
		if text := content(t, path); strings.Contains(path+text, "hunter") || !strings.Contains(text, "[redacted]") {
			t.Errorf("%s: %s", path, text)
		}
		return nil
	})
}

func TestAPasswordThatIsOneOfOurWordsSpoilsNoResult(t *testing.T) {
	r := open(t, "Passed", "Scenario", "0")
	_ = r.Begin(Scenario, "opens", StepOptions{}).End(nil)
	r.Finish(nil)
	if stored, err := Read(r.Dir()); err != nil || !stored.Passed || stored.Steps[0].Phase != Scenario {
		t.Error(stored, err)
	}
}
