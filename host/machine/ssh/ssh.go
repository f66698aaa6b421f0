package ssh

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/machine"
	"vtlua/host/machine/process"
)

// Session is a running ssh, whose pipes are the agent's.
type Session struct {
	Stdin  io.WriteCloser
	Stdout io.ReadCloser

	host   machine.SSHHost
	cmd    *exec.Cmd
	stderr tail
	exited chan struct{}
}

// Start starts ssh. That it has reached the host shows only in what the agent says.
func Start(h machine.SSHHost) (*Session, error) {
	args, err := arguments(h)
	command, unsafe := remoteCommand(h)
	if err = errors.Join(err, unsafe); err != nil {
		return nil, fault.At(h.Place, err)
	}
	s := &Session{host: h, cmd: exec.Command(cmp.Or(h.SSH, "ssh"), append(args, command)...), exited: make(chan struct{})}
	// The ssh of a ProxyJump gets none of the options, and could ask in a window.
	s.cmd.Env, s.cmd.Stderr, s.cmd.WaitDelay = append(os.Environ(), "SSH_ASKPASS_REQUIRE=never"), &s.stderr, time.Second
	process.Detach(s.cmd) // the link must outlast a Ctrl-C, for the orderly stop
	// Not StdoutPipe, which Wait would close over what is still unread.
	output, theirs, err := os.Pipe()
	if err != nil {
		return nil, fault.From(err)
	}
	defer theirs.Close()
	s.Stdout, s.cmd.Stdout = output, theirs
	if s.Stdin, err = s.cmd.StdinPipe(); err == nil {
		err = s.cmd.Start()
	}
	if err != nil {
		output.Close()
		return nil, fault.At(h.Place, fault.New(fault.Refused, "cannot run the OpenSSH client: %w", err).
			WithFix(`install it (on Windows it is an optional feature), or give its path as "ssh"`))
	}
	go func() {
		_ = s.cmd.Wait() // the state says all that the error does
		close(s.exited)
	}()
	return s, nil
}

// End closes the agent's input, gives ssh that long to end by itself, and then kills it.
func (s *Session) End(wait time.Duration) {
	s.Stdin.Close()
	select {
	case <-s.exited:
	case <-time.After(wait):
		_ = s.cmd.Process.Kill() // it may have ended since
		<-s.exited
	}
	s.Stdout.Close()
}

// Said is the end of what ssh and the host wrote to standard error, on one line.
func (s *Session) Said() string {
	s.stderr.mu.Lock()
	defer s.stderr.mu.Unlock()
	lines := strings.FieldsFunc(strings.ToValidUTF8(string(s.stderr.text), "?"), func(r rune) bool { return r == '\n' || r == '\r' })
	return strings.Join(lines[max(0, len(lines)-3):], " ")
}

// Refusal explains a session that has ended without an agent. install is the fix for a host without this vtlua.
func (s *Session) Refusal(install string) error {
	const ownFailure = 255 // any other code is the remote command's
	h, said := s.host, s.Said()
	try := "`ssh " + h.Destination + "`"
	if h.Port != 0 {
		try = "`ssh -p " + strconv.Itoa(h.Port) + " " + h.Destination + "`"
	}
	// ssh has one exit code for all its failures, so only its words tell them apart.
	switch code := s.cmd.ProcessState.ExitCode(); {
	case code != ownFailure && code >= 0:
		return fault.New(fault.Refused, "`%s agent` did not start there (exit %d): %s", cmp.Or(h.Vtlua, "vtlua"), code, cmp.Or(said, "it said nothing")).WithFix("%s", install)
	case bytes.Contains(s.stderr.text, []byte("IDENTIFICATION HAS CHANGED")):
		return fault.New(fault.Refused, "its host key is not the one that ssh knows: %s", said).
			WithFix("find out why it has changed; if the host was installed anew, remove the old key with `ssh-keygen -R`, and run %s once", try)
	case strings.Contains(said, "Host key verification failed"):
		return fault.New(fault.Refused, "ssh does not know its host key, and vtlua accepts none for you: %s", said).
			WithFix("run %s once, and compare the fingerprint with the host's before you accept it", try)
	case strings.Contains(said, "Permission denied"):
		return fault.New(fault.Refused, "it took none of your keys: %s", said).
			WithFix("make %s work without a question: add your public key to authorized_keys there, and a key with a passphrase to ssh-agent", try)
	}
	return fault.New(fault.Refused, "ssh cannot reach it: %s", cmp.Or(said, "ssh ended without a word")).WithFix("check that the host is on and runs an SSH server, and that %s works", try)
}

// HostName is the name or address behind the destination, by the user's ssh config. It connects to nothing.
func HostName(ctx context.Context, h machine.SSHHost) (string, error) {
	args, _ := arguments(h) // Start has refused them
	config, err := exec.CommandContext(ctx, cmp.Or(h.SSH, "ssh"), append([]string{"-G"}, args...)...).Output()
	for line := range strings.Lines(string(config)) {
		if name, ok := strings.CutPrefix(line, "hostname "); ok {
			return strings.TrimSpace(name), nil
		}
	}
	return "", fault.At(h.Place, fault.New(fault.Refused, "`ssh -G` does not tell the host's address: %v", err).WithFix(`give it as "address"`))
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-4<<10):]
	return len(p), nil
}
