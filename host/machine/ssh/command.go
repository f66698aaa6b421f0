// Package ssh runs `vtlua agent` on a host of environments.json, with the
// system's OpenSSH client, and so with the user's own keys and config.
package ssh

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"vtlua/host/base/fault"
	"vtlua/host/machine"
)

// forced come first, since ssh takes the first value of each option. They keep
// it from asking anything, trusting a new key, opening a port or staying behind.
var forced = []string{"BatchMode=yes", "StrictHostKeyChecking=yes", "ClearAllForwardings=yes", "ForwardAgent=no", "ForwardX11=no",
	"RequestTTY=no", "RemoteCommand=none", "PermitLocalCommand=no", "ControlMaster=no"}

// arguments are ssh's, up to the destination.
func arguments(h machine.SSHHost) ([]string, error) {
	var found fault.Problems
	found.Refuse(h.Destination == "", "destination", "is required", `give "user@host", or a Host of your ssh config`)
	found.Refuse(strings.HasPrefix(h.Destination, "-") || strings.ContainsFunc(h.Destination, func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune("'\"`$;&|<>(){}", r) }),
		"destination", fmt.Sprintf("%q is no host's name", h.Destination), `give "user@host", or a Host of your ssh config`)
	found.Within("port", h.Port, 0, 65535)
	found.Within("connectSeconds", h.ConnectSeconds, 1, 600)
	found.Within("silenceSeconds", h.SilenceSeconds, 1, 3600)
	var args []string
	for _, option := range forced {
		args = append(args, "-o", option)
	}
	args = append(args, "-o", "ConnectTimeout="+strconv.Itoa(h.ConnectSeconds))
	for i, option := range h.SSHOptions {
		name, value, _ := strings.Cut(option, "=")
		found.Refuse(name == "" || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) || value == "" || strings.ContainsFunc(value, unicode.IsControl),
			fmt.Sprintf("sshOptions[%d]", i+1), "must be Name=value on one line", `write it as "IdentityFile=~/.ssh/valheim"`)
		args = append(args, "-o", name+"="+optionValue(name, value))
	}
	if h.Port != 0 {
		args = append(args, "-p", strconv.Itoa(h.Port))
	}
	return append(args, "--", h.Destination), found.Err()
}

// optionValue keeps a value one word for ssh's config reader, which takes only a command as it stands.
func optionValue(name, value string) string {
	if strings.HasSuffix(strings.ToLower(name), "command") || !strings.ContainsAny(value, ` "'#`) && !strings.Contains(value, `\\`) {
		return value
	}
	return `"` + regexp.MustCompile(`\\\\|\\$|\\?["']`).ReplaceAllStringFunc(value, strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace) + `"`
}

// remoteCommand is all that the host's shell gets. Every other name and path travels inside the link.
func remoteCommand(h machine.SSHHost) (string, error) {
	program := cmp.Or(h.Vtlua, "vtlua")
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.-/", r)
	}
	refuse := func(why string) error {
		return fault.At("vtlua", fault.New(fault.Invalid, "%q %s", program, why).WithFix("give the program's full path on the host, or put it on the PATH there and leave this out"))
	}
	switch {
	case strings.ContainsFunc(program, unicode.IsControl) || strings.HasPrefix(program, "-"):
		return "", refuse("is no program's path")
	case !strings.ContainsFunc(program, special):
		return program + " agent", nil
	case machine.IsWindowsPath(program):
		// Nothing says whether sshd starts cmd or PowerShell. Both take a word that has quotes
		// after its start for a program, and these are all that either expands between them.
		if strings.ContainsAny(program, "\"%!$`“”„") {
			return "", refuse("holds one of \" % ! $ `, which a Windows shell would not take as text")
		}
		program = strings.ReplaceAll(program, `\`, "/")
		if i := strings.IndexFunc(program[2:], special); i >= 0 {
			i = max(2, len(strings.TrimRight(program[:2+i], "/"))) // after a backslash, a quote would be read as text
			program = program[:i] + `"` + program[i:] + `"`
		}
		return strings.ReplaceAll(program, "/", `\`) + " agent", nil
	case h.Platform == machine.Windows:
		return "", refuse("is no full Windows path")
	}
	home := ""
	if rest, ok := strings.CutPrefix(program, "~/"); ok {
		home, program = "~/", rest
	}
	// fish reads a backslash between quotes as an escape, and csh an exclamation mark.
	return home + "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`, `!`, `'\!'`).Replace(program) + "' agent", nil
}
