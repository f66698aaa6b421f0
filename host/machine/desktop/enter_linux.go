package desktop

import (
	"net"
	"os"
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v4/process"
)

// Enter takes the display from the user's running Steam, unless the login has one. It needs no second process.
func Enter() (net.Conn, error) {
	if os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "" {
		return nil, nil
	}
	pids, err := process.Pids()
	for _, pid := range pids {
		p := &process.Process{Pid: pid}
		if name, _ := p.Name(); name != "steam" {
			continue
		}
		if uids, _ := p.Uids(); len(uids) > 0 && int(uids[0]) == os.Getuid() {
			variables, _ := p.Environ() // without them a client is refused
			setAll(slices.DeleteFunc(variables, func(variable string) bool {
				name, _, _ := strings.Cut(variable, "=")
				return !slices.Contains([]string{"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"}, name)
			}))
			break
		}
	}
	return nil, err
}

func closeConsole() {}
