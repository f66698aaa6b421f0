package main

import (
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

// inOwnTerminal lets pressCtrlC reach the command and not the tests.
func inOwnTerminal(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

// pressCtrlC signals every process of the command's console. It sends
// Ctrl+Break, which Go takes alike, since a CI runner may have disabled Ctrl+C.
func pressCtrlC(cmd *exec.Cmd) error {
	helper := exec.Command(binary(), "--send-console-event", strconv.Itoa(cmd.Process.Pid), strconv.Itoa(windows.CTRL_BREAK_EVENT))
	helper.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
	return helper.Run()
}
