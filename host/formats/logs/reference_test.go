package logs

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var (
	headerLine    = regexp.MustCompile(`^\[(Info|Message|Warning|Error|Fatal|Debug) *:[^\]]*\]`)
	timestampLine = regexp.MustCompile(`^\d{2}/\d{2}/\d{4} \d{2}:\d{2}:\d{2}:`)
	exceptionLine = regexp.MustCompile(`^(?:[A-Za-z_]\w*\.)*\w*Exception(?::|$)`)
	echoLine      = regexp.MustCompile(`^\[(?:Info   :valheimCLI\] (?:Queued CLI command #(\d{1,9}) \(timeout .*|Executing CLI command #(\d{1,9}))|` +
		`Warning:valheimCLI\] CLI command #(\d{1,9}) timed out after .*):`)
)

// reference scans as the manual describes it: every pattern on every line. It
// checks the sieve and the blocks, and leaves out the patterns that yield.
func reference(r *Rules, log string) (counts []Count, findings []string) {
	lines := strings.Split(strings.TrimPrefix(log, utf8BOM), "\n")
	offsets := []int{len(log) - len(strings.TrimPrefix(log, utf8BOM))}
	for i, line := range lines {
		offsets = append(offsets, offsets[i]+len(line)+1)
		lines[i] = strings.TrimRight(line, "\r")
	}
	if offsets[len(lines)-1] == len(log) {
		lines = lines[:len(lines)-1]
	}
	boundary := func(line string) bool {
		return blank(line) || headerLine.MatchString(line) || timestampLine.MatchString(line)
	}
	frames := func(i int) (frames []string) {
		for i++; i < len(lines) && len(frames) < 20 && !boundary(lines[i]) && !exceptionLine.MatchString(lines[i]); i++ {
			frames = append(frames, lines[i])
		}
		return frames
	}
	matched := make([][]string, len(lines))
	for i, line := range lines {
		for _, p := range r.patterns {
			if p.line != nil && !p.yields && !echoLine.MatchString(line) && p.line.MatchString(line) && (p.frame == nil || slices.ContainsFunc(frames(i), p.frame.MatchString)) {
				matched[i] = append(matched[i], p.name)
			}
		}
	}
	byName := map[string]*Count{}
	counts = make([]Count, len(r.patterns))
	for i, p := range r.patterns {
		counts[i], byName[p.name] = Count{Pattern: p.name, Severity: p.severity}, &counts[i]
		if p.rule.Reason != "" {
			counts[i].Reason = &p.rule.Reason
		}
	}
	unknown, echo := "", 0
	for i, line := range lines {
		if m := echoLine.FindStringSubmatch(line); m != nil {
			id, _ := strconv.Atoi(m[1] + m[2] + m[3])
			echo = max(echo, id)
		}
		if boundary(line) {
			unknown = ""
		}
		names := matched[i]
		if m := headerLine.FindStringSubmatch(line); m != nil {
			unknown = map[string]string{"Warning": unknownWarning, "Error": unknownError, "Fatal": unknownError}[m[1]]
			quiet := names == nil
			for j := i + 1; j < len(lines) && !boundary(lines[j]); j++ {
				quiet = quiet && matched[j] == nil
			}
			if quiet && unknown != "" {
				names = []string{unknown}
			}
		} else if names == nil && unknown == "" && exceptionLine.MatchString(line) {
			names = []string{unityException}
		}
		for _, name := range names {
			c := byName[name]
			if slices.ContainsFunc(r.find(name).rule.Expected, func(text string) bool {
				inFrame := slices.ContainsFunc(frames(i), func(frame string) bool { return strings.Contains(frame, text) })
				return line == text || name != unknownError && strings.Contains(line, text) || name == unityException && inFrame
			}) {
				if c.Expected++; c.Expected == 1 {
					c.FirstExpected = new(quote([]byte(line)))
				}
				continue
			}
			if c.Count++; c.Count == 1 {
				c.FirstLine, c.First = new(i+1), new(quote([]byte(line)))
			}
			if c.Count <= maxPerTest {
				findings = append(findings, fmt.Sprint(name, i+1, offsets[i], echo, quote([]byte(line))))
			}
		}
	}
	return counts, findings
}

// pieces make lines of every kind, and near misses of them.
var pieces = []string{
	"\n", "\n", "\n", "\n", "\n", "\n", "\r\n", "\r\n", "\n\n", " ", "\t", "\r", ":", ".", "]", "[", "x", "7", "é", "\xff", "\x00",
	"\n[Info   :   BepInEx] ", "\n[Warning:     Doors] ", "\n[Error  : Unity Log] ", "\n[Fatal:]", "\n[Debug  :", "\n[Errors :a]", "\n[Message:a]",
	"\n01/02/2027 03:04:05: ", "01/02/2027 03:04:5:", "Exception", "\nSystem.IO.IOException: ", "\n9.Exception", "\nNullReferenceException",
	"\n  at ZNetScene.RemoveObjects ()", "\n  at System.Linq.Any ()", "\n(wrapper dynamic) X", "\nApple.Core.Init", "\nDllNotFoundException: x",
	"MissingMethodException", "MissingFieldException", "TypeLoadException", "Missing prefab hash: ", "-12", "Failed to find rpc method",
	"AccessTools.Method: Could not find ", "The referenced script", " is missing", "Shader Unsupported", "not supported on this GPU",
	"Undefined target method for reverse patch method", "UnpatchAll has been called - This will remove ALL", "\nAsyncResourceUpload failed.",
	"Failed to play intro cinematic", "\n[Info   :valheimCLI] Queued CLI command #4 (timeout 30s): ", "\n[Info   :valheimCLI] Executing CLI command #9: ",
	"\n[Warning:valheimCLI] CLI command #2 timed out after 1s: ", "hinge", "DOOR", "known", "\n[Error  :a] known\n",
	strings.Repeat("\n at Doors.Open ()", 19), strings.Repeat("é", 499),
}

var mixedRules = map[string]Rule{
	"short":          {Severity: Failure, Line: `hinge|x7+\.`, Reason: "r", Expected: []string{"known"}},
	"no-literal":     {Severity: Warning, Line: `(?i)door\b|^\x{FFFD}`, Frame: `^\s+at`, Reason: "r"},
	unityException:   {Expected: []string{"Linq"}, Reason: "r"},
	unknownError:     {Expected: []string{"[Error  :a] known"}, Reason: "r"},
	unknownWarning:   {Expected: []string{"known"}, Reason: "r"},
	"missing-script": {Severity: Failure, Reason: "r"},
}

func agreeWithReference(t *testing.T, r *Rules, log string, block int) {
	t.Helper()
	read := func(r *Rules, block int) (result Result) {
		if err := newScanner(r, Options{}, &result).read(context.Background(), strings.NewReader(log), block); err != nil {
			t.Fatal(err)
		}
		return result
	}
	if small, whole := read(r, block), read(r, len(log)+1); !reflect.DeepEqual(small, whole) {
		t.Fatalf("%q in blocks of %d:\n got %s\nwant %s", log, block, asJSON(small.Findings), asJSON(whole.Findings))
	}
	r = new(*r)
	r.patterns, r.loggedException, r.unityError = slices.DeleteFunc(slices.Clone(r.patterns), func(p pattern) bool { return p.yields }), -1, -1
	r.sieve = newSieve(r.patterns)
	result := read(r, block)
	var got []string
	listed := map[string]int{}
	for _, f := range result.Findings {
		if listed[f.Pattern]++; listed[f.Pattern] <= maxPerTest {
			got = append(got, fmt.Sprint(f.Pattern, f.Line, f.Offset, f.Echo, f.Text))
		}
	}
	for i := range result.Counts {
		result.Counts[i].FirstFrame = nil
	}
	counts, want := reference(r, log)
	if !slices.Equal(got, want) {
		t.Fatalf("findings of %q in blocks of %d:\n got %q\nwant %q", log, block, got, want)
	}
	if !reflect.DeepEqual(result.Counts, counts) {
		t.Fatalf("counts of %q in blocks of %d:\n got %s\nwant %s", log, block, asJSON(result.Counts), asJSON(counts))
	}
}

func randomLog(random *rand.Rand, n int) string {
	var log strings.Builder
	for range n {
		log.WriteString(pieces[random.IntN(len(pieces))])
	}
	return log.String()
}

func TestScanAgreesWithTheReference(t *testing.T) {
	r, random := compile(t, mixedRules), rand.New(rand.NewPCG(1, 2))
	for range 3 {
		agreeWithReference(t, r, randomLog(random, 4000), 1+random.IntN(2000))
	}
}

func FuzzScan(f *testing.F) {
	r, random := compile(f, mixedRules), rand.New(rand.NewPCG(3, 4))
	for range 10 {
		f.Add(utf8BOM+randomLog(random, 30), []byte{21, 2, 30}, uint8(40))
	}
	f.Fuzz(func(t *testing.T, log string, picks []byte, block uint8) {
		for _, pick := range picks[:min(len(picks), 200)] {
			log += pieces[int(pick)%len(pieces)]
		}
		if len(log) > maxLineBytes || strings.HasPrefix(log, "\xff\xfe") || strings.HasPrefix(log, "\xfe\xff") || hasPrefixes([]byte(log)) {
			t.Skip()
		}
		agreeWithReference(t, r, log, 1+int(block))
	})
}

// FuzzOwnPattern checks that the sieve never hides a match of an author's pattern.
func FuzzOwnPattern(f *testing.F) {
	f.Add(`(a long enough literal text|b{2,}c)+d?`, "x a long enough literal text\nbbbc")
	f.Add(`(?i:k)elvin|\x{FFFD}x|a\rb`, "\u212aelvin\n\xffx\na\rb")
	f.Add(`code 4[0-3]\d`, "code 404 in\ncode 504 in\ncode 444 in")
	f.Add(`a\db`, "a1b long line\na:b long line\na\xb0b long line\na9b long line")
	f.Fuzz(func(t *testing.T, line, log string) {
		r, err := Compile(map[string]Rule{"own": {Severity: Failure, Line: line, Reason: "r"}})
		if err == nil {
			agreeWithReference(t, r, "\n"+log, 64)
		}
	})
}
