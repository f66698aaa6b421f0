package game

import "strings"

// newerLine is a line of a kind that no released plugin prints.
const newerLine = "DETAIL frame=7 id=1:1 pos=0,0,0"

// isNewer reports whether the reply comes from a plugin that says more than the
// one that vtlua was written for.
func (c *call) isNewer() bool {
	return c.faults.Has("newer-plugin") && (strings.HasPrefix(c.name, "cli_") || c.owner != "")
}

// withAdditions gives each line one more field, and a line of its own before and
// after. Errors, JSON and a call's values run to the end of their line.
func withAdditions(text string) string {
	lines := []string{newerLine}
	for line := range strings.SplitSeq(text, "\n") {
		switch word, _, _ := strings.Cut(line, " "); word {
		case "ERROR:", "MISMATCH", "Usage:", "VALUE", "ITEM", "OUT":
		case "ACCESS", "EXTENSIONS", "EXTENSION_RESULT":
			line = strings.ReplaceAll(line, `{"`, `{"xAdded":1,"`)
		default:
			line += " xAdded=1"
		}
		lines = append(lines, line, newerLine)
	}
	return strings.Join(lines, "\n")
}
