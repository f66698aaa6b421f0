//go:build !windows

package main

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

// patience is how long a wait may last before its test counts as hung.
const patience = time.Minute

var escapeSequence = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]|\r`)

// console is vtlua on a pseudo-terminal.
type console struct {
	t      *testing.T
	cmd    *exec.Cmd
	tty    *os.File
	chunks chan string // closed once the terminal is
	raw    string
	read   int // how much of the text the waits have passed
}

// console starts vtlua on a terminal of its own, and ends it with the test.
func (s *sandbox) console(t *testing.T, args ...string) *console {
	t.Helper()
	cmd := s.command(context.Background(), args...)
	cmd.Env = append(cmd.Env, "TERM=xterm", "NO_COLOR=1", "CI=")
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 200})
	if err != nil {
		t.Fatal(err)
	}
	c := &console{t: t, cmd: cmd, tty: tty, chunks: make(chan string, 1<<14)}
	go func() {
		defer close(c.chunks)
		for buffer := make([]byte, 32<<10); ; {
			n, err := tty.Read(buffer)
			if c.chunks <- string(buffer[:n]); err != nil {
				return
			}
		}
	}()
	t.Cleanup(func() {
		if cmd.ProcessState == nil {
			_ = cmd.Process.Signal(syscall.SIGTERM) // so that it stops its games
			c.exit()
		}
		_ = tty.Close()
	})
	return c
}

// text is all that was shown so far, without escape sequences and carriage returns.
func (c *console) text() string { return escapeSequence.ReplaceAllString(c.raw, "") }

// send types keys: "\r" is Enter, "\x03" Ctrl-C and "\x04" Ctrl-D.
func (c *console) send(keys string) {
	c.t.Helper()
	if _, err := c.tty.WriteString(keys); err != nil {
		c.t.Fatal(err)
	}
}

// expect waits for text to show after the last match, and returns what lay between.
func (c *console) expect(text string) (before string) {
	c.t.Helper()
	for hung := time.After(patience); ; {
		if before, _, found := strings.Cut(c.text()[c.read:], text); found {
			c.read += len(before) + len(text)
			return before
		}
		if !c.more(hung) {
			c.t.Fatalf("vtlua ended without showing %q:\n%s", text, c.text())
		}
	}
}

func (c *console) more(hung <-chan time.Time) bool {
	c.t.Helper()
	select {
	case chunk, open := <-c.chunks:
		c.raw += chunk
		return open
	case <-hung:
		_ = c.cmd.Process.Signal(syscall.SIGTERM)
		c.t.Fatalf("vtlua hangs; the waits have passed %d bytes of:\n%s", c.read, c.text())
		return false
	}
}

// exit waits for vtlua to end, and returns its exit code.
func (c *console) exit() int {
	c.t.Helper()
	for hung := time.After(patience); c.more(hung); {
	}
	_ = c.cmd.Wait() // the code says it all
	if dumped(c.raw) {
		c.t.Fatalf("vtlua dumped a stack:\n%s", c.text())
	}
	return c.cmd.ProcessState.ExitCode()
}
