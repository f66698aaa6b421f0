package main

import (
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// inOwnTerminal lets pressCtrlC reach the command and not the tests.
func inOwnTerminal(cmd *exec.Cmd) {
	// A CI runner may have disabled Ctrl+C, and children inherit that.
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("SetConsoleCtrlHandler").Call(0, 0)
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

// pressCtrlC signals every process of the command's console.
func pressCtrlC(cmd *exec.Cmd) error {
	helper := exec.Command(binary(), "--send-console-event", strconv.Itoa(cmd.Process.Pid), strconv.Itoa(windows.CTRL_C_EVENT))
	helper.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
	return helper.Run()
}

// Wine starts its desktop for the first program that asks, with that program's
// output files, and holds those as long as it runs. It must not be a game.
func init() {
	if slices.ContainsFunc(os.Args, func(arg string) bool { return strings.HasPrefix(arg, "-test.") }) {
		windows.GetDesktopWindow()
	}
}
