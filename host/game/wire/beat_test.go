package wire

import (
	"bufio"
	"io"
	"net"
	"testing"
)

// The plugin here never takes a second look: it must find the space before the command is given.
func TestAnIdleConnectionHasBegunItsNextLine(t *testing.T) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	heard := make(chan string, 2)
	go func() {
		defer close(heard)
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		_, _ = io.WriteString(conn, "VALHEIM_CLI_READY\nVALHEIM_CLI_CAPS completion\n")
		lines := bufio.NewReader(conn)
		first, _ := lines.Peek(1)
		heard <- string(first)
		line, _ := lines.ReadString('\n')
		heard <- line
		_, _ = io.WriteString(conn, "OUTPUT:0\nEND_OUTPUT\n")
	}()

	pool := &Pool{Address: listener.Addr().String(), probed: true}
	defer pool.Close()
	conn, err := pool.Get(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	pool.Put(conn)
	if first := <-heard; first != " " {
		t.Fatalf("the idle connection sent %q", first)
	}
	if _, err := conn.Command(t.Context(), "help", answerTime); err != nil {
		t.Fatal(err)
	}
	if line := <-heard; line != " CMDT:5:help\n" {
		t.Errorf("the plugin read %q", line)
	}
}
