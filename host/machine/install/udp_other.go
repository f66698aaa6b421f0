//go:build !windows

package install

import (
	"errors"
	"net"
)

// tryUDP binds a port on every address and lets it go.
func tryUDP(port int) error {
	socket, err := net.ListenUDP("udp4", &net.UDPAddr{Port: port})
	if err != nil {
		return errors.Unwrap(err)
	}
	return socket.Close()
}
