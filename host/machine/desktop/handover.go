package desktop

import (
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"
	"vtlua/host/base/fault"
)

// arrivalTime is how long the second process may take to start.
const arrivalTime = 15 * time.Second

// handOver has start run this program again with the path of a socket file, which
// only the user can open, and returns the connection to that process. It is no port.
func handOver(start func(socket string) (undo func(), err error)) (net.Conn, error) {
	dir, err := os.MkdirTemp("", "vtlua")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: filepath.Join(dir, "s"), Net: "unix"})
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	undo, err := start(listener.Addr().String())
	if err != nil {
		return nil, err
	}
	defer undo()
	_ = listener.SetDeadline(time.Now().Add(arrivalTime))
	conn, err := listener.Accept()
	if err != nil {
		return nil, fault.New(fault.Refused, "vtlua did not start on the desktop: %w", err)
	}
	var own []string
	for _, variable := range os.Environ() {
		if strings.HasPrefix(variable, "VTLUA_") {
			own = append(own, variable)
		}
	}
	return conn, json.NewEncoder(conn).Encode(own)
}
