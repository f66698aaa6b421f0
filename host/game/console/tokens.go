package console

import (
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"vtlua/host/base/fault"
	"vtlua/host/base/secret"
)

// Besides strings, numbers and booleans, which are one token each, a command's
// arguments may hold these. A script can make none but Timeout.
type (
	// Timeout is the time that the game has for the command.
	Timeout time.Duration
	// Quoted is an argument that the caller has encoded for cli_call, the one
	// command with quoting. It may hold spaces.
	Quoted string
	// Password is one that vtlua generated for a single world. Only the game sees
	// it: the command's text holds the mask. An empty one adds no argument.
	Password string
	own      struct{}
	query    struct{}
)

// Own marks a command as vtlua's own, which may do what a script must not.
var Own own

// Query marks a cli_call of vtlua's own that changes nothing in the game, so
// that it may be polled.
var Query query

// Limits far above what a console command needs. The plugin checks neither.
const (
	maxCommandBytes = 64 << 10
	maxTimeout      = 24 * time.Hour
)

// request is a command, ready to be classified.
type request struct {
	text     string
	timeout  time.Duration
	own      bool
	password Password // sent in place of the mask in text
	query    bool
}

func (a *Actor) compose(command string, args []any) (request, error) {
	r := request{timeout: a.opts.Timeout}
	words := []string{strings.Trim(command, " ")}
	for _, arg := range args {
		switch arg := arg.(type) {
		case Timeout:
			r.timeout = time.Duration(arg)
		case own:
			r.own = true
		case query:
			r.query = true
		case Password:
			if r.password = arg; arg != "" {
				words = append(words, secret.Mask)
			}
		case Quoted:
			words = append(words, string(arg))
		default:
			word, err := token(arg)
			if err != nil {
				return r, fault.At("argument "+strconv.Itoa(len(words)), err)
			}
			words = append(words, word)
		}
	}
	r.text = strings.Join(words, " ")
	switch {
	case a.holdsPassword(r.text):
		return r, fault.New(fault.Refused, "the command holds a password, and the game logs every command").
			WithFix("if that word is meant otherwise, choose another password")
	case words[0] == "":
		return r, fault.New(fault.Invalid, "the command is empty")
	case len(r.text) > maxCommandBytes:
		return r, fault.New(fault.Invalid, "the command is longer than the limit of %d KiB", maxCommandBytes>>10)
	case r.timeout <= 0 || r.timeout > maxTimeout:
		return r, fault.New(fault.Invalid, "timeout: must be more than 0 seconds, and at most %v", maxTimeout.Seconds())
	case !utf8.ValidString(r.text) || strings.ContainsFunc(r.text, func(c rune) bool { return c != ' ' && splits(c) }):
		return r, fault.New(fault.Invalid, "the command %q holds a control character or a byte that is no text, which the game would drop", r.text).
			WithFix("send one command on one line, with plain spaces")
	}
	return r, nil
}

// sent is the text that the game gets.
func (r request) sent() string {
	if r.password == "" {
		return r.text
	}
	return strings.Replace(r.text, secret.Mask, string(r.password), 1)
}

func splits(c rune) bool { return unicode.IsSpace(c) || unicode.IsControl(c) }

func token(arg any) (string, error) {
	switch arg := arg.(type) {
	case string:
		if arg == "" || strings.ContainsFunc(arg, splits) {
			return "", fault.New(fault.Invalid, "%q is not one token: the game's console splits at spaces and has no quoting", arg).
				WithFix("pass each word as an argument of its own")
		}
		return arg, nil
	case bool:
		return strconv.FormatBool(arg), nil
	case int:
		return strconv.Itoa(arg), nil
	case float32:
		return number(float64(arg), 32)
	case float64:
		return number(arg, 64)
	case nil:
		return "", fault.New(fault.Invalid, "is nil")
	}
	return "", fault.New(fault.Invalid, "must be a string, a number or a boolean").WithFix("pass each word as an argument of its own")
}

func number(n float64, bits int) (string, error) {
	switch {
	case math.IsNaN(n) || math.IsInf(n, 0):
		return "", fault.New(fault.Invalid, "must be a finite number")
	case math.Abs(n) >= 1<<53:
		return "", fault.New(fault.Invalid, "%v is too large to have kept its digits", n).WithFix("pass a 64-bit id as a string")
	case n == 0:
		return "0", nil // never "-0"
	}
	return strconv.FormatFloat(n, 'f', -1, bits), nil
}

// withoutSeparator writes the decimal 33.5 as 335E-1, which every locale reads
// alike; a German game would read 335. Other words stay as they are.
func withoutSeparator(word string) string {
	n, err := strconv.ParseFloat(word, 64)
	if err != nil || !strings.Contains(word, ".") {
		return word
	}
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(math.Abs(n), 'f', -1, 64), ".")
	digits := whole
	if fraction != "" {
		digits = strings.TrimLeft(whole+fraction, "0") + "E-" + strconv.Itoa(len(fraction))
	}
	if n < 0 {
		return "-" + digits
	}
	return digits
}
