package plan

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"vtlua/host/machine"
)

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

// CheckEnvironment refuses process variables with an invalid name, a value of
// several lines, or an effect on the loader.
func CheckEnvironment(role machine.Role, variables map[string]string) error {
	var found problems
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if !isVariableName(name) {
			found.refuse(true, strconv.Quote(name), "is not a variable's name", "use letters, digits and _, and do not start with a digit")
			continue
		}
		for _, r := range reservedVariables {
			found.refuse(matches(name, r.name, "_") && (role == machine.Client || !r.clientOnly),
				name, "would override the loader", "remove it; the launch configures Doorstop")
		}
		found.refuse(strings.ContainsAny(variables[name], "\x00\r\n"), name, "must be a single line of text", "remove the line break or NUL")
	}
	return found.err()
}

// CheckArguments refuses game arguments that the launch must control.
func CheckArguments(role machine.Role, arguments []string) error {
	var found problems
	for i, argument := range arguments {
		found.refuse(strings.ContainsAny(argument, "\x00\r\n"), "", fmt.Sprintf("argument %d must be a single line of text", i+1), "remove the line break or NUL")
		checkJoinedFlag(&found, i+1, argument)
		flag, _, _ := strings.Cut(argument, "=")
		flag, _, _ = strings.Cut(flag, " ")
		name := strings.TrimLeft(flag, "-")
		for _, r := range reservedArguments {
			found.refuse(name != flag && matches(name, r.name, "-") && (r.role == "" || r.role == role), "", flag+" "+r.why, r.fix)
		}
	}
	return found.err()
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
