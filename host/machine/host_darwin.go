package machine

import (
	"context"
	"os/exec"
	"os/user"

	"golang.org/x/sys/unix"
)

func (localHost) Desktop(ctx context.Context) error {
	me, err := user.Current()
	if err != nil {
		return err
	}
	return macDesktop(ctx, me.Username, runTool)
}

func (localHost) Admit(ctx context.Context, install string) error {
	return macAdmit(ctx, install, runTool)
}

func runTool(ctx context.Context, name string, arguments ...string) (string, error) {
	output, err := exec.CommandContext(ctx, name, arguments...).CombinedOutput()
	return string(output), err
}

// cpuArchitecture asks the kernel, since vtlua itself may run under Rosetta.
func cpuArchitecture() string {
	if arm, _ := unix.SysctlUint32("hw.optional.arm64"); arm == 1 { // Intel Macs lack the name
		return ARM64
	}
	return X64
}

func registeredSteam() string { return "" }

// canLink reports whether a file in from can be hard-linked into to. Both exist.
func canLink(from, to string) bool {
	var a, b unix.Stat_t
	return unix.Stat(from, &a) == nil && unix.Stat(to, &b) == nil && a.Dev == b.Dev && unix.Access(to, unix.W_OK) == nil
}
