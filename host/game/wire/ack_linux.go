package wire

import (
	"net"

	"golang.org/x/sys/unix"
)

// quickAckFades is true: Linux forgets the option as the connection goes on.
const quickAckFades = true

// quickAck only saves time, so its failure is no error.
func quickAck(tcp *net.TCPConn) {
	if raw, err := tcp.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_QUICKACK, 1) })
	}
}
