package console

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Whatever else a reply holds, an error line refuses it, the plugin's verdict
// names it, and a note about dropped lines changes nothing.
func FuzzJudge(f *testing.F) {
	f.Add("usage: none\nOK: fine")
	f.Add("ERROR: code=\nOK: fine")
	f.Add("Executed: probe\n")
	f.Add("EXTENSION_RESULT {\"message\":\"That command is a cheat\"}\nOK: EXTENSION")
	f.Fuzz(func(t *testing.T, text string) {
		lines := slices.Clip(strings.Split(text, "\n"))
		reply, class := judge("probe", lines)
		if reply.Accepted != (reply.Refusal() == nil) || reply.Accepted && class != "" {
			t.Fatalf("accepted %v with the code %q and the class %q", reply.Accepted, reply.Code, class)
		}
		if noted, _ := judge("probe", append(lines, "NOTE: dropped 2 late output line(s) from request #4")); noted.Code != reply.Code {
			t.Fatalf("a note turned the code %q into %q", reply.Code, noted.Code)
		}
		if failed, _ := judge("probe", append(lines, "ERROR: no", "OK: yes")); failed.Accepted {
			t.Fatal("an error line was accepted")
		}
		if drifted, _ := judge("probe", append(lines, "ERROR: code=expectation_mismatch mismatches=1")); drifted.Code != "expectation_mismatch" {
			t.Fatalf("a mismatch has the code %q", drifted.Code)
		}
	})
}

func FuzzNumbersKeepTheirValueWithoutASeparator(f *testing.F) {
	for _, n := range []float64{33.5, -0.05, 120, 1e-9, 0.1 + 0.2} {
		f.Add(n)
	}
	f.Fuzz(func(t *testing.T, n float64) {
		word, err := token(n)
		if err != nil {
			if math.Abs(n) < 1<<53 {
				t.Fatal(err)
			}
			return
		}
		sent := withoutSeparator(word)
		if read, err := strconv.ParseFloat(sent, 64); err != nil || read != n || strings.ContainsAny(sent, ".,") {
			t.Fatalf("%v is sent as %s", n, sent)
		}
	})
}
