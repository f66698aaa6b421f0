package main

import (
	"io"
	"os"

	"golang.org/x/term"

	"vtlua/app"
	"vtlua/host/base/fault"
	"vtlua/host/machine"
	"vtlua/host/machine/desktop"
	"vtlua/host/session/remote"
)

type agentCommand struct {
	Socket string `hidden:"" help:"Take over from the agent of an ssh login, which listens here."`
}

func (c agentCommand) Run(a *app.App) (err error) {
	from, to := io.Reader(os.Stdin), io.Writer(os.Stdout)
	var noDesktop error
	switch {
	case c.Socket != "":
		from, to, err = desktop.Arrive(c.Socket)
	case term.IsTerminal(int(os.Stdin.Fd())):
		err = fault.New(fault.Usage, "the agent talks to another vtlua, not to a terminal").WithFix("list this machine in environments.json there, and a run starts it through ssh")
	default:
		if err = remote.Greet(to, a.Version); err != nil {
			break
		}
		var second io.ReadWriteCloser
		if second, noDesktop = desktop.Enter(); noDesktop == nil && second != nil {
			return desktop.Relay(from, to, second)
		}
	}
	if err != nil {
		return err
	}
	return remote.Serve(a.Work, from, to, func(sim bool, script string) (m *machine.Machine, err error) {
		if sim {
			return simulated(script)
		}
		if m, err = machine.Local(); err == nil {
			m.Host = desktop.Host{Host: m.Host, Failure: noDesktop}
		}
		return m, err
	})
}
