//go:build !windows

package report

import "os"

// EnableEscapes makes a terminal obey escape sequences, and reports whether it does.
func EnableEscapes(*os.File) bool { return true }
