package wire

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"net"
	"slices"
	"strings"

	"vtlua/host/base/fault"
)

// PluginFix says how to get the ValheimCLI build that vtlua needs.
const PluginFix = "use a current build of the fork, from https://github.com/tvongaza/valheimCLI/releases (vtlua setup --cli FILE stores it)"

// Connect opens a socket to ValheimCLI, and reads nothing from it.
func Connect(ctx context.Context, address string) (net.Conn, error) {
	raw, err := (&net.Dialer{Timeout: answerTime}).DialContext(ctx, "tcp4", address)
	if ctx.Err() != nil && err != nil {
		return nil, fault.Ended(ctx)
	} else if err != nil {
		return nil, fault.New(fault.Refused, "nothing answers at %s (%w)", address, cmp.Or(errors.Unwrap(err), err)).
			WithFix("start the game with ValheimCLI, and use the Port of BepInEx/config/valheimCLI.valheimCLI.cfg")
	}
	tcp := raw.(*net.TCPConn)
	quickAck(tcp)
	return quickConn{tcp, tcp}, nil
}

// dial connects and reads the greeting. With probe it tells the original
// ValheimCLI from the fork without a timer, which costs one more trip.
func (p *Pool) dial(ctx context.Context, probe bool) (_ *Conn, err error) {
	c := new(Conn)
	if p.Connect != nil {
		c.tcp, err = p.Connect(ctx)
	} else {
		c.tcp, err = Connect(ctx, p.Address)
	}
	if err != nil {
		return nil, err
	}
	c.reader = bufio.NewReaderSize(c.tcp, 32<<10)
	// Hanging up before the greeting makes the plugin log an error, which would
	// fail the log scan, so a cancelled dial still reads it.
	if err = c.greet(context.WithoutCancel(ctx), p.Address, probe); err != nil {
		c.broken = true
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Conn) greet(ctx context.Context, address string, probe bool) error {
	err := c.exchange(ctx, "", answerTime, func() error {
		c.budget = 4 << 10
		_, err := c.prefixed("VALHEIM_CLI_READY")
		return err
	})
	if err != nil {
		return fault.New(fault.Refused, "what listens at %s is not ValheimCLI: %s", address, strings.TrimPrefix(fault.From(err).Message, ErrGarbled.Error()+": ")).
			WithFix("use the Port of BepInEx/config/valheimCLI.valheimCLI.cfg, not the game's own port")
	}
	request := ""
	if probe = probe && c.reader.Buffered() == 0; probe {
		request = "PING"
	}
	var offered []string
	err = c.exchange(ctx, request, answerTime, func() error {
		line, err := c.line()
		if offered = strings.Fields(line); err == nil && probe && line != "PONG" {
			_, err = c.prefixed("PONG")
		}
		return err
	})
	if err != nil {
		return fault.New(fault.Refused, "ValheimCLI at %s did not finish its greeting: %s", address, fault.From(err).Message).WithFix(PluginFix)
	}
	if !slices.Contains(offered, "VALHEIM_CLI_CAPS") || !slices.Contains(offered, "completion") {
		return fault.New(fault.Refused, "the game at %s runs the original ValheimCLI, which cannot say when a command has finished", address).WithFix(PluginFix)
	}
	return nil
}
