//go:build !windows

package report

import (
	"testing"

	"github.com/creack/pty"
)

func TestWhatATerminalMayShow(t *testing.T) {
	master, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer master.Close()
	defer tty.Close()
	for _, c := range []struct {
		ci, noColor, term string
		want              style
	}{
		{"", "", "xterm", style{live: true, coloured: true}},
		{"", "1", "xterm", style{live: true}},
		{"true", "", "xterm", style{}},
		{"", "", "dumb", style{}},
	} {
		t.Setenv("CI", c.ci)
		t.Setenv("NO_COLOR", c.noColor)
		t.Setenv("TERM", c.term)
		if got := styleOf(tty); got != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}
