package game

import "golang.org/x/sys/windows"

// holdUDP occupies a loopback port until release. The socket is a bare one,
// since package net sets an option that Wine lacks.
func holdUDP(port int) (release func() error, err error) {
	if err := windows.WSAStartup(0x202, new(windows.WSAData)); err != nil {
		return nil, err
	}
	socket, err := windows.Socket(windows.AF_INET, windows.SOCK_DGRAM, 0)
	if err != nil {
		return nil, err
	}
	release = func() error { return windows.Closesocket(socket) }
	if err := windows.Bind(socket, &windows.SockaddrInet4{Port: port, Addr: [4]byte{127, 0, 0, 1}}); err != nil {
		_ = release()
		return nil, err
	}
	return release, nil
}
