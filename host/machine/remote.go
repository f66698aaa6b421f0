package machine

import (
	"context"
	"net"
	"path/filepath"
	"slices"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
)

// SSHHost is a host of the kind ssh in environments.json.
type SSHHost struct {
	Name     string `decode:"-"`
	Place    string `decode:"-"` // where the file describes it
	Platform OS     `decode:"-"`
	Address  string `decode:"-"` // at which players reach it; "": where ssh does

	Destination    string
	Port           int      // 0 leaves it to the destination and the user's ssh config
	SSHOptions     []string `decode:"ssh_options"`
	SSH            string   // the OpenSSH client here
	Vtlua          string   // the program there
	ConnectSeconds int
	SilenceSeconds int // after which each end gives the other up
}

// Remote is an environment on another machine.
type Remote struct {
	Host  SSHHost
	Entry entry
	// Back is the address at which players there reach this machine; "": the one that ssh comes from.
	Back string
}

// Caller is what an agent on another machine is told of this vtlua.
type Caller struct {
	Command, Version string
	Simulated        bool
	SimScript        string
}

// Locate finds the role's environment of that name, or else its first, and
// returns it if it is on another machine. listed says whether there is one at all.
func (m *Machine) Locate(ctx context.Context, role Role, name string) (_ *Remote, listed bool, _ error) {
	inv, path, err := m.inventory()
	i := slices.IndexFunc(inv.Environments, func(e entry) bool {
		return err == nil && e.Roles[0] == role && (name == "" || e.Name == name) && (m.local || !m.foreign(ctx, inv.Hosts[e.Host], e))
	})
	if i < 0 || !inv.Hosts[inv.Environments[i].Host].remote() {
		return nil, i >= 0, err
	}
	e := inv.Environments[i]
	if e.LoaderPackage != "" {
		return nil, true, fault.At(path+": "+e.Name+": loaderPackage", fault.New(fault.Refused, "is for an environment on this machine").
			WithFix("leave it out, and run `vtlua setup --loader` on %s", e.Host))
	}
	r := &Remote{Entry: e}
	for _, h := range inv.Hosts {
		if !h.remote() {
			r.Back = max(r.Back, h.Address)
		}
	}
	r.Host, err = inv.sshHost(e.Host, path)
	return r, true, err
}

// SSHHosts lists the hosts that have an environment, beside the problems of any others.
func (m *Machine) SSHHosts() (all []SSHHost, _ error) {
	inv, path, err := m.inventory()
	if err != nil {
		return nil, err
	}
	var found fault.Problems
	for i, e := range inv.Environments {
		if inv.Hosts[e.Host].Kind != "ssh" || slices.ContainsFunc(inv.Environments[:i], func(other entry) bool { return other.Host == e.Host }) {
			continue
		}
		h, err := inv.sshHost(e.Host, path)
		if found.Add("", err); err == nil {
			all = append(all, h)
		}
	}
	return all, found.Err()
}

// sshHost reads a host's own fields only when it is used, so that a file can also describe hosts for other tools.
func (inv inventory) sshHost(name, path string) (SSHHost, error) {
	listed := inv.Hosts[name]
	h := SSHHost{Name: name, Place: path + ": hosts." + name, Platform: listed.Platform, Address: listed.Address, ConnectSeconds: 10, SilenceSeconds: 30}
	if listed.Kind != "ssh" {
		return h, fault.Refuse(h.Place, "is a %s host, and vtlua reaches other machines only through ssh", listed.Kind).
			WithFix("run an SSH server in it, or list a local environment first")
	}
	err := decode.Into(listed.Remote, &h)
	if h.SSH != filepath.Base(h.SSH) && h.SSH != "" {
		h.SSH = decode.Path(h.SSH).In(filepath.Dir(path))
	}
	return h, fault.At(h.Place, err)
}

// given is the environment that a caller's file lists for this machine.
func (m *Machine) given(ctx context.Context, r *Remote) (Environment, error) {
	host := inventoryHost{Platform: r.Host.Platform}
	if !m.local && m.foreign(ctx, host, r.Entry) {
		return Environment{}, nil
	}
	env, err := m.resolve(r.Entry, host, "")
	return env, fault.At(r.Entry.Name, err)
}

// Network lets the simulator's games, which have no real one, join those of another simulated machine.
type Network interface {
	// Dial connects to the game here that others know by name.
	Dial(name string) (net.Conn, error)
	// Forward has elsewhere find each name that games here do not, until stop.
	Forward(elsewhere func(name string) (net.Conn, error)) (stop func(), err error)
}
