package machine

import (
	"context"
	"os"

	"golang.org/x/sys/unix"
)

func (localHost) Desktop(context.Context) error { return linuxDesktop(os.Getenv) }

func (localHost) Admit(context.Context, string) error { return nil }

func cpuArchitecture() string { return X64 }

func registeredSteam() string { return "" }

// canLink reports whether a file in from can be hard-linked into to. Both exist.
// Two mounts of one device do not share links, nor do two btrfs subvolumes.
func canLink(from, to string) bool {
	var a, b unix.Statx_t
	return unix.Statx(unix.AT_FDCWD, from, 0, unix.STATX_MNT_ID, &a) == nil &&
		unix.Statx(unix.AT_FDCWD, to, 0, unix.STATX_MNT_ID, &b) == nil &&
		a.Dev_major == b.Dev_major && a.Dev_minor == b.Dev_minor && a.Mnt_id == b.Mnt_id &&
		unix.Access(to, unix.W_OK) == nil
}
