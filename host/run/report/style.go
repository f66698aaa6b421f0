package report

import (
	"io"
	"os"

	"golang.org/x/term"
)

type colour string

const (
	bold   colour = "1"
	dim    colour = "2"
	red    colour = "1;31"
	green  colour = "32"
	yellow colour = "33"
	cyan   colour = "36"
)

// style is what an output can show.
type style struct{ live, coloured bool }

func styleOf(w io.Writer) style {
	if os.Getenv("CI") != "" || os.Getenv("TERM") == "dumb" || !isTerminal(w) || !EnableEscapes(w.(*os.File)) {
		return style{}
	}
	return style{live: true, coloured: os.Getenv("NO_COLOR") == ""}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (s style) paint(c colour, text string) string {
	if !s.coloured || c == "" || text == "" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}
