package remote

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/base/secret"
	"vtlua/host/machine"
	"vtlua/host/session/computer"
	"vtlua/host/session/remote/link"
	"vtlua/host/stage"
	"vtlua/host/stage/journal"
)

// Greet writes the line by which the caller knows an agent of its own version.
func Greet(to io.Writer, version string) error {
	from, _, _ := strings.Cut(os.Getenv("SSH_CONNECTION"), " ")
	text, _ := json.Marshal(greeting{version, programHash(version), from})
	_, err := fmt.Fprintf(to, "\n%s%s\n", greetingStart, text) // a login script may have left a line unfinished
	return err
}

// programHash is "" for a release. Another build may have only its file's time for a version, which a copy loses.
func programHash(version string) string {
	if !strings.HasPrefix(version, "devel") {
		return ""
	}
	path, _ := os.Executable() // SHA256 refuses ""
	hash, _ := digest.SHA256(path)
	return hash
}

// Machines gives this machine: the real one, or the simulated one with the mods' script.
type Machines func(simulated bool, script string) (*machine.Machine, error)

// agent serves one run of a vtlua on another machine.
type agent struct {
	hello
	link     *link.Link
	machines Machines
	home     home
	local    *computer.Local
	secrets  secret.Set

	locking sync.Mutex
	stager  *stage.Stager

	mu      sync.Mutex
	machine *machine.Machine
	script  string
	games   []*game // a game's id is its place here, from 1
	undos   []computer.Undo
}

// Serve is `vtlua agent` after its greeting. When the link or ctx ends, it stops
// the games in order and undoes all that it has staged.
func Serve(ctx context.Context, from io.Reader, to io.Writer, machines Machines) error {
	a, lines := &agent{machines: machines}, bufio.NewReader(from)
	line, err := lines.ReadBytes('\n')
	if err != nil || json.Unmarshal(line, &a.hello) != nil || a.Silence <= 0 || !filepath.IsLocal(a.Run+"-"+a.Host) {
		return fault.New(fault.Usage, "no vtlua of this version is calling").WithFix("leave it to a run on another machine to start the agent")
	}
	a.link = link.New(lines, to, false, a.Silence)
	defer context.AfterFunc(ctx, a.link.Close)()
	a.local = &computer.Local{Machine: a.currentMachine, Stager: a.locked, Claim: a.claim, InPlace: a.InPlace}
	unready := a.home.enter(a.Run, a.Host)
	defer a.home.leave()
	if unready == nil {
		unready = a.useScript("")
	}
	if unready == nil && a.machine.Network != nil {
		stop, err := a.machine.Network.Forward(func(name string) (net.Conn, error) { return meet(a.link, name) })
		if unready = err; err == nil {
			defer stop()
		}
	}
	h := a.handlers()
	beginCall.Handle(h, func(context.Context, link.None) (folders, error) {
		return folders{string(filepath.Separator), a.home.evidence(), a.home.work}, unready
	})
	ctx = context.WithoutCancel(ctx)
	var serving sync.WaitGroup
	serving.Go(func() { a.link.Serve(ctx, h) })
	<-a.link.Done()
	a.home.announceEnd()
	serving.Wait()
	return a.release(ctx)
}

func (a *agent) handlers() link.Handlers {
	h := link.Handlers{}
	lockCall.Handle(h, a.lock)
	releaseCall.Handle(h, func(ctx context.Context, none link.None) (link.None, error) { return none, a.release(ctx) })
	recoverCall.Handle(h, a.recover)
	forgetCall.Handle(h, func(_ context.Context, none link.None) (link.None, error) {
		a.local.ForgetBuilds()
		return none, nil
	})
	meetCall.HandleOpen(h, func(_ context.Context, name string) (link.None, func(net.Conn), error) {
		m, _ := a.currentMachine()
		return joined(m.Network.Dial(name))
	})
	offerCall.HandleOpen(h, a.home.receive)
	collectCall.HandleOpen(h, a.home.handOver)
	readCall.Handle(h, func(_ context.Context, path string) ([]byte, error) { return os.ReadFile(path) })
	a.handleStaging(h)
	a.handleProcesses(h)
	a.handleBridge(h)
	return h
}

// joined answers a call for a connection with this one.
func joined(conn net.Conn, err error) (link.None, func(net.Conn), error) {
	return link.None{}, func(stream net.Conn) { link.Join(conn, stream) }, err
}

func meet(l *link.Link, name string) (net.Conn, error) {
	_, conn, err := meetCall.Open(context.Background(), l, name)
	return conn, err
}

func (a *agent) currentMachine() (*machine.Machine, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.machine, nil
}

// useScript follows the simulator's script, which may change between the boots of a watch.
func (a *agent) useScript(script string) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.machine != nil && script == a.script {
		return nil
	}
	m, err := a.machines(a.Simulated, script)
	if err == nil {
		a.machine, a.script = m, script
	}
	return err
}

func (a *agent) lock(ctx context.Context, alone bool) (recovered []string, err error) {
	a.locking.Lock()
	defer a.locking.Unlock()
	if a.stager != nil {
		return nil, a.stager.Alone(ctx) // nothing else is asked twice
	}
	if err := a.home.awaitOthers(ctx); err != nil {
		return nil, err
	}
	m, _ := a.currentMachine()
	// The id differs from the caller's, who may share this very data folder.
	run := journal.Run{ID: a.Run + "-" + a.Host, Name: a.Command + " over ssh", Output: filepath.Join(a.home.evidence(), a.Run)}
	open := stage.OpenShared
	if alone {
		open = stage.Open
	}
	if a.stager, err = open(ctx, m, run, &a.secrets); err != nil {
		return nil, err
	}
	return reports(a.stager.Recovered), nil
}

// locked is the stager, which a run asks for before it names any game. A check has none.
func (a *agent) locked(context.Context) (*stage.Stager, error) {
	a.locking.Lock()
	defer a.locking.Unlock()
	return a.stager, nil
}

func (a *agent) claim(port string) bool {
	stager, _ := a.locked(context.Background())
	return stager == nil || stager.Claim(port)
}

func (a *agent) release(ctx context.Context) error {
	a.locking.Lock()
	defer a.locking.Unlock()
	if a.stager == nil {
		return nil
	}
	return a.stager.Close(ctx)
}

func (a *agent) recover(ctx context.Context, dryRun bool) (r recovered, _ error) {
	if err := a.home.awaitOthers(ctx); err != nil {
		return r, err
	}
	m, _ := a.currentMachine()
	found, err := stage.Recover(ctx, m, dryRun)
	if r.Reports = reports(found); err == nil {
		r.Runs = a.home.uncollected()
	}
	return r, err
}

func reports(recoveries []stage.Recovery) (all []string) {
	for _, r := range recoveries {
		all = append(all, r.String())
	}
	return all
}
