package repl

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"vtlua/host/base/fault"
	"vtlua/host/base/secret"
	"vtlua/host/run/report"
)

// AtTerminal reports whether a person can edit lines. The editor draws on
// standard error, so that results can be redirected.
func AtTerminal() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd())) && report.EnableEscapes(os.Stderr)
}

// errDropped is Ctrl-C in a line that is being typed.
var errDropped = errors.New("dropped")

const (
	ctrlC = "\x03"
	// The library takes Ctrl-C for the end of the input, so it gets this key instead.
	dropKey = '\x1c'
	// At exactly this length the library ignores further keys.
	libraryLimit = 4096
)

// editor reads lines at a terminal, which is raw only while one is being typed:
// the rest of the time Ctrl-C is a signal, and output needs no care.
type editor struct {
	*term.Terminal
	history  *history
	complete func(before string) completion
	dropped  bool

	mu       sync.Mutex
	cooked   *term.State // nil unless the terminal is raw
	released bool
}

func newEditor(keys io.Reader, historyFile string, secrets *secret.Set, complete func(string) completion) *editor {
	e := &editor{history: openHistory(historyFile, secrets), complete: complete}
	e.Terminal = term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{&keyboard{keys: keys}, os.Stderr}, "")
	e.History, e.AutoCompleteCallback = e.history, e.key
	return e
}

// keyboard turns Ctrl-C into dropKey and Enter.
type keyboard struct {
	keys    io.Reader
	pending bytes.Buffer
}

func (k *keyboard) Read(p []byte) (int, error) {
	if k.pending.Len() == 0 {
		n, err := k.keys.Read(p)
		if n == 0 {
			return 0, err
		}
		k.pending.WriteString(strings.ReplaceAll(string(p[:n]), ctrlC, string(dropKey)+"\r"))
	}
	return k.pending.Read(p)
}

func (e *editor) ReadLine(prompt string) (string, error) {
	if err := e.setRaw(true); err != nil {
		return "", fault.From(err)
	}
	if width, height, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 0 {
		_ = e.SetSize(width, height) // the read fails too
	}
	e.SetPrompt(prompt)
	line, err := e.Terminal.ReadLine()
	_ = e.setRaw(false) // only a terminal that has gone refuses
	switch {
	case e.dropped:
		e.dropped = false
		return "", errDropped
	case err != nil && !errors.Is(err, term.ErrPasteIndicator):
		fmt.Fprintln(os.Stderr)
		return "", io.EOF
	}
	e.history.keep(line)
	return line, nil
}

func (e *editor) setRaw(raw bool) (err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if keys := int(os.Stdin.Fd()); raw && !e.released {
		e.cooked, err = term.MakeRaw(keys)
		e.SetBracketedPasteMode(true) // a pasted tab is then no key
	} else if e.cooked != nil {
		e.SetBracketedPasteMode(false)
		e.cooked, err = nil, term.Restore(keys, e.cooked)
	}
	return err
}

// release gives the terminal back, even while a line is being read.
func (e *editor) release() {
	e.mu.Lock()
	e.released = true
	e.mu.Unlock()
	_ = e.setRaw(false) // only a terminal that has gone refuses
}

func (e *editor) key(line string, at int, key rune) (string, int, bool) {
	switch {
	case key == dropKey:
		e.dropped = true
		return line + "^C", len(line) + 2, true
	case key == '\t':
		text := e.suggest(line[:at])
		return line[:at] + text + line[at:], at + len(text), true
	case key >= ' ' && utf8.ValidRune(key) && len(line) >= libraryLimit && utf8.RuneCountInString(line) == libraryLimit:
		return line[:at] + string(key) + line[at:], at + utf8.RuneLen(key), true
	}
	return "", 0, false
}

// suggest is what all completions go on with. When that is nothing, it lists them.
func (e *editor) suggest(before string) string {
	const mostShown = 200
	if strings.TrimSpace(before) == "" && before != "" {
		return "  "
	}
	c := e.complete(before)
	if len(c.words) == 0 {
		return ""
	}
	shared := c.words[0]
	for _, word := range c.words {
		for !strings.HasPrefix(word, shared) {
			shared = shared[:len(shared)-1]
		}
	}
	if shared == c.typed && len(c.words) > 1 {
		list := strings.Join(c.words[:min(len(c.words), mostShown)], "  ")
		if len(c.words) > mostShown {
			list += fmt.Sprintf("  and %d more", len(c.words)-mostShown)
		}
		_, _ = fmt.Fprintln(e, list)
	}
	return strings.ToValidUTF8(shared[len(c.typed):], "")
}

// maxLineBytes is the longest line that a pipe may bring.
const maxLineBytes = 16 << 20

// pipe reads lines in UTF-8, or after a byte order mark in UTF-16.
type pipe struct {
	io.Writer
	scanner *bufio.Scanner
}

func newPipe(input io.Reader) *pipe {
	scanner := bufio.NewScanner(transform.NewReader(input, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(nil, maxLineBytes)
	return &pipe{os.Stderr, scanner}
}

func (p *pipe) ReadLine(string) (string, error) {
	switch {
	case p.scanner.Scan():
		return p.scanner.Text(), nil
	case errors.Is(p.scanner.Err(), bufio.ErrTooLong):
		return "", fault.New(fault.Usage, "a line of the input is longer than %d MiB", maxLineBytes>>20)
	case p.scanner.Err() != nil:
		return "", fault.At("standard input", p.scanner.Err())
	}
	return "", io.EOF
}
