package ssh

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"vtlua/host/machine"
	"vtlua/internal/fixture"
)

func TestTheRemoteCommand(t *testing.T) {
	for program, want := range map[string]string{
		"":                                 `vtlua agent`,
		"~/my tools/vtlua":                 `~/'my tools/vtlua' agent`,
		"C:/Tools/vtlua.exe":               `C:\Tools\vtlua.exe agent`,
		`C:\Program Files (x86)\a&b\v.exe`: `C:\Program" Files (x86)\a&b\v.exe" agent`,
		`D:\Games\(old)\v.exe`:             `D:\Games"\(old)\v.exe" agent`,
		`C:\$env\v.exe`:                    "",
		"-x":                               "",
		"a\nb":                             "",
	} {
		if got, err := remoteCommand(machine.SSHHost{Vtlua: program}); got != want || (err == nil) == (want == "") {
			t.Errorf("%q gives %q, %v; want %q", program, got, err, want)
		}
	}
}

func TestShTakesAnyPathAsText(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it has no sh")
	}
	for _, name := range []string{`a b`, `it's`, `"$HOME"`, "`false`", `a\'b`, `!!`, `*`, `;&|<>(){}#`, `é`} {
		program := filepath.Join(t.TempDir(), name)
		fixture.Must(t, os.Symlink("/bin/echo", program))
		command, err := remoteCommand(machine.SSHHost{Vtlua: program})
		fixture.Must(t, err)
		if output, err := exec.Command("sh", "-c", command).CombinedOutput(); string(output) != "agent\n" {
			t.Errorf("%s: %s, %v", command, output, err)
		}
	}
}

// ssh -G prints the options as it has read them, and connects to nothing.
func TestSSHReadsEachOptionAsItWasGiven(t *testing.T) {
	if _, err := exec.LookPath("ssh"); err != nil {
		t.Skip(err)
	}
	for _, path := range []string{`/a b/key`, `C:\Users\me\key`, `C:\My Keys\key`, `\\nas\keys\key`, `/it's/"key"`, `#key`, `/a b\`} {
		args, err := arguments(machine.SSHHost{Destination: "127.0.0.1", ConnectSeconds: 1, SilenceSeconds: 1,
			SSHOptions: []string{"IdentityFile=" + path, "StrictHostKeyChecking=no", "BatchMode=no"}})
		fixture.Must(t, err)
		config, err := exec.Command("ssh", append([]string{"-F", "none", "-G"}, args...)...).CombinedOutput()
		for _, want := range []string{"identityfile " + path, "stricthostkeychecking true", "batchmode yes"} {
			if !strings.Contains(strings.ReplaceAll(string(config), "\r", ""), want+"\n") {
				t.Errorf("%q: no %q: %v", args, want, err)
			}
		}
	}
}
