package install

import "golang.org/x/sys/windows"

// tryUDP binds a port on every address and lets it go. It uses a bare socket,
// since Wine refuses the options that package net sets on one.
func tryUDP(port int) error {
	socket, err := windows.Socket(windows.AF_INET, windows.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer windows.Closesocket(socket) //nolint:errcheck // nothing was sent
	return windows.Bind(socket, &windows.SockaddrInet4{Port: port})
}
