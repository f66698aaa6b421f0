//go:build unix

package watch

import (
	"os"

	"golang.org/x/sys/unix"
)

// singleKeys is less than raw mode, which would also turn off Ctrl-C and the
// translation of line ends. Where it fails, a key needs Enter.
func singleKeys(in *os.File) (restore func()) {
	fd := int(in.Fd())
	before, err := unix.IoctlGetTermios(fd, getMode)
	if err != nil {
		return func() {}
	}
	mode := *before
	mode.Lflag &^= unix.ICANON | unix.ECHO
	mode.Cc[unix.VMIN], mode.Cc[unix.VTIME] = 1, 0
	_ = unix.IoctlSetTermios(fd, setMode, &mode)
	return func() { _ = unix.IoctlSetTermios(fd, setMode, before) }
}
