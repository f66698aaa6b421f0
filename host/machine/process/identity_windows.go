package process

import (
	"fmt"

	"golang.org/x/sys/windows"
)

func identify(pid int) (id Identity, running bool) {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return Identity{PID: pid}, false
	}
	defer windows.CloseHandle(handle)
	var created, exited, kernel, user windows.Filetime
	if windows.GetProcessTimes(handle, &created, &exited, &kernel, &user) != nil {
		return Identity{PID: pid}, false
	}
	state, _ := windows.WaitForSingleObject(handle, 0)
	// A fixed width, so that start times compare as text.
	return Identity{PID: pid, Start: fmt.Sprintf("%020d", created.Nanoseconds())}, state == uint32(windows.WAIT_TIMEOUT)
}
