//go:build !linux && !windows

package wire

import "net"

const quickAckFades = false

func quickAck(*net.TCPConn) {}
