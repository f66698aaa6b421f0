package wire

import (
	"net"
	"unsafe"

	"golang.org/x/sys/windows"
)

// sioTCPSetAckFrequency is SIO_TCP_SET_ACK_FREQUENCY of the SDK's mstcpip.h,
// which has no reference page. Its first byte is the segments for each ACK.
const sioTCPSetAckFrequency = windows.IOC_IN | windows.IOC_VENDOR | 23

// quickAckFades is false: Windows keeps the setting for the socket's life.
const quickAckFades = false

// quickAck only saves time, so its failure is no error.
func quickAck(tcp *net.TCPConn) {
	if raw, err := tcp.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			var frequency, returned uint32 = 1, 0
			_ = windows.WSAIoctl(windows.Handle(fd), sioTCPSetAckFrequency, (*byte)(unsafe.Pointer(&frequency)), uint32(unsafe.Sizeof(frequency)), nil, 0, &returned, nil, 0)
		})
	}
}
