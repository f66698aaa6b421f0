//go:build unix

package process

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"vtlua/host/machine"
)

// RunHelper must be the first call of main, and of TestMain where tests stop a
// game. Only Windows needs a helper.
func RunHelper() {}

// Detach puts the program out of the terminal's reach.
func Detach(cmd *exec.Cmd) {
	// A shell's background job starts with SIGINT ignored, and a server that
	// inherits that cannot save and quit. A handler is not inherited.
	if signal.Ignored(os.Interrupt) {
		signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
}

func askToQuit(_ context.Context, p *Process) (request string, err error) {
	if p.role == machine.Server {
		return "SIGINT", p.handle.Signal(syscall.SIGINT)
	}
	return "SIGTERM", p.handle.Signal(syscall.SIGTERM)
}

// killTree kills the process group, which the game leads.
func killTree(p *Process) error { return syscall.Kill(-p.Identity.PID, syscall.SIGKILL) }

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
