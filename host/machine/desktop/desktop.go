// Package desktop gets an agent from an ssh login to the user's desktop, where a client can open its window.
package desktop

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"strings"
	"vtlua/host/machine"

	"vtlua/host/base/fault"
)

// Arrive is for the second process that Enter may start: it takes over the first one's settings, input and output.
func Arrive(socket string) (io.Reader, io.Writer, error) {
	closeConsole()
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return nil, nil, err
	}
	var variables []string
	lines := bufio.NewReader(conn)
	line, err := lines.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &variables)
	}
	setAll(variables)
	return lines, conn, err
}

func setAll(variables []string) {
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		_ = os.Setenv(name, value) // it comes from an environment
	}
}

// Relay passes the login's input and output to the second process, until that has ended.
func Relay(from io.Reader, to io.Writer, second io.ReadWriteCloser) error {
	go func() {
		_, _ = io.Copy(second, from)
		second.Close()
	}()
	_, _ = io.Copy(to, second) // the caller tells how its link ended
	return nil
}

// Host refuses a client with the fix that applies over ssh.
type Host struct {
	machine.Host
	Failure error // of Enter
}

// Desktop is machine.Host's.
func (h Host) Desktop(ctx context.Context) error {
	if err := h.Host.Desktop(ctx); err != nil {
		return fault.From(cmp.Or(h.Failure, err)).WithKind(fault.Refused).WithFix("sign in at that machine's screen as the user of the ssh login, and start Steam")
	}
	return nil
}
