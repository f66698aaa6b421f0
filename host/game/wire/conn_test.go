package wire

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// reading is a connection whose peer has sent text. Its buffer is small, so
// that short lines already span several reads.
func reading(text string, budget int) *Conn {
	return &Conn{reader: bufio.NewReaderSize(strings.NewReader(text), 16), budget: budget}
}

func TestAReplyIsReadByItsCount(t *testing.T) {
	want := []string{"END_OUTPUT", "", "OUTPUT:7", strings.Repeat("x", 300<<10)}
	for _, end := range []string{"\n", "\r\n"} {
		lines, err := reading("OUTPUT:4"+end+strings.Join(want, end)+end+"END_OUTPUT"+end, MaxReplyBytes).output()
		if err != nil || !slices.Equal(lines, want) {
			t.Errorf("with %q: got %.40q, %v", end, lines, err)
		}
	}
}

func TestAGarbledReplyIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"HTTP/1.1 400\n":                        `expected OUTPUT:, got "HTTP/1.1 400"`,
		"OUTPUT:-1\n":                           `counts "-1" lines`,
		"OUTPUT:1000001\n":                      "the limit is 1000000",
		"OUTPUT:1\none\ntwo\n":                  `expected END_OUTPUT, got "two"`,
		"OUTPUT:1\n" + strings.Repeat("x", 200): "larger than the limit",
	} {
		if _, err := reading(text, 100).output(); !errors.Is(err, ErrGarbled) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}

func TestACommandsHelpMaySpanLines(t *testing.T) {
	listed, err := reading("COMMANDS:3\nfly|on|off|cheat\ndoor|Opens.\r\n\nUsage: door|\nbare||\nEND_COMMANDS\n", MaxReplyBytes).listing()
	want := []Listed{{"fly", "on|off", true}, {"door", "Opens.\n\nUsage: door", false}, {"bare", "", false}}
	if err != nil || !slices.Equal(listed, want) {
		t.Errorf("got %v, %v", listed, err)
	}
}

func FuzzListing(f *testing.F) {
	f.Add("COMMANDS:2\na|b\nc|cheat\n|\nEND_COMMANDS\n")
	f.Fuzz(func(t *testing.T, text string) {
		listed, err := reading(text, MaxReplyBytes).listing()
		if err == nil && !strings.Contains(text, "\nEND_COMMANDS") || len(listed) > strings.Count(text, "|") {
			t.Fatalf("read %v, %v", listed, err)
		}
	})
}

// What the reader accepts, it also accepts when framed anew, and never cut short.
func FuzzOutput(f *testing.F) {
	f.Add("OUTPUT:2\r\nOK: a=1, b=2\r\n\r\nEND_OUTPUT\r\n")
	f.Add("OUTPUT:1\nEND_OUTPUT\nEND_OUTPUT\n")
	f.Add("OUTPUT:999999\n")
	f.Fuzz(func(t *testing.T, text string) {
		lines, err := reading(text, MaxReplyBytes).output()
		if err != nil {
			return
		}
		framed := fmt.Sprintf("OUTPUT:%d\r\n%s\r\n", len(lines), strings.Join(append(slices.Clone(lines), "END_OUTPUT"), "\r\n"))
		if again, err := reading(framed, MaxReplyBytes).output(); err != nil || !slices.Equal(again, lines) {
			t.Fatalf("%q reads back as %q, %v", lines, again, err)
		}
		if _, err := reading(framed[:len(text)%len(framed)], MaxReplyBytes).output(); err == nil {
			t.Fatalf("a part of %q was accepted", framed)
		}
		for key, value := range ParseFields(strings.Join(lines, " ")) {
			if !strings.Contains(text, key+"="+value) {
				t.Fatalf("the field %q=%q is not in the reply", key, value)
			}
		}
	})
}
