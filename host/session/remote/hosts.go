package remote

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"sync"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/machine"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/host/session/remote/link"
)

// Hosts are the other machines of one run, or of one check. Each is dialled when a game first needs it.
type Hosts struct {
	Staging bool // it is a run: its contexts have a scope, and each host is locked
	InPlace bool

	mu        sync.Mutex
	computers []*Computer
	stop      func() // ends the forwarding between simulated machines
}

// Computer is the one for a host of m's environments.json.
func (hosts *Hosts) Computer(m *machine.Machine, host machine.SSHHost) (_ *Computer, err error) {
	hosts.mu.Lock()
	defer hosts.mu.Unlock()
	if i := slices.IndexFunc(hosts.computers, func(c *Computer) bool { return c.host.Place == host.Place }); i >= 0 {
		return hosts.computers[i], nil
	}
	if hosts.Staging && hosts.stop == nil && m.Network != nil {
		if hosts.stop, err = m.Network.Forward(func(name string) (net.Conn, error) { return hosts.meet(name, nil) }); err != nil {
			return nil, err
		}
	}
	c := &Computer{hosts: hosts, machine: m, host: host}
	hosts.computers = append(hosts.computers, c)
	return c, nil
}

// connections are those that have been made, the lost ones too.
func (hosts *Hosts) connections() (all []*agentEnd) {
	hosts.mu.Lock()
	defer hosts.mu.Unlock()
	for _, c := range hosts.computers {
		if end := c.end.Load(); end != nil {
			all = append(all, end)
		}
	}
	return all
}

// meet finds a simulated game on any host but the one that asks.
func (hosts *Hosts) meet(name string, asking *link.Link) (net.Conn, error) {
	for _, c := range hosts.connections() {
		if c.link != asking {
			if conn, err := meet(c.link, name); err == nil {
				return conn, nil
			}
		}
	}
	return nil, fault.New(fault.Refused, "no simulated game is known as %s", name)
}

// serveMeetings lets the simulated games of a host join those here and on other hosts.
func (hosts *Hosts) serveMeetings(l *link.Link, here machine.Network) {
	h := link.Handlers{}
	if here != nil {
		meetCall.HandleOpen(h, func(_ context.Context, name string) (link.None, func(net.Conn), error) {
			if conn, err := here.Dial(name); err == nil {
				return joined(conn, nil)
			}
			return joined(hosts.meet(name, l))
		})
	}
	l.Serve(context.Background(), h)
}

// ForgetBuilds lets each host's next boot take the game as it is by then.
func (hosts *Hosts) ForgetBuilds() {
	for _, c := range hosts.connections() {
		_, _ = forgetCall.Do(context.Background(), c.link, link.None{}) // a new agent knows none
	}
}

// Close releases each host and ends its link. In a run, that is a step for each.
func (hosts *Hosts) Close(ctx context.Context) {
	for _, c := range hosts.connections() {
		if c.locked {
			name := c.host.Name
			_ = run.In(ctx).Step(evidence.Cleanup, "release the user's folder on "+name+" as it was", evidence.StepOptions{Title: "Putting the files on " + name + " back"},
				func() error { return c.release(ctx) })
		}
		c.close()
	}
	if hosts.stop != nil {
		hosts.stop()
	}
}

// Recover undoes what interrupted runs left on each ssh host of m's environments.json, and moves
// the evidence that they did not collect into the data folder here. It returns what to tell the user.
func Recover(ctx context.Context, m *machine.Machine, dryRun bool) (reports []string, _ error) {
	listed, err := m.SSHHosts()
	told, problems := make([][]string, len(listed)), make([]error, len(listed))
	var all sync.WaitGroup
	for i, host := range listed {
		all.Go(func() { told[i], problems[i] = recoverOn(ctx, m, host, dryRun) })
	}
	all.Wait()
	return slices.Concat(told...), errors.Join(append(problems, err)...)
}

func recoverOn(ctx context.Context, m *machine.Machine, host machine.SSHHost, dryRun bool) (reports []string, _ error) {
	c, err := connect(ctx, host, hello{Caller: m.Overrides.Caller, Run: rand.Text()})
	if err != nil {
		return nil, err
	}
	defer c.close()
	found, err := ask(ctx, c, recoverCall, dryRun)
	var fetched []string
	for _, id := range found.Runs {
		there, here := c.join(c.Evidence, id), unused(filepath.Join(m.Data, "kept", evidence.Name(id), host.Name))
		if dryRun {
			fetched = append(fetched, fmt.Sprintf("run %s has left evidence to fetch", id))
		} else if failed := c.local(collect(c.link, move{there, into(here)})); failed != nil {
			err = errors.Join(err, failed)
		} else {
			c.stands(there, here)
			fetched = append(fetched, fmt.Sprintf("run %s had left evidence, which is now in %s", id, here))
		}
	}
	for _, report := range append(found.Reports, fetched...) {
		reports = append(reports, "on "+host.Name+", "+c.text(report))
	}
	return reports, err
}

// unused is path, or else the first of path-2, path-3, ... that is free.
func unused(path string, promised ...string) string {
	free := path
	for n := 2; files.Taken(free) || slices.Contains(promised, free); n++ {
		free = fmt.Sprint(path, "-", n)
	}
	return free
}
