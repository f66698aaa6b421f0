package spec

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/machine"
)

// playersPort is the port of the servers that people play on.
const playersPort = 2456

// GamePort is the UDP port that a server's arguments give, or the game's default.
func (g *Game) GamePort() int {
	port, _ := strconv.Atoi(g.Argument("-port"))
	return cmp.Or(port, playersPort)
}

// Argument is the value after a flag such as "-world", in any case.
func (g *Game) Argument(flag string) string {
	if values := g.after(flag); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// after lists what follows each occurrence of flag.
func (g *Game) after(flag string) (values []string) {
	for i, argument := range g.Arguments {
		if strings.EqualFold(argument, flag) {
			values = append(values, strings.Join(g.Arguments[i+1:min(i+2, len(g.Arguments))], ""))
		}
	}
	return values
}

// addArgument adds a flag and its value, unless the author has given that flag.
func (g *Game) addArgument(words ...string) (added bool) {
	if added = g.after(words[0]) == nil; added {
		g.Arguments = slices.Concat(g.Arguments, words)
	}
	return added
}

// Expanded is a server as it is launched: in its arguments and variables {runtime}
// is the profile, {world} the copy of the save folder, and {port} ValheimCLI's port.
func (g *Game) Expanded(runtime, world string) *Game {
	replacer := strings.NewReplacer("{runtime}", runtime, "{world}", world, "{port}", strconv.Itoa(g.Port))
	c := *g
	c.Arguments, c.Variables = nil, map[string]string{}
	for _, argument := range g.Arguments {
		c.Arguments = append(c.Arguments, replacer.Replace(argument))
	}
	for name, value := range g.Variables {
		c.Variables[name] = replacer.Replace(value)
	}
	return &c
}

// reservedVariables decide which loader starts. A name ending in _ is a prefix.
// A server's plan may add to the library search, as the game's own script does.
var reservedVariables = [...]struct {
	name       string
	clientOnly bool
}{{"DOORSTOP_", false}, {"DYLD_", true}, {"LD_LIBRARY_PATH", true}, {"LD_PRELOAD", true}}

// reservedArguments are refused in any case, after one or two dashes. A name
// ending in - is a prefix, and an empty role means both.
var reservedArguments = [...]struct {
	name     string
	role     machine.Role
	why, fix string
}{
	{"doorstop-", "", "would override the loader", "remove it; the launch configures Doorstop"},
	{"logfile", machine.Client, "would move the log that the run reads", "remove it; the Unity log is kept in the evidence"},
	{"savedir", machine.Client, "is ignored by a client, which uses the game's own save folder", "remove it; the run's world and character are taken away afterwards"},
	{"crossplay", machine.Server, "is added by the launch", "set crossplay = true instead"},
}

// checkVariables refuses process variables with an invalid name, a value of
// several lines, or an effect on the loader.
func checkVariables(role machine.Role, variables map[string]string) error {
	var found fault.Problems
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if !isVariableName(name) {
			found.Refuse(true, strconv.Quote(name), "is not a variable's name", "use letters, digits and _, and do not start with a digit")
			continue
		}
		for _, r := range reservedVariables {
			found.Refuse(matches(name, r.name, "_") && (role == machine.Client || !r.clientOnly),
				name, "would override the loader", "remove it; the launch configures Doorstop")
		}
		found.Refuse(strings.ContainsAny(variables[name], "\x00\r\n"), name, "must be a single line of text", "remove the line break or NUL")
	}
	return found.Err()
}

// checkArguments refuses game arguments that the launch must control.
func checkArguments(role machine.Role, arguments []string) error {
	var found fault.Problems
	for i, argument := range arguments {
		found.Refuse(strings.ContainsAny(argument, "\x00\r\n"), "", fmt.Sprintf("argument %d must be a single line of text", i+1), "remove the line break or NUL")
		checkJoinedFlag(&found, i+1, argument)
		flag, _, _ := strings.Cut(argument, "=")
		flag, _, _ = strings.Cut(flag, " ")
		name := strings.TrimLeft(flag, "-")
		for _, r := range reservedArguments {
			found.Refuse(name != flag && matches(name, r.name, "-") && (r.role == "" || r.role == role), "", flag+" "+r.why, r.fix)
		}
	}
	return found.Err()
}

func matches(name, reserved, prefixMark string) bool {
	if strings.HasSuffix(reserved, prefixMark) && len(name) > len(reserved) {
		name = name[:len(reserved)]
	}
	return strings.EqualFold(name, reserved)
}

const (
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits  = "0123456789"
)

func madeOf(text, alphabet string) bool { return text != "" && strings.Trim(text, alphabet) == "" }

func isVariableName(name string) bool {
	return madeOf(name, letters+digits+"_") && !madeOf(name[:1], digits)
}
