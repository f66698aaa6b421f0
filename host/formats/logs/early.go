package logs

import (
	"bytes"
	"slices"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
)

// PreloaderCrash is the exception in a preloader_*.log. That file ends with it,
// after whatever the preloader had logged until then.
func PreloaderCrash(text []byte) string {
	lines := bytes.Split(bytes.TrimSpace(text), []byte("\n"))
	for _, line := range slices.Backward(lines) {
		if isException(line) {
			return quote(bytes.TrimSpace(line))
		}
	}
	return quote(lines[len(lines)-1])
}

// Kept is a file that a game writes, and the place of its copy in the evidence.
type Kept struct{ Live, Kept string }

// EarlyExit is the error of a game that ended before BepInEx wrote a line. It
// quotes and names only the files that the game got as far as writing.
func EarlyExit(exited string, files ...Kept) error {
	const linesOfEach = 5
	lines, written := []string{exited + " before BepInEx wrote a line"}, []string(nil)
	for _, file := range files {
		text, _ := decode.TextFile(file.Live) // a missing one is passed over
		if text = bytes.TrimSpace(text); len(text) == 0 {
			continue
		}
		written = append(written, file.Kept)
		all := slices.DeleteFunc(bytes.Split(text, []byte("\n")), func(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 })
		for _, line := range all[max(0, len(all)-linesOfEach):] {
			lines = append(lines, quote(bytes.TrimSpace(line)))
		}
	}
	err := fault.New(fault.Exited, "%s", strings.Join(lines, "\n    "))
	if len(written) == 0 {
		return err.WithFix("it wrote no log and no output, so check that it starts by hand, and that Doorstop and BepInEx come from one pack")
	}
	return err.WithFix("read %s", strings.Join(written, " and "))
}
