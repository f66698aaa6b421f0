package console

import (
	"encoding/json"
	"slices"
	"strings"
)

// ForScript is a copy of a reply with its passwords masked. vtlua itself reads
// the reply as it came, since a password may be any word of it, such as valheim.
func (a *Actor) ForScript(reply *Reply) *Reply {
	masked := *reply
	masked.Lines = slices.Clone(reply.Lines)
	a.redact(masked.Lines)
	return &masked
}

func (a *Actor) redact(lines []string) {
	for i, line := range lines {
		if !a.opts.Secrets.Contains(line) {
			continue
		}
		if data, ok := strings.CutPrefix(line, resultPrefix); ok && json.Valid([]byte(data)) {
			lines[i] = resultPrefix + string(a.opts.Secrets.RedactJSON([]byte(data)))
		} else {
			lines[i] = a.opts.Secrets.ForScript(line)
		}
	}
}

// holdsPassword reports whether a command has a password as an argument. A name that
// every session must send does not count, even if the password is the same word.
func (a *Actor) holdsPassword(text string) bool {
	words := slices.DeleteFunc(strings.Split(text, " ")[1:], func(word string) bool {
		return slices.Contains([]string{a.opts.Character, a.opts.Hosts, "true", "false"}, word)
	})
	return a.opts.Secrets.HasWord(strings.Join(words, " "))
}
