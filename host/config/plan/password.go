package plan

import (
	"crypto/rand"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// KeepStrangersOut unlists an owned server and gives it a random password,
// unless its arguments decide either. The game takes players on every network
// card, and lists a server in public by default.
func (s *Server) KeepStrangersOut() {
	if s.after("-public") == nil {
		s.Arguments = append(s.Arguments, "-public", "0")
	}
	if s.after("-password") == nil {
		s.generated = rand.Text()
		s.Arguments = append(s.Arguments, "-password", s.generated)
	}
}

// KeepStrangersOut gives a hosted world a random password. Without one, anybody
// who knows the user's Steam id could join it.
func (c *Client) KeepStrangersOut() {
	if c.HostWorld != nil {
		c.generated = rand.Text()
	}
}

// GeneratedPassword is what KeepStrangersOut chose, or "". It opens only this
// world, so unlike a user's password it may be sent in a command.
func (s *Server) GeneratedPassword() string { return s.generated }

// GeneratedPassword is that of the hosted world, or "".
func (c *Client) GeneratedPassword() string { return c.generated }

// Passwords lists every password that the plan holds.
func (s *Server) Passwords() []string { return passwordsIn(s.Arguments, s.Environment) }

// Passwords lists every password that the plan holds.
func (c *Client) Passwords() []string {
	return append(passwordsIn(c.LaunchArguments, c.Environment), c.generated)
}

// shortestPassword is the game's own limit. A shorter value of a variable such
// as SKIP_PASSWORD is a switch.
const shortestPassword = 5

func passwordsIn(arguments []string, variables map[string]string) (found []string) {
	for i := 1; i < len(arguments); i++ {
		if passwordFlag().MatchString(arguments[i-1]) {
			found = append(found, arguments[i])
		}
	}
	for name, value := range variables {
		if strings.Contains(strings.ToLower(name), "passw") && len(value) >= shortestPassword {
			found = append(found, value)
		}
	}
	return found
}

var (
	// The game's flag, and those that mods add, such as --rcon-password.
	passwordFlag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^\s*[-+/][\w.-]*password\s*$`) })
	// A flag of the game that shares its argument with other text.
	joinedFlag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:^|\s)[-+/]+(password)[\s=:]|\s-+(password)$|^\s*-+(public|world|name|port)[\s=]`)
	})
)

// checkJoinedFlag refuses what the game would ignore, and so start in public or
// without its password. The message must not quote the argument.
func checkJoinedFlag(found *problems, number int, argument string) {
	if match := joinedFlag().FindStringSubmatch(argument); match != nil {
		flag := "-" + strings.ToLower(strings.Join(match[1:], ""))
		found.refuse(true, "", fmt.Sprintf("argument %d holds %s together with other text, so the game would ignore it", number, flag),
			fmt.Sprintf(`give the flag and its value as two arguments: %q, "..."`, flag))
	}
}
