package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/machine"
)

// killWait is how long a killed process may take to disappear.
const killWait = 15 * time.Second

// Process is a game that a run has started.
type Process struct {
	Identity Identity
	Started  time.Time // in UTC; zero for a process that Find returned

	role   machine.Role
	handle *os.Process
	exited chan struct{}
	end    time.Time // set before exited closes
	code   *int      // likewise, but only the parent can learn it
	killed atomic.Bool
}

// Start runs launch with its output in two new files. The process outlives
// this one, and the terminal's Ctrl-C does not reach it.
func Start(launch Launch, stdout, stderr string) (*Process, error) {
	cmd := exec.Command(launch.Executable, launch.Arguments...)
	cmd.Dir, cmd.Env = launch.Directory, launch.Environment
	// Files and no pipes: a pipe would break with this process, and a crash
	// handler that inherits one would hold it open after the exit.
	var files [2]*os.File
	for i, name := range []string{stdout, stderr} {
		file, err := createOutput(name)
		if err != nil {
			return nil, fault.New(fault.Failed, "cannot keep the %s's output: %w", launch.Role, err)
		}
		defer file.Close()
		files[i] = file
	}
	cmd.Stdout, cmd.Stderr = files[0], files[1]
	Detach(cmd)
	if err := cmd.Start(); err != nil {
		return nil, fault.New(fault.Refused, "cannot start the %s: %w", launch.Role, err).
			WithFix("verify the game's files in Steam, and check that no antivirus blocks it")
	}
	p := &Process{Started: time.Now().UTC(), role: launch.Role, handle: cmd.Process, exited: make(chan struct{})}
	// Until Wait has reaped it, the PID cannot be another process's.
	p.Identity, _ = identify(cmd.Process.Pid)
	go func() {
		_ = cmd.Wait() // the state says all that the error does
		p.end, p.code = time.Now(), new(exitCode(cmd.ProcessState))
		close(p.exited)
	}()
	return p, nil
}

// createOutput goes through a Root, whose files Windows lets others delete: a
// crash handler keeps the game's output open for a while after the exit.
func createOutput(name string) (*os.File, error) {
	dir, err := os.OpenRoot(filepath.Dir(name))
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.OpenFile(filepath.Base(name), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
}

// Exited closes when the process has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// ExitTime waits for the process to end, and says when it did.
func (p *Process) ExitTime() time.Time {
	<-p.exited
	return p.end
}

// ExitCode is known once a process that Start returned has ended. A signal
// counts as in a shell: 128 and its number.
func (p *Process) ExitCode() (code int, known bool) {
	if !p.ended() || p.code == nil {
		return 0, false
	}
	return *p.code, true
}

func (p *Process) ended() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Outcome is how a process came to stop.
type Outcome string

// The outcomes.
const (
	Clean         Outcome = "Clean"
	Killed        Outcome = "Killed"
	AlreadyExited Outcome = "AlreadyExited"
	Unknown       Outcome = "Unknown" // of a process on another machine, which did not answer
)

// Stopped is the proof that a process has ended.
type Stopped struct {
	Outcome Outcome
	After   time.Duration
	Detail  string // what was asked, and the exit code
}

// String reads "clean after 9.4 s (Ctrl+C, exit 0)".
func (s Stopped) String() string {
	if s.Outcome == Unknown {
		return "not seen to stop"
	}
	text := "already exited"
	if word := map[Outcome]string{Clean: "clean", Killed: "killed"}[s.Outcome]; word != "" {
		text = fmt.Sprintf("%s after %.1f s", word, s.After.Seconds())
	}
	if s.Detail != "" {
		text += " (" + s.Detail + ")"
	}
	return text
}

// QuitTimeout is the usual time for a role to save and quit.
func QuitTimeout(role machine.Role) time.Duration {
	if role == machine.Server {
		return 2 * time.Minute
	}
	return time.Minute
}

// Stop asks the game once to quit, and kills its process tree if it cannot be
// asked, is still there after wait, or ctx ends. A wait of 0 kills at once. An
// error means that the process may still be running.
func (p *Process) Stop(ctx context.Context, wait time.Duration) (Stopped, error) {
	began := time.Now()
	stopped := func(outcome Outcome, detail string) (Stopped, error) {
		if code, known := p.ExitCode(); known && outcome != Killed {
			detail = join(detail, fmt.Sprintf("exit %d", code))
		}
		return Stopped{Outcome: outcome, After: time.Since(began), Detail: detail}, nil
	}
	if !p.Identity.Running() && p.await(context.Background(), killWait) {
		return stopped(AlreadyExited, "")
	}
	why := "not asked to quit"
	if wait > 0 && ctx.Err() == nil {
		request, err := askToQuit(ctx, p)
		switch {
		case err != nil && p.Identity.Running():
			why = fmt.Sprintf("%s failed: %v", request, err)
		case p.await(ctx, wait) && !p.killed.Load():
			return stopped(Clean, request)
		case ctx.Err() != nil || p.killed.Load():
			why = request + ", then interrupted"
		default:
			why = request + " went unanswered"
		}
	}
	err := p.Kill()
	if !p.await(context.Background(), killWait) {
		err = errors.Join(err, errors.New("it outlived a kill"))
		return Stopped{}, fault.New(fault.Failed, "cannot stop the %s, PID %d: %w", p.role, p.Identity.PID, err).
			WithFix("end that process, then run `vtlua recover`")
	}
	return stopped(Killed, why)
}

// Kill ends the process and its descendants at once, and does not wait.
func (p *Process) Kill() error {
	if !p.Identity.Running() {
		return nil
	}
	p.killed.Store(true)
	return killTree(p)
}

func (p *Process) await(ctx context.Context, limit time.Duration) bool {
	select {
	case <-p.exited:
	case <-ctx.Done():
	case <-time.After(limit):
	}
	return p.ended()
}

func join(first, second string) string {
	if first == "" {
		return second
	}
	return first + ", " + second
}

// Marked returns the launch with a mark in its environment, by which
// FindMarked knows the process before anyone has recorded its identity.
func (l Launch) Marked(mark string) Launch {
	l.Environment = append(slices.Clone(l.Environment), markEntry(mark))
	return l
}

func markEntry(mark string) string { return "VTLUA_LAUNCH=" + mark }
