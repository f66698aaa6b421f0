package secret

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// identities are how the game and ValheimCLI name an account or the user's public address,
// and how a mod names a Discord webhook, to which anybody can post who knows it.
// The first group stays. A text without the hint is not searched.
var identities = sync.OnceValue(func() []identity {
	return []identity{
		{"7656119", regexp.MustCompile(`(^|[^\d.])7656119\d{10}\b`)},
		{"layFab", regexp.MustCompile(`(playFabId=|PlayFab[^\n]*?(?:owned by "|entity ID (?:is )?|remote (?:player|ID) |-backend |started for ))[0-9A-Fa-f]{8,}\b`)},
		{"playfab", regexp.MustCompile(`(playfab(?:/|_user ))[0-9A-Fa-f]{8,}\b`)},
		{"persona:", regexp.MustCompile(`(Steam initialized, persona:)[^\r\n]+`)},
		{" IP ", regexp.MustCompile(`((?:with|public) IP )[\d\[][\da-fA-F.:\]]+`)},
		{"/webhooks", regexp.MustCompile(`(/webhooks\\?/\d+\\?/)[\w-]+`)},
	}
})

type identity struct {
	hint    string
	pattern *regexp.Regexp
}

// Anonymous is text without Steam and PlayFab ids, Steam names, public addresses
// and webhooks, since evidence gets attached to bug reports.
func Anonymous(text string) string {
	for _, id := range identities() {
		if strings.Contains(text, id.hint) {
			text = id.pattern.ReplaceAllString(text, "${1}"+Mask)
		}
	}
	return text
}

// CopyLog copies a game's log without its secrets and identities.
func (s *Set) CopyLog(to io.Writer, from io.Reader) error {
	masked := s.Writer(to)
	lines := bufio.NewScanner(from)
	const block = 64 << 10
	lines.Buffer(make([]byte, block), block)
	// As many whole lines as the block holds, or a part of a longer one.
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		end := len(data)
		for i, b := range slices.Backward(data) {
			if b == '\n' {
				return i + 1, data[:i+1], nil
			}
		}
		if end == 0 || !atEOF && end < block {
			return 0, nil, nil
		}
		return end, data, nil
	})
	for lines.Scan() {
		if _, err := io.WriteString(masked, anonymousLines(lines.Text())); err != nil {
			return err
		}
	}
	return errors.Join(lines.Err(), masked.Close())
}

// anonymousLines searches only the lines that hold a hint, which is far quicker than a whole block.
func anonymousLines(text string) string {
	if !slices.ContainsFunc(identities(), func(id identity) bool { return strings.Contains(text, id.hint) }) {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(Anonymous(line))
	}
	return out.String()
}
