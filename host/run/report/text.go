// Package report shows a run to people, from the events of package evidence:
// live on the terminal, and afterwards as report.html. It also shows the
// comparison of two runs. Text from scripts and from the game stays text.
package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/run/evidence"
)

// maxErrorBytes is how much of an error is shown; result.json has all of it.
const maxErrorBytes = 16 << 10

// Sanitize makes text safe to print: see evidence.Visible.
func Sanitize(text string) string { return evidence.Visible(text) }

// oneLine keeps a name from passing for further lines of output.
func oneLine(text string) string {
	return strings.ReplaceAll(Sanitize(strings.ReplaceAll(clip(text, 1000), "\r", `\r`)), "\n", `\n`)
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + " [truncated]"
}

func errorText(text string) string { return Sanitize(clip(text, maxErrorBytes)) }

// PrintError prints an error that no run reports, one problem after another.
// An error that may hold a secret needs a redacting w.
func PrintError(w io.Writer, err error) {
	paint := styleOf(w).paint
	for _, problem := range fault.Split(err) {
		fmt.Fprintf(w, "%s %s\n", paint(red, "error:"), errorText(problem.Error()))
	}
}

// PrintLines prints lines that hold names from the user's files.
func PrintLines(w io.Writer, lines []string) {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(oneLine(line) + "\n")
	}
	fmt.Fprint(w, text.String())
}

// PrintWarning prints what fails nothing, outside a run.
func PrintWarning(w io.Writer, warning error) {
	paint := styleOf(w).paint
	for _, one := range fault.Split(warning) {
		fmt.Fprintf(w, "%s %s\n", paint(yellow, "warning:"), errorText(one.Error()))
	}
}

func duration(seconds float64) string {
	switch {
	case seconds < 0.0005:
		return "<1 ms"
	case seconds < 0.9995:
		return fmt.Sprintf("%.0f ms", seconds*1000)
	case seconds < 120:
		return fmt.Sprintf("%.1f s", seconds)
	}
	return fmt.Sprintf("%d min %d s", int(seconds)/60, int(seconds)%60)
}

func place(step *evidence.StepResult) string {
	if step.File == "" || step.Line == 0 {
		return oneLine(step.File)
	}
	return fmt.Sprintf("%s:%d", oneLine(step.File), step.Line)
}

// origin says where a finding is from: "type-load, client line 12, Doors, during ...".
func origin(f evidence.Finding) string {
	text := fmt.Sprintf("%s, %s line %d", f.Pattern, f.Role, f.Line)
	if mod := cmp.Or(f.Mod, f.Plugin); mod != "" {
		text += ", from " + mod
	}
	if f.Test != "" {
		text += ", during " + f.Test
	}
	if f.Cause != "" {
		text += ": " + f.Cause
	}
	return oneLine(text)
}

// logText is a finding's line, and under it the frames that matter.
func logText(f evidence.Finding) string {
	text := oneLine(f.Text)
	for _, line := range f.Stack {
		text += "\n  " + oneLine(line)
	}
	return text
}
