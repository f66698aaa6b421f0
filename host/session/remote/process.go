package remote

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/base/secret"
	"vtlua/host/formats/logs"
	"vtlua/host/machine/process"
	"vtlua/host/run"
	"vtlua/host/session/computer"
	"vtlua/host/session/remote/link"
)

// started is a process on a host. Its logs are followed in copies, which hold
// passwords and so lie among the run's private files.
type started struct {
	*staged
	info    computer.Info
	secrets *secret.Set
	dir     string
	copies  [logCount]string
	kept    [logCount]string
	logs    move

	news     net.Conn
	asking   sync.Mutex
	caughtUp chan struct{}
	exited   chan struct{}
	exit     computer.Exit // set before exited closes
}

func (s *staged) Start(ctx context.Context, kept computer.Kept) (_ computer.Process, err error) {
	r := run.In(ctx).Run
	p := &started{staged: s, secrets: r.Secrets, kept: [logCount]string{kept.BepInEx, kept.Unity, kept.Stdout, kept.Stderr},
		caughtUp: make(chan struct{}, 1), exited: make(chan struct{})}
	if p.dir, err = r.Private(ctx, "logs-"+rand.Text()); err == nil {
		err = os.Mkdir(p.dir, 0o700)
	}
	if err != nil {
		return nil, err
	}
	for i, name := range []string{"LogOutput.log", "unity.log", "stdout", "stderr"} {
		p.copies[i] = filepath.Join(p.dir, name)
	}
	there, here := s.computer.folder(s.agentEnd, s.spec.Name+"-logs"), map[string]string{}
	for _, path := range []*string{&kept.BepInEx, &kept.Unity, &kept.Stdout, &kept.Stderr, &kept.Live} {
		if name := filepath.Base(*path); *path != "" {
			here[name], here[name+".absent"], *path = *path, *path+".absent", s.join(there, name)
		}
	}
	p.logs = move{there, func(name string) string { return cmp.Or(here[name], s.evidence.here(name)) }}
	answer, err := ask(ctx, s.connection, startCall, launch{s.id, kept, r.Secrets.Values()})
	if err != nil {
		_ = collect(s.link, p.logs) // the first error is the cause
		return nil, err
	}
	p.info = computer.Info{PID: answer.PID, Started: answer.Started, Stdout: p.copies[stdout], Stderr: p.copies[stderr],
		BepInEx: logs.Follow(p.copies[bepinexLog]), Unity: logs.Follow(p.copies[unityLog]), Mods: s.mods(), CatchUp: p.catchUp}
	_, p.news, err = followCall.Open(context.Background(), s.link, s.id)
	go p.follow(err) // it runs, so it must be stopped in any case
	return p, nil
}

func (p *started) follow(err error) {
	defer close(p.exited)
	if err == nil {
		err = p.listen()
	}
	if err != nil {
		p.exit = computer.Exit{Code: -1, Unknown: p.local(err)}
	}
}

// mods are this machine's copies of the DLLs, from which a finding's mod is told.
func (s *staged) mods() *logs.Mods {
	var places []string
	for _, in := range s.spec.Mods.Inputs() {
		places = append(places, in.Path)
	}
	return logs.ModsAt(places...)
}

// listen copies the game's logs until it has exited.
func (p *started) listen() error {
	defer p.news.Close()
	for from := json.NewDecoder(p.news); ; {
		var n news
		switch err := from.Decode(&n); {
		case err != nil || n.Log < 0 || n.Log >= logCount:
			p.link.Close()
			return link.ErrLost
		case n.Exit != nil:
			p.exit = *n.Exit
			return nil
		case n.CaughtUp:
			p.caughtUp <- struct{}{}
		default:
			if err := n.Piece.AddTo(p.copies[n.Log]); err != nil {
				return fault.New(fault.Exited, "its log cannot be followed on this machine: %w", err).WithFix("free some disk space here")
			}
		}
	}
}

func (p *started) catchUp() {
	p.asking.Lock()
	defer p.asking.Unlock()
	if p.Exit() != nil || p.news == nil {
		return
	}
	_, _ = p.news.Write([]byte{1}) // listen meets any error too
	select {
	case <-p.caughtUp:
	case <-p.exited:
	}
}

func (p *started) Info() computer.Info { return p.info }

func (p *started) Exited() <-chan struct{} { return p.exited }

func (p *started) Exit() *computer.Exit {
	select {
	case <-p.exited:
		return &p.exit
	default:
		return nil
	}
}

func (p *started) PreloaderLog() string {
	there, _ := preloaderCall.Do(context.Background(), p.link, p.id) // without the link there is none to show
	if here := filepath.Join(p.dir, "preloader.log"); there != "" && p.fetch(context.Background(), there, here) == nil {
		return here
	}
	return ""
}

func (p *started) Output(here string) (there string, fetch func(context.Context) error) {
	there = p.join(p.Work, strings.ToLower(rand.Text()[:8])+filepath.Ext(here))
	return there, func(ctx context.Context) error { return p.fetch(ctx, there, here) }
}

func (p *started) fetch(ctx context.Context, there, here string) error {
	content, err := ask(ctx, p.connection, readCall, there)
	if err != nil {
		return err
	}
	return os.WriteFile(here, content, 0o666)
}

func (p *started) Stop(ctx context.Context, frozen time.Duration) (process.Stopped, error) {
	stopped, err := stopCall.Do(ctx, p.link, stopping{p.id, frozen, p.secrets.Values()})
	if stopped.Outcome == "" {
		stopped.Outcome = process.Unknown
	} else {
		<-p.exited
		err = errors.Join(err, collect(p.link, p.logs), p.exit.Unknown)
	}
	if p.givenUp = errors.Is(err, link.ErrLost); p.givenUp {
		<-p.exited
	}
	if err != nil {
		err = fault.Join(p.local(err), p.keepCopies())
	}
	return stopped, err
}

// keepCopies puts the logs into the evidence as far as they came, in place of those that are still on the host.
func (p *started) keepCopies() (err error) {
	for i, path := range p.copies {
		from, missing := os.Open(path)
		if missing != nil {
			continue
		}
		if !files.Taken(p.kept[i]) {
			err = errors.Join(err, files.Replace(p.kept[i], p.kept[i]+".partial", func(to io.Writer) error { return p.secrets.CopyLog(to, from) }))
		}
		from.Close()
	}
	return err
}
