package inspect

import (
	"fmt"
	"strings"

	"vtlua/host/run/evidence"
)

// rows is a readable form: lines of a label and a value.
type rows struct{ strings.Builder }

// add writes one line; a file's text can neither start another nor steer the terminal.
func (r *rows) add(label, format string, args ...any) {
	value := strings.NewReplacer("\r", `\r`, "\n", `\n`).Replace(fmt.Sprintf(format, args...))
	fmt.Fprintf(r, "%-15s %s\n", label, evidence.Visible(value))
}
