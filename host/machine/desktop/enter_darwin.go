package desktop

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"path/filepath"
)

// Enter starts this program as a launchd job in the user's graphical session, if there is one.
func Enter() (net.Conn, error) {
	domain := fmt.Sprint("gui/", os.Getuid())
	if os.Getenv("SSH_CONNECTION") == "" || runTool("/bin/launchctl", "print", domain) != nil {
		return nil, nil //nolint:nilerr // nobody is signed in, which a server does not mind
	}
	return handOver(func(socket string) (func(), error) {
		// launchd would end a job that is removed, and forgets this one when it exits.
		const job = `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>Label</key><string>vtlua.agent.%s</string>
<key>ProgramArguments</key><array><string>%s</string><string>agent</string><string>--socket</string><string>%s</string></array>
<key>RunAtLoad</key><true/><key>LaunchOnlyOnce</key><true/><key>AbandonProcessGroup</key><true/>
<key>ProcessType</key><string>Interactive</string>
</dict></plist>
`
		program, err := os.Executable()
		file := filepath.Join(filepath.Dir(socket), "job.plist")
		if err == nil {
			err = os.WriteFile(file, fmt.Appendf(nil, job, rand.Text(), xmlText(program), xmlText(socket)), 0o600)
		}
		if err == nil {
			err = runTool("/bin/launchctl", "bootstrap", domain, file)
		}
		return func() {}, err
	})
}

func closeConsole() {}
