package machine

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
)

// This file judges what each system reports, and so is tested on all of them.

func windowsDesktop(session uint32, packaged bool) error {
	switch {
	case session == 0:
		return fault.New(fault.Refused, "vtlua runs in Windows session 0 (over SSH, or as a service), which has no desktop for a client").
			WithFix("run it from a terminal on the desktop where Steam is signed in")
	case packaged:
		return fault.New(fault.Refused, "vtlua runs inside a packaged (MSIX) app, whose writes to AppData the game may not see").
			WithFix("run it from an ordinary terminal")
	}
	return nil
}

func linuxDesktop(getenv func(string) string) error {
	if getenv("DISPLAY") == "" && getenv("WAYLAND_DISPLAY") == "" {
		return fault.New(fault.Refused, "there is no desktop for a client: neither DISPLAY nor WAYLAND_DISPLAY is set").
			WithFix("run vtlua on the desktop where Steam is signed in, or use a session with only a server")
	}
	return nil
}

// tool runs one of the system's programs and returns all that it printed.
type tool func(ctx context.Context, name string, arguments ...string) (string, error)

// macDesktop needs the user's own unlocked session: a locked Mac stalls the game
// before its menu.
func macDesktop(ctx context.Context, user string, run tool) error {
	probes := []struct {
		command []string
		holds   func(output string) bool
		problem string
	}{
		{[]string{"/bin/launchctl", "managername"}, func(o string) bool { return o == "Aqua" }, "vtlua does not run in a graphical session"},
		{[]string{"/usr/bin/stat", "-f", "%Su", "/dev/console"}, func(o string) bool { return o == user }, user + " is not the user at the screen"},
		{[]string{"/usr/sbin/ioreg", "-n", "Root", "-d1"}, func(o string) bool { return unlocked(o, user) }, "the screen is locked, or " + user + " is not logged in"},
	}
	for _, p := range probes {
		output, err := run(ctx, p.command[0], p.command[1:]...)
		if ctx.Err() != nil {
			return fault.Ended(ctx)
		}
		if err != nil {
			p.problem = p.command[0] + ": " + err.Error()
		}
		if err != nil || !p.holds(strings.TrimSpace(output)) {
			return fault.New(fault.Refused, "there is no desktop for a client: %s", p.problem).WithFix("unlock the Mac and run vtlua from a terminal on its screen")
		}
	}
	return nil
}

// unlocked looks for the user's session among the {...} entries that ioreg prints.
func unlocked(ioreg, user string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(ioreg, func(r rune) bool { return r == '{' || r == '}' }), func(entry string) bool {
		has := func(text string) bool { return strings.Contains(entry, text) }
		return has(`"kCGSSessionUserNameKey"="`+user+`"`) && has(`"kCGSSessionOnConsoleKey"=Yes`) &&
			has(`"kCGSessionLoginDoneKey"=Yes`) && !has(`"CGSSessionScreenIsLocked"=Yes`)
	})
}

const assessTimeout = time.Minute

// macAdmit refuses a client's bundle that macOS would call damaged. Files added
// to it pass, since Doorstop leaves logs there; Gatekeeper can judge only an
// intact one.
func macAdmit(ctx context.Context, install string, run tool) error {
	bundle := filepath.Join(install, spelledIn(install, "Valheim.app"))
	if !files.IsDir(bundle) {
		return nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, assessTimeout, fault.New(fault.Timeout, "macOS did not assess %s within %v", bundle, assessTimeout))
	defer cancel()
	problem := "has changed or missing signed files"
	report, err := run(ctx, "/usr/bin/codesign", "--verify", "--deep", "--strict", "-vvvv", bundle)
	if err == nil {
		problem = "is rejected by Gatekeeper"
		report, err = run(ctx, "/usr/sbin/spctl", "-a", "-t", "exec", "-vv", bundle)
	}
	if ctx.Err() != nil {
		return fault.Ended(ctx)
	}
	damage, added := readSignatureReport(report)
	if err == nil || added && len(damage) == 0 {
		return nil
	}
	return fault.At(bundle, fault.New(fault.Refused, "%s (%v): %s", problem, err, strings.Join(damage[:min(len(damage), 5)], "; ")).
		WithFix("verify the game's files in Steam"))
}

func readSignatureReport(report string) (damage []string, added bool) {
	for line := range strings.Lines(report) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "file added: "):
			added = true
		case line == "", strings.HasPrefix(line, "--prepared:"), strings.HasPrefix(line, "--validated:"),
			strings.HasSuffix(line, ": a sealed resource is missing or invalid"):
		default:
			damage = append(damage, line)
		}
	}
	return damage, added
}
