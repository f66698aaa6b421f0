package machine

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"vtlua/host/base/fault"
)

func (localHost) Desktop(context.Context) error {
	var session uint32
	if err := windows.ProcessIdToSessionId(uint32(os.Getpid()), &session); err != nil {
		return fault.New(fault.Failed, "cannot tell vtlua's Windows session: %w", err)
	}
	return windowsDesktop(session, packaged())
}

// packaged reports whether this process has an MSIX identity: only then is
// there a name that does not fit an empty buffer.
func packaged() bool {
	var length uint32
	code, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("GetCurrentPackageFullName").Call(uintptr(unsafe.Pointer(&length)), 0)
	return windows.Errno(code) == windows.ERROR_INSUFFICIENT_BUFFER
}

func (localHost) Admit(context.Context, string) error { return nil }

func cpuArchitecture() string { return X64 }

func registeredSteam() string {
	key, err := registry.OpenKey(registry.CURRENT_USER, `Software\Valve\Steam`, registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	defer key.Close()
	path, _, err := key.GetStringValue("SteamPath")
	if err != nil || path == "" {
		return ""
	}
	return filepath.Clean(path)
}

// canLink reports whether a file in from can be hard-linked into to. Both exist.
func canLink(from, to string) bool {
	a, b := volumeOf(from), volumeOf(to)
	return a != "" && strings.EqualFold(a, b)
}

// volumeOf is where path's volume is mounted, behind any junction.
func volumeOf(path string) string {
	name, err := windows.UTF16PtrFromString(path)
	volume := make([]uint16, windows.MAX_LONG_PATH)
	if err != nil || windows.GetVolumePathName(name, &volume[0], uint32(len(volume))) != nil {
		return ""
	}
	return windows.UTF16ToString(volume)
}
