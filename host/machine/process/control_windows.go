package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"vtlua/host/machine"
)

var (
	kernel32       = windows.NewLazySystemDLL("kernel32.dll")
	freeConsole    = kernel32.NewProc("FreeConsole")
	attachConsole  = kernel32.NewProc("AttachConsole")
	setCtrlHandler = kernel32.NewProc("SetConsoleCtrlHandler")
	postMessage    = windows.NewLazySystemDLL("user32.dll").NewProc("PostMessageW")
)

const helperFlag = "--send-console-event"

// RunHelper must be the first call of main, and of TestMain where tests stop a
// game. Only a process on a game's console can send it Ctrl+C, and joining that
// console means leaving one's own. So Stop starts this program a second time,
// and there RunHelper sends the event and exits.
func RunHelper() {
	if len(os.Args) != 4 || os.Args[1] != helperFlag {
		return
	}
	pid, _ := strconv.Atoi(os.Args[2])
	event, _ := strconv.Atoi(os.Args[3])
	if err := sendConsoleEvent(pid, uint32(event)); err != nil {
		fmt.Fprint(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func sendConsoleEvent(pid int, event uint32) error {
	_, _, _ = freeConsole.Call()
	if ok, _, err := attachConsole.Call(uintptr(pid)); ok == 0 {
		return fmt.Errorf("it has no console: %w", err)
	}
	// The event reaches this process too, and a null handler would ignore only Ctrl+C.
	if ok, _, err := setCtrlHandler.Call(windows.NewCallback(func(uintptr) uintptr { return 1 }), 1); ok == 0 {
		return err
	}
	return windows.GenerateConsoleCtrlEvent(event, 0)
}

// Detach gives the program a hidden console of its own. A new process group would
// also keep the terminal's Ctrl+C away, but would disable ours with it.
func Detach(cmd *exec.Cmd) {
	_, _, _ = setCtrlHandler.Call(0, 0) // children inherit "Ctrl+C disabled"
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

func askToQuit(ctx context.Context, p *Process) (request string, err error) {
	// A client that has no window yet can still be asked through its console.
	if window := unityWindow(p.Identity.PID); p.role == machine.Client && window != 0 {
		const wmClose = 0x0010
		if ok, _, err := postMessage.Call(uintptr(window), wmClose, 0, 0); ok == 0 {
			return "closing the window", err
		}
		return "closing the window", nil
	}
	request, event := "Ctrl+C", windows.CTRL_C_EVENT
	if os.Getenv("SSH_CONNECTION") != "" || os.Getenv("SSH_CLIENT") != "" {
		request, event = "Ctrl+Break", windows.CTRL_BREAK_EVENT // sshd disables Ctrl+C for its descendants
	}
	self, err := os.Executable()
	if err != nil {
		return request, err
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	helper := exec.CommandContext(ctx, self, helperFlag, strconv.Itoa(p.Identity.PID), strconv.Itoa(event))
	helper.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
	output, err := helper.CombinedOutput()
	if text := strings.TrimSpace(string(output)); err != nil && text != "" {
		err = errors.New(text)
	}
	return request, err
}

type windowSearch struct {
	pid   uint32
	found windows.HWND
}

// One callback for every search, since Go never frees one. The class tells the
// game's window from BepInEx's console, whose closing would skip the save.
var visitWindow = sync.OnceValue(func() uintptr {
	return windows.NewCallback(func(window windows.HWND, search *windowSearch) uintptr {
		var pid uint32
		var class [32]uint16
		_, _ = windows.GetWindowThreadProcessId(window, &pid)
		_, _ = windows.GetClassName(window, &class[0], int32(len(class)))
		if pid == search.pid && windows.UTF16ToString(class[:]) == "UnityWndClass" {
			search.found = window
			return 0
		}
		return 1
	})
})

func unityWindow(pid int) windows.HWND {
	search := &windowSearch{pid: uint32(pid)}
	_ = windows.EnumWindows(visitWindow(), unsafe.Pointer(search)) // ending the search early counts as an error
	return search.found
}

func killTree(p *Process) error {
	descendants := descendantsOf(p.Identity, childrenByParent())
	err := p.handle.Kill()
	for _, id := range descendants {
		if child, err := os.FindProcess(id.PID); err == nil && id.Running() {
			_ = child.Kill() // a crash handler also leaves by itself once the game is gone
		}
	}
	return err
}

func descendantsOf(parent Identity, children map[int][]int) []Identity {
	pids := children[parent.PID]
	delete(children, parent.PID)
	var all []Identity
	for _, pid := range pids {
		// An older process is the child of an earlier holder of the PID.
		if id, running := identify(pid); running && id.Start >= parent.Start {
			all = append(append(all, id), descendantsOf(id, children)...)
		}
	}
	return all
}

func childrenByParent() map[int][]int {
	children := map[int][]int{}
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return children
	}
	defer windows.CloseHandle(snapshot)
	entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err = windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
		children[int(entry.ParentProcessID)] = append(children[int(entry.ParentProcessID)], int(entry.ProcessID))
	}
	return children
}

func exitCode(state *os.ProcessState) int { return state.ExitCode() }
