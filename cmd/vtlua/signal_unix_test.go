//go:build unix

package main

import (
	"os/exec"
	"syscall"
)

// inOwnTerminal lets pressCtrlC reach the command and not the tests.
func inOwnTerminal(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// pressCtrlC signals the whole group, as a terminal does.
func pressCtrlC(cmd *exec.Cmd) error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
