package repl

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/sirupsen/logrus"

	"vtlua/host/base/secret"
	"vtlua/host/run/report"
)

const mostRemembered = 1000

// history is a person's lines, the oldest first. Its file is only ever a
// convenience, so a failure to use it is no error.
type history struct {
	file    string
	lines   []string
	secrets *secret.Set
	// A password that vtlua was not told of shows only by its surroundings: the
	// word, or a second argument of a command that joins or hosts.
	suspect *regexp.Regexp
}

func openHistory(file string, secrets *secret.Set) *history {
	h := &history{file: file, secrets: secrets,
		suspect: regexp.MustCompile(`(?i)password|passwd|(?:\b(?:cli_)?connect(?:_direct|_\w+_user)?|cli_start_\w+_world)["']?[\s,]+[^\s,]+[\s,]+\S`)}
	text, _ := os.ReadFile(file)
	for line := range strings.Lines(string(text)) {
		h.lines = append(h.lines, report.Sanitize(strings.TrimRight(line, "\r\n")))
	}
	if extra := len(h.lines) - mostRemembered; extra > mostRemembered {
		h.lines = h.lines[extra:]
		h.write(os.O_TRUNC, h.lines...)
	}
	return h
}

// Add does nothing: the library would add a line that was dropped.
func (h *history) Add(string) {}

func (h *history) Len() int { return len(h.lines) }

func (h *history) At(back int) string { return h.lines[len(h.lines)-1-back] }

func (h *history) keep(line string) {
	if strings.TrimSpace(line) == "" || h.Len() > 0 && h.At(0) == line {
		return
	}
	if h.lines = append(h.lines, line); !h.secrets.Contains(line) && !h.suspect.MatchString(line) {
		h.write(os.O_APPEND, line)
	}
}

func (h *history) write(mode int, lines ...string) {
	_ = os.MkdirAll(filepath.Dir(h.file), 0o700) // the open says what is wrong
	file, err := os.OpenFile(h.file, os.O_WRONLY|os.O_CREATE|mode, 0o600)
	if err == nil {
		_, err = file.WriteString(strings.Join(lines, "\n") + "\n")
		_ = file.Close()
	}
	if err != nil {
		logrus.WithError(err).Debug("the history is not kept")
	}
}
