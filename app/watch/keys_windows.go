package watch

import (
	"os"

	"golang.org/x/sys/windows"
)

// singleKeys leaves ENABLE_PROCESSED_INPUT on, so that Ctrl-C still interrupts.
// Where it fails, a key needs Enter.
func singleKeys(in *os.File) (restore func()) {
	console := windows.Handle(in.Fd())
	var before uint32
	if windows.GetConsoleMode(console, &before) != nil {
		return func() {}
	}
	_ = windows.SetConsoleMode(console, before&^(windows.ENABLE_LINE_INPUT|windows.ENABLE_ECHO_INPUT))
	return func() { _ = windows.SetConsoleMode(console, before) }
}
