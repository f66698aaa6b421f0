package console

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/game/wire"
)

// Reply is what a command printed. It is no proof of an effect.
type Reply struct {
	Command  string
	Lines    []string
	Accepted bool
	Code     string // why it was refused: the reply's own code=, or the kind of text

	// Unavailable marks a refusal for want of something that the game has yet to make, such as its menu.
	Unavailable bool

	unstarted bool    // it expired in the plugin's queue
	result    *result // of an extension command
}

// Text is the lines as one string.
func (r *Reply) Text() string { return strings.Join(r.Lines, "\n") }

// Line is the first line that starts with prefix. Lines of other requests can
// leak into a reply, so a position means nothing.
func (r *Reply) Line(prefix string) (string, bool) {
	i := slices.IndexFunc(r.Lines, func(line string) bool {
		return strings.HasPrefix(line, prefix) && !splitsNumber(prefix, line[len(prefix):])
	})
	if i < 0 {
		return "", false
	}
	return r.Lines[i], true
}

// splitsNumber keeps "count=1" from being found in "count=10" or "count=1.5".
func splitsNumber(before, after string) bool {
	isDigit := func(b byte) bool { return '0' <= b && b <= '9' }
	after = strings.TrimPrefix(after, ".")
	return before != "" && after != "" && isDigit(before[len(before)-1]) && isDigit(after[0])
}

// TextPattern is the regular expression for a plain text in a line. As for
// Line, a number at either end of the text must be the whole number.
func TextPattern(text string) string {
	const digits = "0123456789"
	pattern := regexp.QuoteMeta(text)
	if strings.TrimLeft(text, digits) != text {
		pattern = `(?:^|\D)` + pattern
	}
	if strings.TrimRight(text, digits) != text {
		pattern += `(?:\.?$|[^\d.]|\.\D)`
	}
	return pattern
}

// Expect is Line for a line that must be there.
func (r *Reply) Expect(prefix string) (string, error) {
	line, ok := r.Line(prefix)
	if !ok {
		return "", fault.New(fault.Assertion, "the reply to %s has no line that starts with %q:%s", r.Command, prefix, quote(r.Lines))
	}
	return line, nil
}

// Fields are the key=value words of the line that Expect finds.
func (r *Reply) Fields(prefix string) (wire.Fields, error) {
	line, err := r.Expect(prefix)
	return wire.ParseFields(line), err
}

// Refusal is the error for a reply that was not accepted, and nil otherwise.
func (r *Reply) Refusal() error {
	if r.Accepted {
		return nil
	}
	why := quote(r.Lines)
	if r.result != nil && !r.result.OK {
		why = " " + r.result.Code + ": " + r.result.Message
	}
	err := fault.New(fault.Refused, "the game refused %s:%s", r.Command, why).WithData("code", r.Code)
	err.Mistake = r.Code == "unknown_command"
	if fix := refusalFixes[r.Code]; fix != "" {
		return err.WithFix("%s", fix)
	}
	return err
}

var refusalFixes = map[string]string{
	"unknown_command":         "check the spelling, and that the mod registers the command on this side",
	"cheats_not_acknowledged": "call :ensure_access() on an owned game, in a world",
	"wrong_game_context":      "send it to the other side, or call :ensure_access() to turn devcommands on",
	"command_not_allowed":     "call :ensure_access(); a joined client also needs AllowOnServerClients = true in valheimCLI.valheimCLI.cfg",
	"extension_precondition":  "send it to the side that it is for, in a world, after :ensure_access()",
	"player_not_loaded":       "send it to a client whose player has spawned",
}

// Code is the code of the refusal that err reports, or "".
func Code(err error) string {
	var e *fault.Error
	if !errors.As(err, &e) {
		return ""
	}
	code, _ := e.Data["code"].(string)
	return code
}

// CutShort is the cause of the error for a command that the plugin ended without a result.
type CutShort struct{ *Reply }

func (c CutShort) Error() string { return "the plugin cut it short:" + quote(c.Lines) }

// quote shows the first lines of a reply below a message.
func quote(lines []string) string {
	const most, widest = 12, 400
	var out strings.Builder
	for i, line := range lines {
		if i == most {
			out.WriteString("\n    ...")
			break
		}
		if len(line) > widest {
			line = strings.ToValidUTF8(line[:widest], "") + "..."
		}
		out.WriteString("\n    " + line)
	}
	if len(lines) == 0 {
		return " (it printed nothing)"
	}
	return out.String()
}

// classes give the error code that ValheimCLI's own C# client would give, which the
// evidence records. The first row that a line matches decides, in any case.
var classes = []struct{ code, starts, contains string }{
	{"connection_closed", "error: code=connection_closed", ""},
	{"unloaded", "error: code=unloaded ", ""},
	{"player_not_loaded", "", "no local player found"},
	{"wrong_game_context", "", "not valid in the current context"},
	{"bad_input", "", "usage:"},
	{"unknown_command", "unknown command '", "not a recognized command"},
	{"command_failed", "error:", "error executing command"},
	{"command_failed", "error ", ""},
	{"command_timeout", "", "timed out"},
}

// judge decides from a reply's lines whether the command was accepted. It also returns
// the reply's code from classes.
func judge(command string, output []string) (reply *Reply, class string) {
	lines := slices.DeleteFunc(slices.Clone(output), func(line string) bool {
		return strings.HasPrefix(line, "NOTE: dropped ") && strings.Contains(line, " late output line")
	})
	last := ""
	for _, line := range slices.Backward(lines) {
		// A newer plugin may print more after cli_call's verdict, and a value may say anything.
		if last = strings.TrimSpace(line); strings.HasPrefix(last, "OK:") || last != "" && !strings.HasPrefix(command, "cli_call ") {
			break
		}
	}
	endsOK := strings.HasPrefix(last, "OK:")
	reply = &Reply{Command: command, Lines: lines}
	code, refusal := "", ""
	for _, line := range lines {
		if line == silentPrefix+command { // our own words, whatever they say
			continue
		}
		lower := strings.ToLower(strings.TrimSpace(line))
		isError := strings.HasPrefix(lower, "error:") || strings.HasPrefix(lower, "error ")
		reply.Unavailable = reply.Unavailable || isError && strings.Contains(line, "is not available")
		if rest, ok := strings.CutPrefix(lower, "error: code="); ok {
			code, _, _ = strings.Cut(rest, " ") // the last one: the plugin's verdict follows the output
		}
		for _, c := range classes {
			if class != "" || endsOK && !isError {
				break
			}
			if c.starts != "" && strings.HasPrefix(lower, c.starts) || c.contains != "" && strings.Contains(lower, c.contains) {
				class = c.code
			}
		}
		switch {
		case strings.HasPrefix(line, resultPrefix):
		case strings.Contains(lower, "that command is a cheat"):
			refusal = "cheats_not_acknowledged"
		case refusal == "" && (strings.HasPrefix(lower, "unknown command") || strings.Contains(lower, "error executing command")):
			refusal = "command_failed"
		}
	}
	for _, why := range []string{code, class, refusal} {
		if reply.Code == "" {
			reply.Code = why
		}
	}
	reply.Accepted = reply.Code == ""
	timedOut, _ := reply.Line(timeoutPrefix)
	reply.unstarted = strings.Contains(timedOut, "it had not started and will not run")
	return reply, class
}

// timeoutPrefix starts what the plugin says when it gives up waiting for a command.
const timeoutPrefix = "ERROR: code=command_timeout "

// silentPrefix starts what the plugin says for a command that printed nothing.
const silentPrefix = "Executed: "

// silent reports whether the command printed nothing of its own, whatever late
// lines of other requests came with it, and whether the reply is blank.
func (r *Reply) silent() (silent, blank bool) {
	_, silent = r.Line(silentPrefix)
	blank = !slices.ContainsFunc(r.Lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	return silent || blank, blank
}
