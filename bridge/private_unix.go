//go:build !windows

package bridge

import "os"

func makePrivate(dir string) error { return os.Chmod(dir, 0o700) }
