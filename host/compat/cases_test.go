package compat_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"vtlua/host/compat"
	"vtlua/internal/fixture"
)

func dll(name string) string { return filepath.Join(fixture.Repository(), "testdata/dll/compat", name) }

func source(name string) string { return filepath.Join(dll("../src/compat"), name) }

func check(t testing.TB, in compat.Input) *compat.Report {
	t.Helper()
	report, err := compat.Check(t.Context(), in)
	fixture.Must(t, err)
	fixture.Must(t, report.Problems)
	return report
}

func brief(f *compat.Finding) string {
	return string(f.Severity) + " " + string(f.Kind) + " " + f.Target
}

// A testCase is a line of Cases.cs.
type testCase struct {
	class, want string
	throws      bool
	findings    []*compat.Finding
}

func checkCases(t *testing.T, against ...string) (cases []*testCase) {
	text, err := os.ReadFile(source("Cases.cs"))
	fixture.Must(t, err)
	byClass := map[string]*testCase{}
	for _, line := range regexp.MustCompile(`(?m)^.*?\bclass (\w+).*} //=( throws)?(.*)$`).FindAllStringSubmatch(string(text), -1) {
		byClass[line[1]] = &testCase{class: line[1], throws: line[2] != "", want: strings.TrimSpace(line[3])}
		cases = append(cases, byClass[line[1]])
	}
	if len(cases) != strings.Count(string(text), "} //=") {
		t.Fatalf("only %d cases were read", len(cases))
	}
	for _, f := range check(t, compat.Input{Mods: []string{dll("Cases.dll")}, Against: against}).Mods[0].Findings {
		for _, user := range f.UsedBy {
			c := byClass[strings.FieldsFunc(user, func(r rune) bool { return r == ':' || r == '/' })[0]]
			if !slices.Contains(c.findings, f) {
				c.findings = append(c.findings, f)
			}
		}
	}
	return cases
}

func (c *testCase) expect(t *testing.T, want string) {
	t.Helper()
	var got, messages []string
	for _, f := range c.findings {
		got, messages = append(got, brief(f)), append(messages, f.Message)
	}
	if strings.Join(got, "; ") != want {
		t.Errorf("%s: got %q, want %q\n%s", c.class, got, want, strings.Join(messages, "\n"))
	}
}

func TestEachCaseGetsItsFinding(t *testing.T) {
	for _, c := range checkCases(t, dll("new")) {
		c.expect(t, c.want)
	}
}

func TestNoCaseGetsAFindingOnTheGameItWasBuiltFor(t *testing.T) {
	for _, c := range checkCases(t, dll("old")) {
		c.expect(t, "")
	}
}

// Mono and HarmonyX are the judges of the rules: an error throws there, a case
// without a finding does not, and a finding knows the exception when it sees it.
func TestEachCaseBehavesSoOnMonoWithTheRealHarmonyX(t *testing.T) {
	core := filepath.Join(fixture.RealLoader(t), "BepInEx", "core")
	if _, err := exec.LookPath("mcs"); err != nil {
		t.Skip("needs Mono and its compiler")
	}
	runner := filepath.Join(t.TempDir(), "Runner.exe")
	if output, err := exec.Command("mcs", "-warnaserror", "-out:"+runner, "-r:"+filepath.Join(core, "0Harmony.dll"), source("Runner.cs")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for _, game := range []string{"old", "new"} {
		cases, mono := checkCases(t, dll(game), core, "/usr/lib/mono/4.5/mscorlib.dll"), exec.Command("mono", runner)
		for _, c := range cases {
			mono.Args = append(mono.Args, c.class)
		}
		mono.Env = append(os.Environ(), "MONO_PATH="+strings.Join([]string{dll(game), dll(""), core}, ":"))
		output, err := mono.Output()
		fixture.Must(t, err)
		for _, c := range cases {
			if game == "old" {
				c.want, c.throws = "", false
			}
			c.expect(t, c.want)
			_, rest, ran := strings.Cut("\n"+string(output), "\n"+c.class+"\t")
			thrown, _, _ := strings.Cut(rest, "\n")
			isError := strings.HasPrefix(c.want, "error")
			if !ran || (thrown != "") != c.throws || isError && !c.throws || c.want == "" && c.throws {
				t.Errorf("%s on the %s game: want %q and throws=%v, and Mono says %.400q", c.class, game, c.want, c.throws, thrown)
			} else if (isError || strings.Contains(c.want, "access")) && len(c.findings) > 0 && !c.findings[0].Explains(thrown) {
				t.Errorf("%s: the finding does not explain %.600q", c.class, thrown)
			}
		}
	}
}
