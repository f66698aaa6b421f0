package remote

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/config/spec"
	"vtlua/host/machine"
	"vtlua/host/machine/ssh"
	"vtlua/host/run"
	"vtlua/host/session/computer"
	"vtlua/host/session/remote/link"
)

// Computer is an ssh host, for one run. A boot after a lost link dials it again.
type Computer struct {
	hosts   *Hosts
	machine *machine.Machine // this one
	host    machine.SSHHost

	end     atomic.Pointer[agentEnd]
	refusal error // why the latest Fill got no answer, which Check does not repeat
	folders atomic.Int32
	kept    []string // the folders of the evidence that its games were given
}

// agentEnd is a connection, with what the agent holds for the run.
type agentEnd struct {
	*connection
	locked, alone bool
	trees         map[[sha256.Size]byte]string // an input's description → its folder there
	sent          map[string]string            // an input's path → its path there, as last sent

	holding sync.Mutex
	games   map[int]*staged
	closed  []move // the evidence of removed games, to which the undoing of others may still add
}

// dial also takes the lock there, which comes before the ports that its holder would be using.
func (c *Computer) dial(ctx context.Context, alone bool) (err error) {
	end := c.end.Load()
	if end == nil || end.link.Ended() {
		h := hello{Caller: c.machine.Overrides.Caller, Run: rand.Text(), InPlace: c.hosts.InPlace}
		if c.hosts.Staging {
			h.Run = run.In(ctx).Report.RunID()
		}
		if end != nil {
			end.close()
		}
		end = &agentEnd{trees: map[[sha256.Size]byte]string{}, sent: map[string]string{}, games: map[int]*staged{}}
		if end.connection, err = connect(ctx, c.host, h); err != nil {
			return err
		}
		c.end.Store(end)
		go c.hosts.serveMeetings(end.link, c.machine.Network)
	}
	if end.alone || end.locked && !alone || !c.hosts.Staging {
		return nil
	}
	reports, err := ask(ctx, end.connection, lockCall, alone)
	for _, report := range reports {
		run.In(ctx).Report.Print("on " + c.host.Name + ", " + report + "\n")
	}
	if err == nil {
		end.locked, end.alone = true, alone
	}
	return err
}

// order is g as the agent gets it: with its inputs sent, and their paths there.
// Unless fresh, an input that was sent before is not read again.
func (c *Computer) order(ctx context.Context, g *spec.Game, fresh bool) (o order, err error) {
	end := c.end.Load()
	o.Spec.Game = g.Copy()
	if g.HostWorld != nil {
		o.Spec.HostWorld = new(*g.HostWorld)
	}
	if g.PasswordVariable != "" {
		o.Spec.JoinPassword = cmp.Or(g.JoinPassword, os.Getenv(g.PasswordVariable))
	}
	var found fault.Problems
	for _, path := range inputsOf(o.Spec.Game) {
		if *path != "" {
			*path, err = end.send(ctx, *path, false, fresh)
			found.Add("", err)
		}
	}
	if script := c.machine.Overrides.Caller.SimScript; script != "" && c.machine.Overrides.Caller.Simulated {
		o.SimScript, err = end.send(ctx, filepath.Dir(script), true, fresh)
		o.SimScript = end.join(o.SimScript, filepath.Base(script))
		found.Add("", err)
	}
	return o, fault.Distinct(found...)
}

// send gives the agent a file or a folder, and returns its path there.
func (end *agentEnd) send(ctx context.Context, path string, scripts, fresh bool) (string, error) {
	path = files.Abs(path)
	key := fmt.Sprint(scripts, path)
	if there := end.sent[key]; there != "" && !fresh {
		return there, nil
	}
	entries, err := describe(ctx, path, scripts)
	if err != nil {
		return "", err
	}
	text, _ := json.Marshal(entries)
	sum := sha256.Sum256(append(text, filepath.Base(path)...))
	dir, known := end.trees[sum]
	if !known {
		dir = end.join(end.Work, strings.ToLower(rand.Text()[:8]))
		if err := (tree{dir, entries}).send(ctx, end.link); err != nil {
			return "", end.local(err)
		}
		end.trees[sum] = dir
		end.stands(end.join(dir, filepath.Base(path)), path)
	}
	end.sent[key] = end.join(dir, filepath.Base(path))
	return end.sent[key], nil
}

// adopt gives g what the agent has made of it.
func adopt(g, answered *spec.Game) {
	if answered == nil {
		return
	}
	own := inputsOf(g)
	for i, path := range inputsOf(answered) {
		*path = *own[i]
	}
	answered.Rules, answered.Extra, answered.JoinPassword = g.Rules, g.Extra, g.JoinPassword
	if g.Mods != nil {
		answered.Mods.Warnings = g.Mods.Warnings
	}
	*g = *answered
}

// Fill is computer.Computer's. It also finds the addresses between the two machines.
func (c *Computer) Fill(ctx context.Context, g *spec.Game, taken []int) error {
	if c.refusal = c.dial(ctx, !g.IsServer()); c.refusal != nil {
		return c.refusal
	}
	end, remote := c.end.Load(), *g.Remote
	remote.Back, g.Remote = cmp.Or(remote.Back, end.from), &remote
	if g.IsServer() && remote.Host.Address == "" {
		if remote.Host.Address, c.refusal = ssh.HostName(ctx, c.host); c.refusal != nil {
			return c.refusal
		}
	}
	o, err := c.order(ctx, g, true)
	if c.refusal = err; err != nil {
		return err
	}
	o.Taken = taken
	filled, err := ask(ctx, end.connection, fillCall, o)
	if adopt(g, filled.Game); filled.Game == nil {
		c.refusal = err
	}
	return err
}

// Check is computer.Computer's.
func (c *Computer) Check(ctx context.Context, g *spec.Game) computer.Checked {
	if c.refusal != nil {
		return computer.Checked{}
	}
	end := c.end.Load()
	o, err := c.order(ctx, g, false)
	if err != nil {
		return computer.Checked{Problems: err}
	}
	found, err := ask(ctx, end.connection, checkCall, o)
	adopt(g, found.Spec.Game)
	if g.Compat = found.Compat.Unpack(); found.Install != nil {
		found.Install.Dir += " on " + c.host.Name
	}
	warnings := end.local(found.Warnings.Err())
	if g.Mods != nil {
		warnings = errors.Join(g.Mods.Warnings, warnings)
	}
	return computer.Checked{Problems: errors.Join(err, end.local(found.Problems.Err())), Warnings: warnings, Install: found.Install}
}

// Ready is computer.Computer's.
func (c *Computer) Ready(ctx context.Context, g *spec.Game, launching bool, _ string) error {
	if err := g.CheckPasswordSource(); err != nil && launching {
		return err
	}
	o, err := c.order(ctx, g, false)
	if o.Launching = launching; err == nil {
		_, err = ask(ctx, c.end.Load().connection, readyCall, o)
	}
	return err
}

// Stage is computer.Computer's. What the game leaves comes into a folder of its own in the evidence.
func (c *Computer) Stage(ctx context.Context, g *spec.Game, evidence string) (computer.Staged, error) {
	end := c.end.Load()
	o, err := c.order(ctx, g, true)
	if err != nil {
		return nil, err
	}
	here := unused(filepath.Join(evidence, g.Name+"-on-"+c.host.Name), c.kept...)
	o.Evidence, c.kept = c.folder(end, g.Name), append(c.kept, here)
	end.stands(o.Evidence, here)
	answer, err := ask(ctx, end.connection, stageCall, o)
	if answer.ID == 0 {
		return nil, err
	}
	s := &staged{agentEnd: end, computer: c, id: answer.ID, spec: g, facts: answer.Facts, evidence: move{o.Evidence, into(here)}}
	s.facts.SaveFolder = end.path(s.facts.SaveFolder)
	for i := range s.facts.Files {
		s.facts.Files[i].Source = end.path(s.facts.Files[i].Source)
	}
	end.holding.Lock()
	defer end.holding.Unlock()
	end.games[s.id] = s
	return s, err
}

// folder names a new folder in the run's evidence on the host.
func (c *Computer) folder(end *agentEnd, name string) string {
	return end.join(end.Evidence, end.run, strconv.Itoa(int(c.folders.Add(1)))+"-"+name)
}

// collectClosed brings what the removed games have left so far.
func (end *agentEnd) collectClosed() error {
	end.holding.Lock()
	defer end.holding.Unlock()
	err := collect(end.link, end.closed...)
	if err != nil {
		end.closed = nil // they stay there, for `vtlua recover`
	}
	return err
}

// release has the agent undo whatever is left, and unlock.
func (end *agentEnd) release(ctx context.Context) error {
	if end.told.Load() {
		return nil // the run has that error already
	}
	_, err := releaseCall.Do(ctx, end.link, link.None{})
	return end.local(errors.Join(err, end.collectClosed()))
}
