package spec

import (
	"crypto/rand"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
	"vtlua/host/base/fault"
)

// keepStrangersOut gives the world that a game serves or hosts a random password,
// and unlists a server, unless its arguments decide either. The game takes players
// on every network card, lists a server in public by default, and lets anybody
// who knows the user's Steam id into an open hosted world. The password opens
// only this world, so unlike a user's it may be sent in a command.
func (g *Game) keepStrangersOut() {
	if g.IsServer() {
		g.addArgument("-public", "0")
	}
	if password := rand.Text(); g.HostWorld != nil || g.IsServer() && g.addArgument("-password", password) {
		g.WorldPassword = password
	}
}

// CheckPasswordSource refuses an owned client that could not inherit its
// password from vtlua's own environment. An attached client has its operator's.
func (g *Game) CheckPasswordSource() error {
	if !g.Owned() || g.PasswordVariable == "" || g.JoinPassword != "" {
		return nil
	}
	const fix = "set %s in the shell that starts vtlua; the game inherits it"
	for name := range g.Variables {
		if strings.EqualFold(name, g.PasswordVariable) {
			return fault.At("environment", fault.New(fault.Refused, "holds the password variable %s, and a plan is written into the evidence", name).WithFix(fix, name))
		}
	}
	if os.Getenv(g.PasswordVariable) == "" {
		return fault.At("password_variable", fault.New(fault.Refused, "%s is not set in vtlua's environment", g.PasswordVariable).WithFix(fix, g.PasswordVariable))
	}
	return nil
}

// shortestPassword is the game's own limit. A shorter value of a variable such
// as SKIP_PASSWORD is a switch.
const shortestPassword = 5

// passwordWords end the names of flags and variables that hold one, as in SERVER_PASS.
const passwordWords = "password|passwd|pass|token|secret"

// Passwords lists every password that the description holds.
func (g *Game) Passwords() []string {
	found := []string{g.WorldPassword}
	for i, argument := range g.Arguments {
		flag := passwordFlag().FindStringSubmatch(argument)
		if flag == nil {
			continue
		}
		value := flag[2]
		if value == "" && i+1 < len(g.Arguments) {
			value = g.Arguments[i+1]
		}
		// Only a flag that says "password" is sure to be no switch.
		if strings.EqualFold(flag[1], "password") && flag[2] == "" || len(value) >= shortestPassword && !strings.HasPrefix(value, "-") {
			found = append(found, value)
		}
	}
	for name, value := range g.Variables {
		if passwordVariable().MatchString(name) && len(value) >= shortestPassword {
			found = append(found, value)
		}
	}
	return found
}

var (
	// The game's flag, and those that mods add, such as --rcon-password and -adminpass=..., with the value if it follows.
	passwordFlag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^\s*[-+/][\w.-]*(` + passwordWords + `)(?:[\s=:]+(.*?))?\s*$`)
	})
	passwordVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)passw|(?:` + passwordWords + `)$`) })
	// A flag of the game that shares its argument with other text.
	joinedFlag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:^|\s)[-+/]+(password)[\s=:]|\s-+(password)$|^\s*-+(public|world|name|port)[\s=]`)
	})
)

// checkJoinedFlag refuses what the game would ignore, and so start in public or
// without its password. The message must not quote the argument.
func checkJoinedFlag(found *fault.Problems, number int, argument string) {
	if match := joinedFlag().FindStringSubmatch(argument); match != nil {
		flag := "-" + strings.ToLower(strings.Join(match[1:], ""))
		found.Refuse(true, "", fmt.Sprintf("argument %d holds %s together with other text, so the game would ignore it", number, flag),
			fmt.Sprintf(`give the flag and its value as two arguments: %q, "..."`, flag))
	}
}
