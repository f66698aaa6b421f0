package logs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"vtlua/host/base/fault"
)

const (
	maxExplained   = 10
	maxShownFrames = 3
)

// Verdict is the error of the step that scans the logs, and nil when none of
// them failed. It holds each log's problem and the first distinct failures; the
// last of those has the `log_scan` entries that would expect them all.
func (r *Rules) Verdict(results ...*Result) error {
	var problems []error
	var shown []Finding
	others := 0
	for _, result := range results {
		if result.Problem != nil {
			problems = append(problems, fault.At(cmp.Or(result.Role, result.Path), fault.New(fault.Failed, "%s", *result.Problem)))
		}
		for _, c := range result.Counts {
			if c.Severity == Failure {
				others += c.Count
			}
		}
		for _, f := range result.Findings {
			same := func(g Finding) bool { return g.Pattern == f.Pattern && g.excuse == f.excuse }
			if f.Severity == Failure && len(shown) < maxExplained && !slices.ContainsFunc(shown, same) {
				shown = append(shown, f)
			}
		}
	}
	for i, f := range shown {
		err := f.describe()
		if i == len(shown)-1 {
			if others -= len(shown); others > 0 {
				err.Message += fmt.Sprintf("\n  and %d more, repeats included", others)
			}
			err.Fix = r.fix(shown)
		}
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

// Explain is one finding as an error that names its plugin and its test, with
// the `log_scan` entry that would expect it.
func (r *Rules) Explain(f Finding) *fault.Error {
	return f.describe().WithFix("%s", r.fix([]Finding{f}))
}

func (f Finding) describe() *fault.Error {
	text := f.Pattern
	if f.Source != "" {
		text += " from " + f.Source
	}
	if f.Test != "" {
		text += ` during "` + f.Test + `"`
	}
	lines := slices.Concat([]string{text, f.Text}, f.Frames[:min(len(f.Frames), maxShownFrames)])
	err := fault.New(fault.Failed, "%s", strings.Join(lines, "\n    "))
	err.Where = strings.TrimPrefix(fmt.Sprintf("%s, line %d", f.Role, f.Line), ", ")
	return err
}

// fix repeats what the author's entry for a pattern holds already, since a Lua
// table keeps only the last value of a key.
func (r *Rules) fix(findings []Finding) string {
	var entries string
	for _, p := range r.patterns {
		expected := slices.Clone(p.rule.Expected)
		for _, f := range findings {
			if f.Pattern == p.name && !blank(f.excuse) {
				expected = append(expected, f.excuse)
			}
		}
		if len(expected) == len(p.rule.Expected) {
			continue
		}
		entries += "      [" + luaString(p.name) + "] = {\n"
		for _, field := range [][2]string{
			{"line", p.rule.Line}, {"frame", p.rule.Frame}, {"severity", string(p.rule.Severity)},
			{"reason", cmp.Or(p.rule.Reason, "say why this is harmless")},
		} {
			if field[1] != "" {
				entries += "        " + field[0] + " = " + luaString(field[1]) + ",\n"
			}
		}
		for i, text := range expected {
			expected[i] = luaString(text)
		}
		entries += "        expected = { " + strings.Join(expected, ",\n                     ") + " },\n      },\n"
	}
	if entries == "" {
		return "remove the cause, or give log_scan a pattern of your own that matches the line as a warning"
	}
	return "remove the cause or, if it is harmless, expect it in vtlua.lua:\n    log_scan = {\n" + entries + "    },"
}

// luaString quotes text for Lua 5.1, which has only decimal escapes. Whatever a
// terminal would not show as it is gets escaped, so that it survives a paste.
func luaString(text string) string {
	var b strings.Builder
	b.WriteByte('"')
	for text != "" {
		c, size := utf8.DecodeRuneInString(text)
		switch {
		case c == '"' || c == '\\':
			b.WriteString(`\` + text[:size])
		case c != utf8.RuneError && unicode.IsPrint(c):
			b.WriteString(text[:size])
		default:
			for i := range size {
				fmt.Fprintf(&b, `\%03d`, text[i])
			}
		}
		text = text[size:]
	}
	return b.String() + `"`
}
