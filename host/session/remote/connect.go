package remote

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/machine"
	"vtlua/host/machine/ssh"
	"vtlua/host/session/remote/link"
)

// loginTime is what a login and the agent's start may take, after the time to connect.
const loginTime = 20 * time.Second

// connection is a link to one agent.
type connection struct {
	folders
	host machine.SSHHost
	from string // this machine's address, as the host sees it
	run  string
	ssh  *ssh.Session
	link *link.Link
	loss func() error
	told atomic.Bool // a call has failed with the loss

	mu    sync.Mutex
	paths []string // pairs of a path there and what it stands for here
}

func connect(ctx context.Context, host machine.SSHHost, h hello) (*connection, error) {
	session, err := ssh.Start(host)
	if err != nil {
		return nil, err
	}
	c := &connection{host: host, run: h.Run, ssh: session}
	lines := bufio.NewReader(session.Stdout)
	if err := c.hear(ctx, lines, h.Version); err != nil {
		session.End(0)
		return nil, fault.At(host.Place, err)
	}
	h.Host, h.Silence = host.Name, spec.Seconds(host.SilenceSeconds)
	_ = json.NewEncoder(session.Stdin).Encode(h) // the first call meets any error again
	c.link, c.loss = link.New(lines, session.Stdin, true, h.Silence), sync.OnceValue(c.explainLoss)
	if c.folders, err = beginCall.Do(ctx, c.link, link.None{}); err != nil {
		err = c.local(err)
		c.close()
		return nil, err
	}
	return c, nil
}

// hear waits for the greeting of an agent of this version, past whatever a login script prints.
func (c *connection) hear(ctx context.Context, lines *bufio.Reader, version string) error {
	limit := spec.Seconds(c.host.ConnectSeconds) + loginTime
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fault.New(fault.Refused, "no agent answered within %v", limit).
		WithFix("make `ssh %s vtlua --version` work without a question", c.host.Destination))
	defer cancel()
	heard := make(chan *greeting, 1)
	go func() {
		defer close(heard)
		for {
			line, err := lines.ReadSlice('\n')
			var g greeting
			if text, ok := strings.CutPrefix(string(line), greetingStart); ok && json.Unmarshal([]byte(text), &g) == nil {
				heard <- &g
				return
			} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
				return
			}
		}
	}()
	install := fmt.Sprintf(`install vtlua %s on %s, on the PATH of an ssh login, or give its path there as "vtlua"`, version, c.host.Name)
	select {
	case <-ctx.Done():
		return fault.Ended(ctx)
	case g := <-heard:
		if g == nil {
			c.ssh.End(time.Second)
			return c.ssh.Refusal(install)
		}
		if c.from = g.From; g.Version != version && (g.Hash == "" || g.Hash != programHash(version)) {
			return fault.New(fault.Refused, "has vtlua %s, and this is %s", g.Version, version).WithFix("%s", install)
		}
	}
	return nil
}

func (c *connection) close() {
	c.link.Close()
	c.ssh.End(5 * time.Second)
}

func (c *connection) explainLoss() error {
	c.ssh.End(200 * time.Millisecond) // for its last words
	why := cmp.Or(c.ssh.Said(), fmt.Sprintf("the agent ended, or was silent for %d s", c.host.SilenceSeconds))
	return fault.New(fault.Exited, "the link to %s was lost: %s", c.host.Name, why).
		WithFix("once it can be reached, `vtlua recover` undoes what its agent could not, and fetches its evidence")
}

// lost is the error of every call once the link has ended.
func (c *connection) lost() error {
	c.told.Store(true)
	return c.loss()
}

// join makes a path of the host.
func (c *connection) join(parts ...string) string { return strings.Join(parts, c.Separator) }

// stands records that the path there stands for the path here.
func (c *connection) stands(there, here string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.paths = append(c.paths, there, here)
}

// text names the files in it as they are known here.
func (c *connection) text(there string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return strings.NewReplacer(c.paths...).Replace(there)
}

// path is text for one path. One that stands for nothing here stays as it is.
func (c *connection) path(there string) string {
	if here := c.text(there); here != there {
		return filepath.FromSlash(strings.ReplaceAll(here, c.Separator, "/"))
	}
	return there
}

// local is an error of the agent as it reads here: with the host in front of its place.
func (c *connection) local(err error) error {
	if errors.Is(err, link.ErrLost) {
		return c.lost()
	}
	all := fault.Split(err)
	for i, one := range all {
		e := *fault.From(one)
		e.Where, e.Message, e.Fix = c.text(e.Where), c.text(e.Message), c.text(e.Fix)
		if all[i] = &e; e.Kind != fault.Interrupted {
			all[i] = fault.At("on "+c.host.Name, &e)
		}
	}
	return fault.Join(all...)
}

// ask makes a call, and gives its error as it reads here.
func ask[In, Out any](ctx context.Context, c *connection, call link.Call[In, Out], in In) (Out, error) {
	out, err := call.Do(ctx, c.link, in)
	return out, c.local(err)
}
