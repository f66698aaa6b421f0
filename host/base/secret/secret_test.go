package secret

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
)

const password = `pä"ss <&w/ord`

func setOf(values ...string) *Set {
	s := &Set{}
	for _, value := range values {
		s.Add(value)
	}
	return s
}

func TestEverySpellingIsMasked(t *testing.T) {
	s := setOf(password)
	for _, spelling := range []string{
		password, `pä\"ss <&w/ord`, `pä\"ss \u003c\u0026w/ord`, `p\u00E4\u0022ss \u003C\u0026w/ord`,
		`pä&quot;ss &lt;&amp;w/ord`, `pä&#34;ss &lt;&amp;w/ord`, `p%C3%A4%22ss+%3C%26w%2Ford`, `p%C3%A4%22ss%20%3C%26w%2Ford`,
	} {
		if got := s.Redact("a " + spelling + " b"); got != "a [redacted] b" {
			t.Errorf("%s became %s", spelling, got)
		}
	}
}

func TestUTF16StaysReadable(t *testing.T) {
	for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
		if got := setOf(password).Redact(wide("a "+password+" b", order)); got != wide("a [redacted] b", order) {
			t.Errorf("%v: got %q", order, got)
		}
	}
}

func TestTheLongerOfTwoSecretsIsMaskedWhole(t *testing.T) {
	if got := setOf("hunter", "hunter2000").Redact("hunter2000 hunter"); got != "[redacted] [redacted]" {
		t.Error(got)
	}
}

func TestHowAStreamIsSplitDoesNotMatter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(n int) string {
		b := make([]byte, n)
		for i := range b {
			b[i] = "xy"[random.IntN(2)]
		}
		return string(b)
	}
	for range 3000 {
		first, second, text := word(1+random.IntN(6)), word(1+random.IntN(6)), word(random.IntN(40))
		s := setOf(first, second)
		var got bytes.Buffer
		w := s.Writer(&got)
		for rest := text; rest != ""; {
			n := 1 + random.IntN(min(len(rest), 7))
			_, _ = io.WriteString(w, rest[:n])
			rest = rest[n:]
		}
		w.Close()
		if want := s.Redact(text); got.String() != want || s.Contains(want) {
			t.Fatalf("secrets %s and %s in %s: streamed %s, whole %s", first, second, text, &got, want)
		}
	}
}

func TestAStreamHoldsBackOnlyWhatMayBeASecret(t *testing.T) {
	var got bytes.Buffer
	_, _ = io.WriteString(setOf("hunter2").Writer(&got), "a line\nhunt")
	if got.String() != "a line\n" {
		t.Errorf("got %q", &got)
	}
}

func TestRedactedJSONIsStillJSON(t *testing.T) {
	got := setOf("12345").RedactJSON([]byte(`{"a": 0.123456, "x12345": [12345, "is 12345", "\u00312345"]}`))
	if want := `{"a": 0.123456, "x[redacted]": ["[redacted]", "is [redacted]", "[redacted]"]}`; string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestVariablesAreHiddenInAnyCase(t *testing.T) {
	s := setOf()
	s.Hide("Valheim_Password")
	if !s.Hidden("VALHEIM_PASSWORD") || s.Hidden("PATH") {
		t.Error("the wrong variables are hidden")
	}
}

func TestAnEmptySetCostsNothing(t *testing.T) {
	text := strings.Repeat("x", 100)
	for _, s := range []*Set{nil, setOf("")} {
		if s.Redact(text) != text || s.Hidden("x") || testing.AllocsPerRun(10, func() { s.Redact(text) }) > 0 {
			t.Error("an empty set did something")
		}
	}
}

func FuzzRedactJSON(f *testing.F) {
	f.Add("12345", `{"a":[12345,"12345"]}`)
	f.Add(`"`, `["\"", {"\"" : 1}]`)
	f.Fuzz(func(t *testing.T, value, text string) {
		if got := setOf(value).RedactJSON([]byte(text)); json.Valid([]byte(text)) && !json.Valid(got) {
			t.Errorf("got %s", got)
		}
	})
}

func TestALogLosesItsIdentitiesWhereverItsBlocksEnd(t *testing.T) {
	const line = "Got connection SteamID 76561198000000001 with hunter2 on 5.4.23.5 at 0.76561198000000001\r\n"
	const want = "Got connection SteamID [redacted] with [redacted] on 5.4.23.5 at 0.76561198000000001\r\n"
	var s Set
	s.Add("hunter2")
	long := strings.Repeat("x", 200_000)
	var copied strings.Builder
	err := s.CopyLog(&copied, strings.NewReader(strings.Repeat(line, 3000)+long+"\npublic IP 198.51.100.9:2456"))
	if err != nil || copied.String() != strings.Repeat(want, 3000)+long+"\npublic IP [redacted]" {
		t.Errorf("%v: %.200s", err, copied.String())
	}
}
