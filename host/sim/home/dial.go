package home

import (
	"fmt"
	"net"
	"strings"
)

// Gateway is published while a run links the machine to others. It is told a
// name, and sends one byte if it has found that game, whose connection it then is.
const Gateway = "gateway"

// Elsewhere begins a name that is sought only beyond the gateway.
const Elsewhere = "elsewhere "

// Dial connects to the game that is published under name, here or beyond the gateway.
func (h Home) Dial(name string) (net.Conn, error) {
	conn, err := h.DialHere(name)
	if err == nil {
		return conn, nil
	}
	if conn, err = h.DialHere(Gateway); err != nil {
		return nil, err
	}
	_, _ = fmt.Fprintf(conn, "%q\n", strings.TrimPrefix(name, Elsewhere)) // the read meets any error again
	if _, err = conn.Read(make([]byte, 1)); err != nil {
		conn.Close()
	}
	return conn, err
}

// DialHere is Dial without the gateway.
func (h Home) DialHere(name string) (net.Conn, error) {
	address, err := h.Lookup(name)
	if err != nil {
		return nil, err
	}
	return net.Dial("tcp4", address)
}

// Wanted reads the name that a game tells the gateway, or "".
func Wanted(game net.Conn) (name string) {
	_, _ = fmt.Fscanf(game, "%q\n", &name)
	return name
}
