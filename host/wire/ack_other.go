//go:build !linux

package wire

import "net"

func quickAck(*net.TCPConn) {}
