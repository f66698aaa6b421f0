//go:build !windows

package game

import (
	"fmt"
	"net"
)

// holdUDP occupies a loopback port until release.
func holdUDP(port int) (release func() error, err error) {
	socket, err := net.ListenPacket("udp4", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return nil, err
	}
	return socket.Close, nil
}
