package desktop

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/windows"
	"golang.org/x/text/encoding/unicode"
)

// task runs once, in the user's desktop session. By default a task would not
// start on a laptop's battery, and would run below the normal priority.
const task = `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
<Principals><Principal id="user"><UserId>%s</UserId><LogonType>InteractiveToken</LogonType><RunLevel>LeastPrivilege</RunLevel></Principal></Principals>
<Settings><DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries><StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
<ExecutionTimeLimit>PT0S</ExecutionTimeLimit><Priority>4</Priority></Settings>
<Actions Context="user"><Exec><Command>"%s"</Command><Arguments>agent --socket %s</Arguments></Exec></Actions>
</Task>
`

// Enter starts this program in the user's desktop session, if there is one: an
// ssh login is in session 0, and sshd kills all that it started when it ends.
func Enter() (net.Conn, error) {
	me, err := user.Current()
	if err != nil || sessionOf(os.Getpid()) != 0 || !signedIn(me.Username) {
		return nil, err
	}
	return handOver(func(socket string) (func(), error) {
		program, err := os.Executable()
		if err != nil {
			return nil, err
		}
		text, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().
			String(fmt.Sprintf(task, me.Uid, xmlText(program), xmlText(windows.EscapeArg(socket))))
		file, name := filepath.Join(filepath.Dir(socket), "task.xml"), "vtlua-agent-"+rand.Text()
		if err = os.WriteFile(file, []byte(text), 0o600); err == nil {
			err = runTool("schtasks", "/Create", "/TN", name, "/XML", file)
		}
		if err != nil {
			return nil, err
		}
		remove := func() { _ = runTool("schtasks", "/Delete", "/TN", name, "/F") } // which leaves its process running
		if err = runTool("schtasks", "/Run", "/TN", name); err != nil {
			remove()
		}
		return remove, err
	})
}

func sessionOf(pid int) (session uint32) {
	_ = windows.ProcessIdToSessionId(uint32(pid), &session) // a process that is closed to us is not the user's desktop
	return session
}

// signedIn reports whether the user's Explorer runs on a desktop.
func signedIn(username string) bool {
	pids, _ := process.Pids()
	for _, pid := range pids {
		p := &process.Process{Pid: pid}
		if name, _ := p.Name(); strings.EqualFold(name, "explorer.exe") && sessionOf(int(pid)) != 0 {
			if owner, _ := p.Username(); strings.EqualFold(owner, username) {
				return true
			}
		}
	}
	return false
}

// closeConsole closes the window that a task's process gets, since closing it by hand would end the agent.
func closeConsole() { _, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("FreeConsole").Call() }
