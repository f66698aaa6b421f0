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
// them failed. It holds each log's problem and the first distinct incidents; the
// last of those has the `log_scan` entries that would expect them all.
func (r *Rules) Verdict(results ...*Result) error {
	var problems []error
	var shown []*Incident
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
	}
	for _, incident := range Incidents(results...) {
		if i := slices.IndexFunc(shown, func(other *Incident) bool { return other.known == incident.known }); i >= 0 {
			shown[i].All = append(shown[i].All, incident.All...)
		} else if len(shown) < maxExplained {
			shown = append(shown, incident)
		}
	}
	var excused []*Finding
	for i, incident := range shown {
		err := incident.describe()
		if excused = append(excused, incident.All...); i == len(shown)-1 {
			if others -= len(excused); others > 0 {
				err.Message += fmt.Sprintf("\n  and %d more, repeats included", others)
			}
			err.Fix = r.Fix(excused...)
		}
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

// Shown are the lines to show under a finding: the rest of its message, its first
// frames, and the mod's frame however deep that lies.
func (f *Finding) Shown() []string {
	lines := slices.Clone(f.Details)
	for _, frame := range f.Frames[:min(len(f.Frames), maxShownFrames)] {
		lines = append(lines, bareFrame(frame))
	}
	if f.Frame != "" && !slices.Contains(lines, f.Frame) {
		if next := f.Frames[min(len(f.Frames), maxShownFrames):]; len(next) == 0 || !strings.Contains(next[0], f.Frame) {
			lines = append(lines, "...")
		}
		lines = append(lines, f.Frame)
	}
	return lines
}

// Headline names a finding's pattern, mod, test and cause.
func (f *Finding) Headline() string {
	text := f.Pattern
	if f.Mod != "" {
		text += " from " + f.Mod
	}
	if f.Test != "" {
		text += ` during "` + f.Test + `"`
	}
	if f.Cause != "" {
		text += ": " + f.Cause
	}
	return text
}

func (f *Finding) describe() *fault.Error {
	err := fault.New(fault.Failed, "%s", strings.Join(append([]string{f.Headline(), f.Text}, f.Shown()...), "\n    "))
	err.Where = strings.TrimPrefix(fmt.Sprintf("%s, line %d", f.Role, f.Line), ", ")
	return err
}

// Fix gives the `log_scan` entries that excuse these findings and no others. It
// repeats what the author's entry for a pattern holds already, since a Lua table
// keeps only the last value of a key.
func (r *Rules) Fix(findings ...*Finding) string {
	var entries string
	for _, p := range r.patterns {
		rule := p.rule
		for _, f := range findings {
			switch {
			case f.Pattern != p.name || slices.Contains(rule.Expected, f.wholeLine) || slices.Contains(rule.Causes, f.known):
			case f.wholeLine != "":
				rule.Expected = append(slices.Clip(rule.Expected), f.wholeLine)
			case f.known != Known{}:
				rule.Causes = append(slices.Clip(rule.Causes), f.known)
			}
		}
		if len(rule.Expected)+len(rule.Causes) > len(p.rule.Expected)+len(p.rule.Causes) {
			entries += "      [" + luaString(p.name) + "] = {\n" + rule.lua() + "      },\n"
		}
	}
	if entries == "" {
		return "remove the cause, or give log_scan a pattern of your own that matches the line as a warning"
	}
	return "remove the cause or, if it is harmless, expect it in vtlua.lua:\n    log_scan = {\n" + entries + "    },"
}

// lua is the rule's fields, as the lines of a table.
func (r Rule) lua() string {
	fields := luaFields("line", r.Line, "frame", r.Frame, "severity", string(r.Severity), "reason", cmp.Or(r.Reason, "say why this is harmless"))
	var expected, causes []string
	for _, text := range r.Expected {
		expected = append(expected, luaString(text))
	}
	for _, c := range r.Causes {
		causes = append(causes, "{ "+strings.Join(luaFields("mod", c.Mod, "frame", c.Frame, "text", c.Text), ", ")+" }")
	}
	if expected != nil {
		fields = append(fields, "expected = { "+strings.Join(expected, ",\n                     ")+" }")
	}
	if causes != nil {
		fields = append(fields, "causes = { "+strings.Join(causes, ",\n                   ")+" }")
	}
	return "        " + strings.Join(fields, ",\n        ") + ",\n"
}

// luaFields takes names and values in turn, and leaves out what is empty.
func luaFields(pairs ...string) (fields []string) {
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			fields = append(fields, pair[0]+" = "+luaString(pair[1]))
		}
	}
	return fields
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
