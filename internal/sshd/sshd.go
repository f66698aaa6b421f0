// Package sshd runs the system's OpenSSH server on 127.0.0.1 for tests and the
// benchmark, with throwaway keys and config. Its connections pass through this
// process, which can count, delay, silence and cut them.
package sshd

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	program = "/usr/sbin/sshd"
	// NeededVariable makes tests fail where they would skip.
	NeededVariable = "VTLUA_TEST_NEEDS_SSHD"
	// From is the address that its clients come from, which tells the two machines apart.
	From = "127.0.0.3"
)

// Missing says why no server can run here, or is nil.
func Missing() error {
	if runtime.GOOS != "linux" {
		return errors.New("the tests' sshd runs only on Linux")
	}
	_, err := os.Stat(program)
	for _, tool := range []string{"ssh", "ssh-keygen"} {
		if _, missing := exec.LookPath(tool); err == nil {
			err = missing
		}
	}
	if _, missing := os.Stat("/run/sshd"); err == nil && os.Getuid() == 0 {
		err = missing // only root's sshd needs it
	}
	if err != nil {
		return fmt.Errorf("this needs Debian's openssh-server: %w", err)
	}
	return nil
}

// Need skips a test where Missing says so.
func Need(t interface {
	Skip(...any)
	Fatal(...any)
}) {
	if err := Missing(); err != nil && os.Getenv(NeededVariable) != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
}

// Server is one host.
type Server struct {
	// Dir has ssh, which is the system's with the config, key and known_hosts beside it and none of the user's.
	Dir string
	// Env is that of a login, and Delay that of each direction. They apply from the next connection.
	Env   []string
	Delay time.Duration
	// OnPacket, if set, is called before each packet to the host, with their count.
	OnPacket func(n int)

	Logins, Packets, Sent atomic.Int64 // the last two towards the host

	listener net.Listener
	silent   atomic.Bool
	running  sync.WaitGroup
	mu       sync.Mutex
	open     []net.Conn
}

// Start makes the keys in dir, a new folder, and listens.
func Start(dir string) (_ *Server, err error) {
	s := &Server{Dir: dir}
	me, err := user.Current()
	if err = errors.Join(err, os.MkdirAll(dir, 0o700)); err != nil {
		return nil, err
	}
	for _, key := range []string{"host_key", "key"} {
		if output, err := exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", s.path(key)).CombinedOutput(); err != nil {
			return nil, fmt.Errorf("ssh-keygen: %w: %s", err, output)
		}
	}
	if s.listener, err = net.Listen("tcp4", "127.0.0.1:0"); err != nil {
		return nil, err
	}
	hostKey, err := os.ReadFile(s.path("host_key.pub"))
	port := s.listener.Addr().(*net.TCPAddr).Port
	err = errors.Join(err, os.WriteFile(s.path("known_hosts"), fmt.Appendf(nil, "[127.0.0.1]:%d %s", port, hostKey), 0o600),
		os.WriteFile(s.path("ssh"), fmt.Appendf(nil, "#!/bin/sh\nexec ssh -F %q \"$@\"\n", s.path("config")), 0o700),
		os.WriteFile(s.path("config"), fmt.Appendf(nil, `HostName 127.0.0.1
Port %d
BindAddress %s
User %s
IdentityFile %q
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile %q
GlobalKnownHostsFile none
KexAlgorithms curve25519-sha256
StrictHostKeyChecking accept-new
`, port, From, me.Username, s.path("key"), s.path("known_hosts")), 0o600))
	s.running.Go(func() {
		for {
			client, err := s.listener.Accept()
			if err != nil {
				return
			}
			s.running.Go(func() {
				if err := s.serve(client); err != nil {
					fmt.Fprintln(os.Stderr, "sshd:", err)
				}
			})
		}
	})
	return s, err
}

func (s *Server) path(name string) string { return filepath.Join(s.Dir, name) }

// Host is the server as a host of environments.json, with more fields such as `, "port": 1`.
func (s *Server) Host(more string) string {
	return fmt.Sprintf(`{"kind": "ssh", "destination": "box", "ssh": %q%s}`, s.path("ssh"), more)
}

// Set changes the server's fields between connections.
func (s *Server) Set(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *Server) configure() (path string, delay time.Duration, onPacket func(int), _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// sshd takes the first value of a variable, and Env the last.
	variables := fmt.Sprintf("%q", "HOME="+s.Dir)
	for _, variable := range s.Env {
		variables = fmt.Sprintf("%q %s", variable, variables)
	}
	path = s.path(fmt.Sprint("sshd_config.", s.Logins.Add(1)))
	lines := []string{fmt.Sprintf("HostKey %q", s.path("host_key")), fmt.Sprintf("AuthorizedKeysFile %q", s.path("key.pub")), "SetEnv " + variables,
		"StrictModes no", "PermitUserRC no", "PasswordAuthentication no", "KbdInteractiveAuthentication no", "DisableForwarding yes", ""}
	return path, s.Delay, s.OnPacket, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600)
}

// serve gives one connection to an sshd of its own, as inetd would.
func (s *Server) serve(client net.Conn) error {
	defer client.Close()
	config, delay, onPacket, err := s.configure()
	if err != nil {
		return err
	}
	ours, theirs, err := socketPair(client.RemoteAddr().(*net.TCPAddr).IP)
	if err != nil {
		return err
	}
	s.Set(func() { s.open = append(s.open, client, ours) })
	cmd := exec.Command(program, "-i", "-f", config, "-E", s.path("log"))
	cmd.Stdin, cmd.Stdout = theirs, theirs
	err = cmd.Start()
	if theirs.Close(); err != nil {
		return err
	}
	var both sync.WaitGroup
	both.Go(func() { s.pass(client, ours, delay, func(int) {}) })
	s.pass(ours, client, delay, func(size int) {
		s.Sent.Add(int64(size))
		if n := s.Packets.Add(1); onPacket != nil {
			onPacket(int(n))
		}
	})
	both.Wait()
	_ = cmd.Wait() // a connection that was cut is its failure
	return nil
}

func socketPair(from net.IP) (ours net.Conn, theirs *os.File, _ error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, nil, err
	}
	defer listener.Close()
	if ours, err = (&net.Dialer{LocalAddr: &net.TCPAddr{IP: from}}).Dial("tcp4", listener.Addr().String()); err != nil {
		return nil, nil, err
	}
	accepted, err := listener.Accept()
	if err != nil {
		return nil, nil, err
	}
	defer accepted.Close()
	theirs, err = accepted.(*net.TCPConn).File()
	return ours, theirs, err
}

// pass forwards one direction. A silent connection does not even pass its end on.
func (s *Server) pass(to, from net.Conn, delay time.Duration, before func(size int)) {
	type packet struct {
		due  time.Time
		data []byte
	}
	flying := make(chan packet, 1024)
	go func() {
		defer close(flying)
		for buffer := make([]byte, 64<<10); ; {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			flying <- packet{time.Now().Add(delay), append([]byte(nil), buffer[:n]...)}
		}
	}()
	for p := range flying {
		time.Sleep(time.Until(p.due))
		if before(len(p.data)); !s.silent.Load() {
			_, _ = to.Write(p.data) // the other direction meets the error too
		}
	}
	if !s.silent.Load() {
		to.Close()
	}
}

// Silence drops all that is sent either way, as a pulled cable does, until Cut.
func (s *Server) Silence() { s.silent.Store(true) }

// Cut closes the open connections. New ones work.
func (s *Server) Cut() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, conn := range s.open {
		conn.Close()
	}
	s.open = nil
	s.silent.Store(false)
}

// Close ends the server and its connections.
func (s *Server) Close() {
	s.listener.Close()
	s.Cut()
	s.running.Wait()
}
